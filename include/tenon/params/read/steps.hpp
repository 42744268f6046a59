#pragma once

// What a plan asks of the reader: which entries, or parts of them, go where.

#include <tenon/params/read/reader.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace tenon::detail {

/// Stands for the position of an entry that the file lacks.
inline constexpr std::size_t not_stored = ~std::size_t{0};

/// A share of an entry, and its place in a destination. The axes are those of the entry.
struct fill_part {
  entry_share from{};     ///< With the position `not_stored`, it is `count` rows of zeros.
  std::size_t item = 0;   ///< Its index in a stack.
  std::size_t row = 0;    ///< Along the first axis, after the parts that it is joined to.
  std::size_t place = 0;  ///< Along `from.axis`, after other shares of the same entry.
};

/// How the parts make up a destination.
struct arrangement {
  bool stacked = false;     ///< The destination has one more axis than the entries, before theirs.
  bool transposed = false;  ///< Its last two axes are swapped.
};

/// The filling of one destination, from at least one part.
struct fill_step {
  tensor_destination destination{};
  extents shape{};  ///< The shape that the destination gets.
  dtype offered = dtype::float32;
  block_format blocks = block_format::none;  ///< Set if the destination holds blocks as they are stored.
  arrangement arranged{};
  std::size_t first_part = 0;  ///< This and the next are positions in `fill_list::parts`.
  std::size_t end_part = 0;
};

struct fill_list {
  std::vector<fill_step> steps;
  std::vector<fill_part> parts;
};

/// The block of `whole` that `part` fills.
inline target_box box_for(const fill_part& part, const weight_index& index, arrangement arranged,
                          target_box whole) {
  if (arranged.transposed) {
    whole.shape = last_two_swapped(whole.shape);
    whole.strides = last_two_swapped(whole.strides);
  }
  if (arranged.stacked) {
    whole.first += part.item * whole.strides[0];
    whole.shape = std::span<const std::size_t>(whole.shape).subspan(1);
    whole.strides = std::span<const std::size_t>(whole.strides).subspan(1);
  }
  if (whole.shape.empty()) return whole;
  whole.first += part.row * whole.strides[0] + part.place * whole.strides[part.from.axis];
  if (part.from.position != not_stored) whole.shape = index.entries[part.from.position].shape;
  if (!part.from.is_whole()) whole.shape = with_axis(whole.shape, part.from.axis, part.from.count);
  return whole;
}

}  // namespace tenon::detail
