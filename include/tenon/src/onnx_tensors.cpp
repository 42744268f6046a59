#include <tenon/params/onnx/tensors.ipp>
#include <tenon/src/prelude.hpp>
