#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/hdf5/read.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::hdf5> = &open_hdf5;
template <>
inline constexpr file_opener opener_for<file_kind::keras_archive> = &open_hdf5;

}  // namespace tenon::detail
