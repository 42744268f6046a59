#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/gguf/read.hpp>
#include <tenon/formats/gguf/settings.hpp>
#include <tenon/formats/gguf/write.hpp>

#include <filesystem>

namespace tenon::detail {

inline void save_gguf(const std::filesystem::path& path, const weight_file& tensors,
                      const weight_write_options& options, const save_extras& extras) {
  auto own = options_for<gguf::write_options>(path, options, extras.metadata);
  if (extras.values != nullptr)
    own.metadata = with_settings(own.metadata ? *own.metadata : gguf::metadata_of(tensors), *extras.values);
  gguf::write(path, tensors, own);
}

template <>
inline constexpr file_opener opener_for<file_kind::gguf> = &open_with_limits<open_gguf>;

template <>
inline constexpr file_writer writer_for<file_kind::gguf> = &save_gguf;

}  // namespace tenon::detail
