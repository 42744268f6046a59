#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/weights.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

class zip_file;

/// An HDF5 file, which may be a part of another.
struct hdf5_image {
  stored_file file;
  std::string_view bytes;  ///< Within those of `file`.
  std::shared_ptr<const zip_file> archive{};
  const zip_member* member = nullptr;  ///< Of `archive`. Both are null for a file by itself.
  bool skip_checksums = false;         ///< Those within the HDF5 file.
};

inline hdf5_image whole_hdf5_image(stored_file file) {
  const std::string_view bytes = file.bytes();
  return {std::move(file), bytes};
}

/// The member stays in place unless it must be inflated.
TENON_DECL hdf5_image hdf5_image_in(const std::shared_ptr<const zip_file>& archive, const zip_member& member);

struct hdf5_group {
  std::string path{};  ///< Empty for the root.
  /// Its attributes that hold strings, or nothing. A single string is a list of one.
  std::vector<std::pair<std::string, std::vector<std::string>>> texts{};
};

struct hdf5_contents {
  weight_file datasets;
  std::vector<hdf5_group> groups;  ///< Each comes before those inside it.
};

TENON_DECL hdf5_contents open_hdf5_with_groups(hdf5_image image, const limits& bounds,
                                               bool skip_checksums = false);

/// Opens an HDF5 file, or the one in a Keras archive.
TENON_DECL weight_file open_hdf5(const stored_file& file, const open_options& options);

}  // namespace detail

namespace hdf5 {

/// Opens an HDF5 file, or the one in a `.keras` archive. Each entry is a dataset, named by its path without
/// the first slash. `params::values` gives the attributes.
[[nodiscard]] TENON_DECL weight_file open(const std::filesystem::path& path,
                                          const open_options& options = {});

}  // namespace hdf5
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/hdf5/read.ipp>
#endif
