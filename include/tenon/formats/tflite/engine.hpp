#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/tflite/read.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::tflite> = &open_with_limits<open_tflite>;

}  // namespace tenon::detail
