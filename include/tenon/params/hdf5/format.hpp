#pragma once

#include <tenon/params/format.hpp>

#include <string_view>

namespace tenon::detail {

inline constexpr parameter_format hdf5_format{
    .reader = {.name = "HDF5 file", .recognizes = [](std::string_view) { return false; }}};

}  // namespace tenon::detail
