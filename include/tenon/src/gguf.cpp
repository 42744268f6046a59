#include <tenon/params/gguf/metadata.ipp>
#include <tenon/params/gguf/read.ipp>
#include <tenon/params/gguf/value.ipp>
#include <tenon/params/gguf/write.ipp>
#include <tenon/src/prelude.hpp>
