#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/safetensors/read.hpp>
#include <tenon/formats/safetensors/settings.hpp>
#include <tenon/formats/safetensors/write.hpp>

#include <filesystem>

namespace tenon::detail {

inline void save_safetensors(const std::filesystem::path& path, const weight_file& tensors,
                             const weight_write_options& options, const save_extras& extras) {
  auto own = options_for<safetensors::write_options>(path, options, extras.metadata);
  if (extras.values != nullptr)
    own.metadata = with_settings(own.metadata ? *own.metadata : tensors.metadata(), *extras.values);
  safetensors::write(path, tensors, own);
}

template <>
inline constexpr file_opener opener_for<file_kind::safetensors> = &open_with_limits<open_safetensors>;
template <>
inline constexpr file_opener opener_for<file_kind::safetensors_index> =
    &open_with_limits<open_safetensors_index>;

template <>
inline constexpr file_writer writer_for<file_kind::safetensors> = &save_safetensors;
template <>
inline constexpr file_writer writer_for<file_kind::safetensors_index> = &save_safetensors;

}  // namespace tenon::detail
