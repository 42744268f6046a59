#include <tenon/params/safetensors/read.ipp>
#include <tenon/params/safetensors/write.ipp>
#include <tenon/src/prelude.hpp>
