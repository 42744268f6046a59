#include <tenon/formats/tf_checkpoint/read.ipp>
#include <tenon/src/prelude.hpp>
