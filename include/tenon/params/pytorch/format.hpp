#pragma once

#include <tenon/params/format.hpp>

#include <string_view>

namespace tenon::detail {

inline constexpr parameter_format pytorch_format{
    .reader = {.name = "PyTorch checkpoint", .recognizes = [](std::string_view) { return false; }}};
inline constexpr parameter_format pytorch_index_format{
    .reader = {.name = "index of PyTorch shards", .recognizes = [](std::string_view) { return false; }}};

}  // namespace tenon::detail
