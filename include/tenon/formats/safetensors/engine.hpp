#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/safetensors/read.hpp>
#include <tenon/formats/safetensors/write.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::safetensors> = &open_with_limits<open_safetensors>;
template <>
inline constexpr file_opener opener_for<file_kind::safetensors_index> =
    &open_with_limits<open_safetensors_index>;

template <>
inline constexpr file_writer writer_for<file_kind::safetensors> =
    &write_with<safetensors::write_options, safetensors::write>;
template <>
inline constexpr file_writer writer_for<file_kind::safetensors_index> =
    &write_with<safetensors::write_options, safetensors::write>;

}  // namespace tenon::detail
