#pragma once

// The one way by which elements leave a parameter file, for loading, reading and writing.

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/index.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// An entry, or `count` indices of it from `first` along `axis`.
struct entry_share {
  static constexpr std::size_t whole = ~std::size_t{0};

  std::size_t position = 0;
  std::size_t axis = 0;
  std::size_t first = 0;
  std::size_t count = whole;

  [[nodiscard]] bool is_whole() const { return count == whole; }

  /// This part of the entry's elements.
  [[nodiscard]] stored_view of(const stored_view& elements) const {
    return is_whole() ? elements : slice_of(elements, axis, first, count);
  }
};

/// A share that is ready to be read.
struct entry_source {
  entry_share share{};
  entry_origin origin{};
  /// The share's. Absent if the store must decode the entry. The reader does not touch mapped bytes.
  std::optional<stored_view> elements{};
};

/// How a writer wants elements.
struct stream_format {
  dtype type = dtype::float32;
  memory_order order = memory_order::row_major;
  block_format blocks = block_format::none;
};

using byte_sink = std::function<void(std::string_view)>;

/// Copies entries in pieces of a few megabytes, by positioned reads. What it has copied can be trusted only
/// once `finish` has returned.
class weight_reader {
 public:
  /// `index` must outlive the reader. With `direct`, reads go past the page cache where they can.
  TENON_DECL explicit weight_reader(const weight_index& index, bool direct = false);
  weight_reader(const weight_reader&) = delete;
  weight_reader& operator=(const weight_reader&) = delete;
  TENON_DECL ~weight_reader();

  /// Has `finish` check the entry's file, and its checksum too if `verifies` is set.
  TENON_DECL void watch(std::size_t position, const entry_origin& origin, bool verifies);

  /// Throws if a file that is watched has changed since it was opened.
  TENON_DECL void check_files();

  /// Reads no element. The entry is watched from now on.
  [[nodiscard]] TENON_DECL entry_source open(const entry_share& share);

  /// `to` has the shape of the share.
  TENON_DECL void read(const entry_source& from, const target_box& to) const;

  /// The number of pieces in which `read` goes.
  [[nodiscard]] TENON_DECL static std::size_t count_pieces(const entry_source& from, const target_box& to);

  /// One of those pieces. This, `read` and `decoded` may be called from several threads at once.
  TENON_DECL void read_piece(const entry_source& from, const target_box& to, std::size_t number) const;

  /// A copy of a whole entry, in its own dtype and order.
  [[nodiscard]] TENON_DECL any_tensor decoded(const entry_source& from) const;

  /// A copy of the integers of a whole entry that has a `quantization`.
  [[nodiscard]] TENON_DECL any_tensor integers(const entry_source& from) const;

  /// Passes on the bytes of the elements in that format, in order.
  TENON_DECL void stream(const entry_source& from, const stream_format& format, const byte_sink& write) const;

  /// Throws if a file has changed, or an entry fails its checksum. It reads whatever else a checksum covers.
  TENON_DECL void finish();

 private:
  class worker_pool;

  TENON_DECL void fill_by_store(const entry_source& from, const target_box& to) const;

  TENON_DECL void decode_into(const entry_source& from, const target_box& to) const;

  /// The share's elements in memory, which the view owns.
  [[nodiscard]] TENON_DECL stored_view decoded_share(const entry_source& from) const;

  TENON_DECL void stream_elements(const entry_source& from, const stored_view& elements,
                                  const stream_format& format, const byte_sink& write) const;

  const weight_index& index_;
  std::unique_ptr<worker_pool> workers_;
  std::vector<const stored_file*> files_;
  std::vector<std::pair<std::size_t, entry_origin>> unverified_;  // With the position of an entry in it.
};

/// Resizes the destination and fills it with a whole entry. Lossy conversions are allowed.
TENON_DECL void read_entry(const weight_index& index, std::size_t position, const tensor_destination& to);

/// The same for a target that has the entry's shape.
TENON_DECL void read_entry(const weight_index& index, std::size_t position, const target_box& to);

/// `copy_elements` for a store. The elements may lie in `file`, or in memory.
TENON_DECL void read_elements(const stored_file& file, const stored_view& from, const tensor_target& to);

/// Throws if the bytes under the origin's checksum are damaged. Unless that is known, it reads them all.
TENON_DECL void verify_checksum(const entry_origin& origin);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/read/reader.ipp>
#endif
