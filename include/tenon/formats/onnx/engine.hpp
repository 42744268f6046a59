#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/onnx/tensors.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::onnx> = &open_with_limits<open_onnx_initializers>;

}  // namespace tenon::detail
