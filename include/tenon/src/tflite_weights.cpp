#include <tenon/formats/tflite/read.ipp>
#include <tenon/src/prelude.hpp>
