#pragma once

#include <tenon/tensor/pieces.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace tenon::detail {

TENON_DECL extents fastest_first(const extents& strides) {
  std::array<std::size_t, max_rank> axes{};
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    std::size_t place = axis;
    for (; place > 0 && strides[axes[place - 1]] >= strides[axis]; --place) axes[place] = axes[place - 1];
    axes[place] = axis;
  }
  return std::span(axes).first(strides.size());
}

TENON_DECL extents packed_strides(const extents& shape, const extents& strides) {
  std::array<std::size_t, max_rank> packed{};
  std::size_t next = 1;
  for (const std::size_t axis : fastest_first(strides)) {
    packed[axis] = next;
    next *= shape[axis];
  }
  return std::span(packed).first(shape.size());
}

/// Elements of less than a byte can be cut only where each row starts on a byte.
inline bool can_be_cut(const stored_view& from, const extents& strides) {
  return !is_packed(from.dtype) ||
         (!from.shape.empty() && from.shape[from.shape.size() - 1] % unit_of(from.dtype).values == 0 &&
          is_dense(from, memory_order::row_major) && is_dense(from.shape, strides, memory_order::row_major));
}

TENON_DECL piece_grid::piece_grid(const stored_view& from, const extents& strides, std::size_t most)
    : shape_(from.shape), axes_(fastest_first(strides)) {
  constexpr std::size_t tile = 64;  // A transposing copy is fastest on whole tiles.
  if (element_count(shape_) == 0) {
    count_ = 0;
    return;
  }
  const bool cuts = can_be_cut(from, strides);
  for (const std::size_t axis : axes_) {
    const std::size_t grain = from.strides[axis] == 1 ? unit_of(from.dtype, from.blocks).values : 1;
    std::size_t step = most >= tile ? most / tile * tile : most;
    step = std::max(step / grain * grain, grain);
    steps_[axis] = cuts && most < shape_[axis] ? std::min(step, shape_[axis]) : shape_[axis];
    // Once an axis is cut, the slower ones go one index at a time.
    most = steps_[axis] < shape_[axis] ? 0 : most / shape_[axis];
    count_ *= (shape_[axis] - 1) / steps_[axis] + 1;
  }
}

TENON_DECL tensor_piece piece_grid::operator[](std::size_t number) const {
  std::array<std::size_t, max_rank> start{};
  for (const std::size_t axis : axes_) {
    const std::size_t along = (shape_[axis] - 1) / steps_[axis] + 1;
    start[axis] = number % along * steps_[axis];
    number /= along;
  }
  tensor_piece piece{.start = std::span(start).first(shape_.size())};
  for (std::size_t axis = 0; axis < shape_.size(); ++axis)
    piece.shape.push_back(std::min(steps_[axis], shape_[axis] - start[axis]));
  return piece;
}

TENON_DECL stored_view piece_of(stored_view from, const tensor_piece& piece) {
  for (std::size_t axis = 0; axis < piece.shape.size(); ++axis) {
    if (piece.shape[axis] != from.shape[axis])
      from = slice_of(from, axis, piece.start[axis], piece.shape[axis]);
  }
  return from;
}

}  // namespace tenon::detail
