#pragma once

// Cuts a shape into pieces that stay in the processor's cache. The library's own grid follows the layout of
// one tensor, while these pieces must suit two tensors that are stored in different ways.

#include <tenon/tensor.hpp>
#include <tenon/tensor/pieces.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

/// The index of the element at `offset`, counted in row-major order.
inline std::vector<std::size_t> index_at(std::size_t offset, const tenon::extents& shape) {
  std::vector<std::size_t> index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; offset /= shape[axis]) index[axis] = offset % shape[axis];
  return index;
}

/// A block of a tensor: `shape[axis]` indices from `first[axis]` along each axis.
struct piece {
  tenon::extents first;
  tenon::extents shape;

  [[nodiscard]] std::size_t size() const { return tenon::detail::element_count(shape); }

  /// The tensor's index for the element at `offset` in this piece.
  [[nodiscard]] std::vector<std::size_t> index_of(std::size_t offset) const {
    std::vector<std::size_t> index = index_at(offset, shape);
    for (std::size_t axis = 0; axis < index.size(); ++axis) index[axis] += first[axis];
    return index;
  }
};

class scan_grid {
 public:
  /// Both are multiples of the values in every quantized block, so no piece splits one.
  static constexpr std::size_t most_elements = std::size_t{1} << 16U;
  static constexpr std::size_t square_side = 512;

  /// Pieces whose elements follow each other in a tensor that has these `strides`.
  scan_grid(const tenon::extents& shape, const tenon::extents& strides)
      : scan_grid(shape, strides, strides) {}

  /// For two tensors. If their neighbours lie along different axes, the pieces are square in those two, so
  /// that both are read in long runs.
  scan_grid(const tenon::extents& shape, const tenon::extents& strides, const tenon::extents& other_strides)
      : shape_(shape), steps_(shape.size()) {
    std::size_t room = most_elements;
    const auto cut = [&](std::size_t axis, std::size_t most) {
      steps_[axis] = std::max<std::size_t>(std::min(shape[axis], most), 1);
      room /= steps_[axis];
    };
    if (fastest_axis(strides) != fastest_axis(other_strides)) {
      cut(fastest_axis(strides), square_side);
      cut(fastest_axis(other_strides), square_side);
    }
    for (const std::size_t axis : tenon::detail::fastest_first(strides)) {
      if (steps_[axis] == 0) cut(axis, room);
    }
  }

  [[nodiscard]] std::size_t size() const {
    std::size_t count = 1;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) count *= pieces_along(axis);
    return count;
  }

  piece operator[](std::size_t number) const {
    std::vector<std::size_t> first(shape_.size());
    std::vector<std::size_t> shape(shape_.size());
    for (std::size_t axis = shape_.size(); axis-- > 0; number /= pieces_along(axis)) {
      first[axis] = number % pieces_along(axis) * steps_[axis];
      shape[axis] = std::min(steps_[axis], shape_[axis] - first[axis]);
    }
    return {first, shape};
  }

  /// The number of the piece that holds the element at `index`.
  [[nodiscard]] std::size_t number_at(const std::vector<std::size_t>& index) const {
    std::size_t number = 0;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis)
      number = number * pieces_along(axis) + index[axis] / steps_[axis];
    return number;
  }

 private:
  /// An axis of one element has no neighbours, whatever its stride.
  [[nodiscard]] std::size_t fastest_axis(const tenon::extents& strides) const {
    for (const std::size_t axis : tenon::detail::fastest_first(strides)) {
      if (shape_[axis] > 1) return axis;
    }
    return 0;
  }

  [[nodiscard]] std::size_t pieces_along(std::size_t axis) const {
    return (shape_[axis] + steps_[axis] - 1) / steps_[axis];
  }

  tenon::extents shape_;
  std::vector<std::size_t> steps_;
};
