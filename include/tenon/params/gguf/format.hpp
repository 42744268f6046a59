#pragma once

#include <tenon/params/format.hpp>

#include <string_view>

namespace tenon::detail {

inline constexpr parameter_format gguf_format{
    .reader = {.name = "GGUF file", .recognizes = [](std::string_view) { return false; }}};

}  // namespace tenon::detail
