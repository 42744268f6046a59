#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/weights.hpp>

#include <filesystem>

namespace tenon {

namespace safetensors {

struct write_options {
  /// In place of that of the tensors.
  detail::optional_metadata metadata{};
  /// Allows complex128, which the format lacks, to be stored as complex64.
  bool allow_lossy = false;
  progress_callback progress{};
};

/// Writes the bytes that the official writer would.
TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options = {});

}  // namespace safetensors
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/safetensors/write.ipp>
#endif
