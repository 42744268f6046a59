#pragma once

#include <tenon/base/error.hpp>
#include <tenon/tensor/copy.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/tiles.hpp>

#include <cstddef>
#include <cstring>
#include <iterator>
#include <string>

namespace tenon {
namespace detail {

/// Moves tiles between two blocks of memory, converting and transposing each.
class tile_mover {
 public:
  tile_mover(const tensor_source& from, void* to, dtype to_type)
      : convert_(from.type, to_type, from.byte_order),
        from_(static_cast<const std::byte*>(from.data)),
        to_(static_cast<std::byte*>(to)),
        from_size_(bits_of(from.type) / 8),
        to_size_(bits_of(to_type) / 8),
        strings_(to_type == dtype::string) {
    if (from_size_ == 0) {
      throw error(errc::unsupported,
                  "cannot change the memory order of a packed " + std::string(name_of(to_type)) + " tensor");
    }
  }

  /// The element at `reads[i] + j` goes to `writes[j] + i`.
  void operator()(tile_lines reads, tile_lines writes) const {
    if (strings_) return move_singly(reads, writes);
    switch (to_size_) {
      case 1:
        return move<1>(reads, writes);
      case 2:
        return move<2>(reads, writes);
      case 4:
        return move<4>(reads, writes);
      case 8:
        return move<8>(reads, writes);
      default:
        return move<16>(reads, writes);
    }
  }

 private:
  /// Goes through a buffer, since lines a power of two apart would evict each other from the cache.
  template <std::size_t Size>
  void move(tile_lines reads, tile_lines writes) const {
    std::byte tile[tile_side][tile_side * Size];
    for (std::size_t i = 0; i < reads.size(); ++i)
      convert_(from_ + reads[i] * from_size_, tile[i], writes.size());
    for (std::size_t j = 0; j < writes.size(); ++j) {
      std::byte* const line = to_ + writes[j] * Size;
      for (std::size_t i = 0; i < reads.size(); ++i) std::memcpy(line + i * Size, tile[i] + j * Size, Size);
    }
  }

  void move_singly(tile_lines reads, tile_lines writes) const {
    for (std::size_t i = 0; i < reads.size(); ++i) {
      for (std::size_t j = 0; j < writes.size(); ++j) {
        convert_(from_ + (reads[i] + j) * from_size_, to_ + (writes[j] + i) * to_size_, 1);
      }
    }
  }

  converter convert_;
  const std::byte* from_;
  std::byte* to_;
  std::size_t from_size_;
  std::size_t to_size_;
  bool strings_;
};

TENON_DECL void scatter_run(const tensor_source& run, std::size_t first, std::size_t count,
                            const tensor_target& to) {
  if (run.order == to.order || !order_matters(to.shape)) {
    std::byte* const place = static_cast<std::byte*>(to.data) + first * bits_of(to.type) / 8;
    converter(run.type, to.type, run.byte_order)(run.data, place, count);
  } else {
    transposition(to.shape, run.order).for_each_tile(first, count, tile_mover(run, to.data, to.type));
  }
}

TENON_DECL void gather_run(const tensor_source& from, std::size_t first, std::size_t count,
                           const tensor_target& run) {
  if (from.order == run.order || !order_matters(from.shape)) {
    const std::byte* const place = static_cast<const std::byte*>(from.data) + first * bits_of(from.type) / 8;
    converter(from.type, run.type, from.byte_order)(place, run.data, count);
  } else {
    const tile_mover move(from, run.data, run.type);
    transposition(from.shape, run.order)
        .for_each_tile(first, count, [&](tile_lines rows, tile_lines columns) { move(columns, rows); });
  }
}

}  // namespace detail

}  // namespace tenon
