#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/npz/read.hpp>
#include <tenon/formats/npz/write.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::npz> = &open_npz;

template <>
inline constexpr file_writer writer_for<file_kind::npz> = &write_with<npz::write_options, npz::write>;

}  // namespace tenon::detail
