#pragma once

#include <tenon/params/format.hpp>

#include <string_view>

namespace tenon::detail {

inline constexpr parameter_format npz_format{
    .reader = {.name = ".npz archive", .recognizes = [](std::string_view) { return false; }}};

}  // namespace tenon::detail
