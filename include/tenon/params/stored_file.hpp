#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/params/entry.hpp>
#include <tenon/tensor.hpp>

#include <bit>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

static_assert(std::endian::native == std::endian::little,
              "tenon: parameter files need a little-endian target");

/// A mapped file that tensors are copied out of.
class stored_file {
 public:
  /// `siblings` counts the files of the same model that are open already. Past a few, the descriptor is
  /// closed, since a process may have no more than a thousand.
  TENON_DECL explicit stored_file(const std::filesystem::path& path, std::size_t siblings = 0);

  [[nodiscard]] std::string_view bytes() const { return mapping_.bytes(); }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The kernel copies faster than `memcpy` does from pages that it must first map.
  TENON_DECL void copy(std::size_t offset, std::size_t size, char* to) const;

  /// Fills `to` with the elements at `from.data`, which is in this file.
  TENON_DECL void fill(const tensor_source& from, const tensor_target& to) const;

 private:
  std::string name_;
  mapped_file mapping_;
  std::optional<descriptor> file_;
};

/// The store of a format whose tensors lie in its files as plain values.
struct raw_store final : weight_store {
  struct place {
    std::size_t file;
    std::size_t offset;
  };

  std::vector<stored_file> files;
  std::vector<place> places;
  std::endian byte_order = std::endian::little;

  [[nodiscard]] std::optional<tensor_source> in_place(std::size_t index,
                                                      const weight_entry& entry) const override {
    const auto [file, offset] = places[index];
    return tensor_source{files[file].bytes().data() + offset, entry.dtype, entry.shape, entry.order,
                         byte_order};
  }

  void fill(std::size_t index, const weight_entry& entry, const tensor_target& to) const override {
    files[places[index].file].fill(*in_place(index, entry), to);
  }
};

/// The file that a model in `folder` names. It may not lie outside, but may be a link, as in download caches.
TENON_DECL std::filesystem::path shard_path(const std::filesystem::path& folder, const std::string& name);

/// The error for a file that has `present` of the `needed` bytes of `what`.
TENON_COLD TENON_DECL error truncation(std::string_view what, std::size_t needed, std::size_t present,
                                       location where = {});

/// Throws unless exactly the `needed` bytes of a file's tensors are `present`.
TENON_DECL void check_data_size(std::size_t needed, std::size_t present, location where = {});

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/stored_file.ipp>
#endif
