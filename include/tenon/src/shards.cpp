#include <tenon/params/shards/read.ipp>
#include <tenon/params/shards/write.ipp>
#include <tenon/src/prelude.hpp>
