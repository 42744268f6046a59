#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/weights.hpp>

#include <filesystem>
#include <string_view>

namespace tenon {
namespace detail {

TENON_DECL weight_file open_npy(stored_file file, const limits& bounds);

}  // namespace detail

namespace npy {

/// The one entry is named after the file: `x` for `data/x.npy`. A pickled dict or list gives an entry for
/// each array in it.
[[nodiscard]] TENON_DECL weight_file open(const std::filesystem::path& path,
                                          const open_options& options = {});

/// Gives `tensor` the shape and values in the file.
template <class T>
void read(const std::filesystem::path& path, T&& tensor, const copy_options& options = {}) {
  const weight_file file = npy::open(path);
  if (file.entries().size() != 1) {
    throw detail::error_at(
        {.file = detail::index_of(file).file}, errc::shape_mismatch,
        {"this file holds ", file.entries().size(), " pickled arrays, not one; npy::open lists them"});
  }
  file.read(file.entries().front().name, tensor, options);
}

}  // namespace npy
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/npy/read.ipp>
#endif
