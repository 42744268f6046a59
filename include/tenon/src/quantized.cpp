#include <tenon/formats/quantized/weights.ipp>
#include <tenon/src/prelude.hpp>
