#pragma once

// Finds which values share a scale, from the shape of the scales and from the config.

#include <tenon/error.hpp>
#include <tenon/formats/quantized/layer.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tenon::detail::quantized {

inline bool is_float(dtype type) { return facts_of(widened(type)).kind == dtype_kind::real; }

/// `shape`, with another last extent.
inline extents with_last(const extents& shape, std::size_t extent) {
  return with_axis(shape, shape.size() - 1, extent);
}

inline std::size_t last_of(const extents& shape) { return shape[shape.size() - 1]; }

/// The size of `count` groups that cover `extent`, of which the last may be short. It is 0 if that is in
/// doubt.
inline std::size_t group_size(std::size_t extent, std::size_t count, const settings& stated) {
  if (count == 1) return whole_axis;
  if (count == 0 || count > extent) return 0;
  for (const layer_settings& kind : stated.kinds) {
    if (kind.group_size != 0 && divided_up(extent, kind.group_size) == count) return kind.group_size;
  }
  // Only one power of two gives this many groups, even if the last may be short.
  return extent % count == 0 && (stated.is_known || std::has_single_bit(extent / count)) ? extent / count : 0;
}

/// How many indices along each axis of `shape` share a scale. `counts` has as many axes.
inline extents shared_by(const layer& in, const extents& shape, const extents& counts,
                         const weight_entry& scales) {
  std::vector<std::size_t> shared(shape.size());
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    shared[axis] = group_size(shape[axis], counts[axis], in.stated);
  // Unless the config gives blocks, a short list may be the scales of fused parts, whose sizes need not be
  // equal.
  for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis) {
    const bool is_grid =
        scales.shape.size() == shape.size() && last_of(counts) > 1 && std::has_single_bit(shared[axis]);
    if (shared[axis] != 1 && shared[axis] != whole_axis && !is_grid) shared[axis] = 0;
  }
  const std::size_t rows = shape.size() - 2;
  bool has_only_blocks = !in.stated.kinds.empty();
  for (const layer_settings& kind : in.stated.kinds) {
    has_only_blocks = has_only_blocks && kind.block_rows != 0;
    if (kind.block_rows == 0 || shape.size() < 2 ||
        divided_up(shape[rows], kind.block_rows) != counts[rows] ||
        divided_up(last_of(shape), kind.group_size) != last_of(counts))
      continue;
    shared[rows] = kind.block_rows;
    shared.back() = kind.group_size;
    has_only_blocks = false;
    break;
  }
  const bool in_doubt = std::find(shared.begin(), shared.end(), 0) != shared.end();
  if (in_doubt && in.stated.method.empty()) {
    throw error(errc::missing,
                {"scales of shape ", scales.shape, " leave the size of their blocks in doubt, and ",
                 "no config.json beside the file gives it"});
  }
  in.require(!in_doubt && (!has_only_blocks || element_count(counts) == 1), scales);
  return shared;
}

/// The entry's shape with `rank` axes. Its own are the first of them.
inline extents counts_of(const layer& in, const weight_entry& entry, std::size_t rank) {
  extents counts = element_count(entry.shape) == 1 ? extents() : entry.shape;
  in.require(counts.size() <= rank, entry);
  while (counts.size() < rank) counts.push_back(1);
  return counts;
}

/// Takes the scales of a weight that has its shape. As uint8 they are the bits of `as_bytes`. A `size` other
/// than 0 is that of the groups along the last axis.
inline void take_scales(layer& in, const weight_entry& entry, std::size_t size = 0,
                        dtype as_bytes = dtype::float8_e8m0) {
  const extents shape = in.weight.shape;
  const extents counts = counts_of(in, entry, shape.size());
  in.require(entry.dtype == dtype::uint8 || is_float(entry.dtype), entry);
  in.require(size == 0 || counts == with_last(shape, divided_up(last_of(shape), size)), entry);
  const extents shared =
      size == 0 ? shared_by(in, shape, counts, entry) : with_last(ones(shape.size()), size);
  quantized_part& scales = in.take(quantized_weight::scales, entry, counts, shared);
  if (entry.dtype == dtype::uint8) scales.type = as_bytes;
}

/// Has the same values share each number of `part` as share a scale.
inline void share_as_scales(layer& in, quantized_part& part) {
  for (std::size_t axis = 0; axis < part.axes.size(); ++axis)
    part.axes[axis].shared = in.weight.parts[quantized_weight::scales].axes[axis].shared;
}

/// Takes zeros or offsets that have the shape of `scales`.
inline quantized_part& take_like_scales(layer& in, layer::role which, const weight_entry& entry,
                                        const weight_entry& scales) {
  const extents counts = counts_of(in, entry, in.weight.shape.size());
  in.require(counts == counts_of(in, scales, counts.size()), entry);
  quantized_part& part = in.take(which, entry, counts);
  share_as_scales(in, part);
  return part;
}

/// Takes a scale for the scales of each matrix.
inline void take_global_scale(layer& in, const weight_entry& entry) {
  const extents shape = in.weight.shape;
  const extents counts = counts_of(in, entry, shape.size());
  extents shared;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    in.require(counts[axis] == 1 || (counts[axis] == shape[axis] && axis + 1 < shape.size()), entry);
    shared.push_back(counts[axis] == 1 ? whole_axis : 1);
  }
  in.require(is_float(entry.dtype), entry);
  in.take(quantized_weight::scale_scales, entry, counts, shared);
}

/// Takes the index that chooses among `count` groups along `axis`.
inline void take_groups(layer& in, const weight_entry& entry, std::size_t axis, std::size_t count) {
  in.require(facts_of(entry.dtype).kind <= dtype_kind::signed_integer && count != 0, entry);
  in.take_list(quantized_weight::groups, entry, in.weight.shape[axis]);
  in.weight.group_axis = axis;
  in.weight.group_count = count;
}

}  // namespace tenon::detail::quantized
