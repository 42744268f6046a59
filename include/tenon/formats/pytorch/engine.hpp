#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/pytorch/read.hpp>
#include <tenon/formats/pytorch/write.hpp>

#include <filesystem>

namespace tenon::detail {

inline void save_pytorch(const std::filesystem::path& path, const weight_file& tensors,
                         const weight_write_options& options, const save_extras& extras) {
  write_pytorch(path, tensors, options_for<pytorch::write_options>(path, options, extras.metadata), extras);
}

template <>
inline constexpr file_opener opener_for<file_kind::pytorch> = &open_pytorch;
template <>
inline constexpr file_opener opener_for<file_kind::pytorch_index> = &open_pytorch_index;
template <>
inline constexpr file_opener opener_for<file_kind::pytorch_export> = &open_pytorch_export;

template <>
inline constexpr file_writer writer_for<file_kind::pytorch> = &save_pytorch;

}  // namespace tenon::detail
