#pragma once

#include <tenon/base/memory.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/read/crc_pieces.hpp>
#include <tenon/params/read/file_cursor.hpp>
#include <tenon/params/read/part_buffers.hpp>
#include <tenon/tensor.hpp>
#include <tenon/tensor/device.hpp>
#include <tenon/tensor/pieces.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

namespace tenon::detail {

/// Whether copying an element's bytes copies the element.
inline bool copies_bytes(const stored_view& from, const target_box& to) {
  return is_stored_as(from, to.type, to.blocks) && to.type != dtype::string;
}

/// A target for the elements as they are stored. It has no memory yet.
inline target_box box_like(const stored_view& from) { return {.type = from.dtype, .blocks = from.blocks}; }

/// Whether the two have their neighbours along different axes.
inline bool transposes(const stored_view& from, const target_box& to) {
  for (std::size_t axis = 0; axis < from.shape.size(); ++axis) {
    if (from.shape[axis] > 1 && from.strides[axis] == 1) return to.strides[axis] != 1;
  }
  return false;
}

/// How many elements fit in `size` bytes, both as they are stored and as they will be held.
inline std::size_t elements_in(std::size_t size, const stored_view& from, const target_box& to) {
  return std::min(box_like(from).elements_in(size), to.elements_in(size));
}

/// Most tensors of a file that has very many are like this, and planning their copy would take longest.
inline bool is_one_small_run(const stored_view& from, const target_box& to) {
  return !to.is_on_device() && !from.bytes.empty() && from.bytes.size() < cached_bytes &&
         copies_bytes(from, to) && !is_packed(to.type) &&
         std::equal(from.strides.begin(), from.strides.end(), to.strides.begin()) &&
         from.bytes.size() == to.bytes_of(element_count(from.shape));
}

/// Moves one piece after another from a file to its target. It has the buffers of one thread.
class piece_reader {
 public:
  explicit piece_reader(bool direct) : cursor(direct) {}

  file_cursor cursor;
  crc_taker crcs;
  scratch_bytes buffer;
  staging_area staging;

  /// `from` has at least one element. `is_share` says that the rest of the entry is not wanted.
  void read(const entry_origin& origin, const stored_view& from, const target_box& to, bool is_share) {
    if (from.parts && origin.file != nullptr) {
      const read_ahead ahead = is_share ? read_ahead::these_only : read_ahead::onward;
      return read({}, parts_.fetched(origin, from, ahead, cursor, crcs), to, is_share);
    }
    if (is_one_small_run(from, to)) return read_bytes(origin, from.bytes, to.data + to.bytes_of(to.first));
    if (origin.file != nullptr) {
      cursor.expect(*origin.file, origin.file->offset_of(from.bytes.data()), from.bytes.size(),
                    ahead_of(from, is_share));
    }
    if (!to.is_on_device()) return read_to_host(origin, from, to);
    const target_box staged = staging.stage(to);
    read_to_host(origin, from, staged);
    upload(staged, to);
  }

 private:
  /// Whether most of the bytes from its first element to its last belong to others.
  static bool is_sparse(const stored_view& from) {
    return from.bytes.size() > box_like(from).bytes_of(element_count(from.shape)) / 2 * 3 + 64;
  }

  static read_ahead ahead_of(const stored_view& from, bool is_share) {
    if (!is_sparse(from)) return is_share ? read_ahead::these_only : read_ahead::onward;
    // A disk reads short gaps faster than it skips them.
    const common_runs runs(from.shape, from.strides, packed_strides(from.shape, from.strides));
    return box_like(from).bytes_of(runs.length()) < cached_bytes / 4 ? read_ahead::these_only
                                                                     : read_ahead::none;
  }

  void read_to_host(const entry_origin& origin, const stored_view& from, const target_box& to) {
    if (copies_bytes(from, to) && !is_packed(to.type)) {
      constexpr std::size_t worth_a_copy = 64;
      common_runs runs(from.shape, from.strides, to.strides);
      if (runs.length() >= std::min(worth_a_copy, element_count(from.shape)) ||
          to.blocks != block_format::none)
        return gather(origin, from, runs, to);
    }
    const bool needs_buffer = origin.file != nullptr && (origin.file->is_mapped() || awaits_verdict(origin));
    if (!needs_buffer) return copy_elements(from, to.on_host());
    const std::size_t most = elements_in(cached_bytes, from, {.type = dtype::uint8});
    // A transposing copy needs many rows at once.
    if (element_count(from.shape) <= most || transposes(from, to))
      return copy_elements(fetched(origin, from), to.on_host());
    const piece_grid grid(from, from.strides, most);
    for (std::size_t i = 0; i < grid.size(); ++i) {
      const tensor_piece piece = grid[i];
      copy_elements(fetched(origin, piece_of(from, piece)), to.piece(piece.start, piece.shape).on_host());
    }
  }

  /// The same elements in `buffer`.
  stored_view fetched(const entry_origin& origin, stored_view from) {
    if (!is_sparse(from) || is_packed(from.dtype)) {
      std::byte* const bytes = buffer.at_least(from.bytes.size());
      read_bytes(origin, from.bytes, bytes);
      from.bytes = {bytes, from.bytes.size()};
      return from;
    }
    target_box packed = box_like(from);
    packed.data = buffer.at_least(packed.bytes_of(element_count(from.shape)));
    packed.strides = packed_strides(from.shape, from.strides);
    common_runs runs(from.shape, from.strides, packed.strides);
    gather(origin, from, runs, packed);
    from.strides = packed.strides;
    return placed_at(packed.data, from);
  }

  /// Copies bytes as they are, one run at a time.
  void gather(const entry_origin& origin, const stored_view& from, common_runs& runs, const target_box& to) {
    const std::size_t size = to.bytes_of(runs.length());
    runs.for_each([&](offsets start) {
      read_bytes(origin, from.bytes.subspan(to.bytes_of(start.from), size),
                 to.data + to.bytes_of(to.first + start.to));
    });
  }

  void read_bytes(const entry_origin& origin, std::span<const std::byte> from, std::byte* to) {
    if (origin.file != nullptr) return crcs.read(cursor, origin, from, reinterpret_cast<char*>(to));
    std::memcpy(to, from.data(), from.size());
  }

  part_buffers parts_;
};

}  // namespace tenon::detail
