#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/npy/read.hpp>
#include <tenon/formats/npy/write.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::npy> = &open_with_limits<open_npy>;

template <>
inline constexpr file_writer writer_for<file_kind::npy> = &write_with<npy::write_options, npy::write>;

}  // namespace tenon::detail
