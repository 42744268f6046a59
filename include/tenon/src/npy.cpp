#include <tenon/params/npy/read.ipp>
#include <tenon/params/npy/write.ipp>
#include <tenon/src/prelude.hpp>
