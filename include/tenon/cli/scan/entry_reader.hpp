#pragma once

#include <tenon/cli/scan/pieces.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/tensor.hpp>
#include <tenon/weights.hpp>

#include <cstddef>
#include <span>
#include <vector>

inline bool is_complex(tenon::dtype type) {
  return tenon::detail::facts_of(type).kind == tenon::detail::dtype_kind::complex;
}

/// Reads pieces of one entry, from any number of threads. An entry that its format must decode is held whole.
class entry_reader {
 public:
  /// With `transposed`, pieces are those of the entry's transpose.
  entry_reader(const tenon::weight_file& file, const tenon::weight_entry& entry, bool transposed = false);

  /// The piece's elements in row-major order. They lie in `buffer`, which grows if it must.
  template <tenon::element T>
  std::span<const T> read(const piece& part, std::vector<T>& buffer) const {
    if (buffer.size() < part.size()) buffer.resize(part.size());
    fill(part, {.data = buffer.data(), .type = tenon::dtype_of<T>, .shape = part.shape});
    return {buffer.data(), part.size()};
  }

  /// Throws if the file has changed, or the entry fails its checksum. It reads whatever else that covers.
  void verify() { reader_.finish(); }

 private:
  void fill(const piece& part, const tenon::detail::tensor_target& to) const;

  tenon::detail::weight_reader reader_;
  tenon::detail::entry_source source_;
  bool transposed_;
  tenon::any_tensor decoded_;
};

/// In elements. For an entry that must be decoded, those of its order.
tenon::extents stored_strides(const tenon::weight_file& file, const tenon::weight_entry& entry);

/// Whether the entry lies in its file as plain elements, but at an address that their type may not have.
bool is_misaligned(const tenon::weight_file& file, const tenon::weight_entry& entry);
