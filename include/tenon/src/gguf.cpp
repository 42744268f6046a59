#include <tenon/formats/gguf/metadata.ipp>
#include <tenon/formats/gguf/read.ipp>
#include <tenon/formats/gguf/settings.ipp>
#include <tenon/formats/gguf/value.ipp>
#include <tenon/formats/gguf/write.ipp>
#include <tenon/src/prelude.hpp>
