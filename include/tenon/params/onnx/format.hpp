#pragma once

#include <tenon/params/format.hpp>

#include <string_view>

namespace tenon::detail {

inline constexpr parameter_format onnx_format{
    .reader = {.name = "ONNX model", .recognizes = [](std::string_view) { return false; }}};

}  // namespace tenon::detail
