#pragma once

// Walks a tensor in the order opposite to the one it is stored in, a cache-sized tile at a time.

#include <tenon/tensor/extents.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace tenon::detail {

inline constexpr std::size_t tile_side = 32;

/// Where each line of a tile starts, in elements.
using tile_lines = std::span<const std::size_t>;

/// Sees the elements of `shape`, listed in `order`, as the rows of a matrix. In the opposite order each
/// column of that matrix is contiguous.
class transposition {
 public:
  /// `order_matters(shape)` must hold.
  transposition(const extents& shape, memory_order order) {
    std::size_t stride = 1;
    for (std::size_t depth = 0; depth < shape.size(); ++depth) {
      const std::size_t extent = shape[axis_at(depth, shape.size(), order)];
      if (extent == 1) continue;
      if (stride > 1) {
        axes_[rank_++] = {extent, stride};
        row_length_ *= extent;
      }
      stride *= extent;
    }
  }

  /// Covers the run of `count` listed elements from `first` with calls of `visit(rows, columns)`. The element
  /// at `rows[i] + j` in the run is the one at `columns[j] + i` in the tensor of the opposite order.
  template <class Visit>
  void for_each_tile(std::size_t first, std::size_t count, Visit visit) const {
    std::array<std::size_t, tile_side> rows{};
    std::array<std::size_t, tile_side> columns{};
    for (std::size_t done = 0; done < count;) {
      // A band is some whole rows, or the part of one with which the run starts or ends.
      const std::size_t top = (first + done) / row_length_;
      const std::size_t left = (first + done) % row_length_;
      const std::size_t width = std::min(row_length_ - left, count - done);
      const std::size_t height = width < row_length_ ? 1 : std::min(tile_side, (count - done) / width);
      for (std::size_t column = 0; column < width; column += tile_side) {
        const auto starts = std::span(columns).first(std::min(tile_side, width - column));
        find_columns(top, left + column, starts);
        for (std::size_t i = 0; i < height; ++i) rows[i] = done + i * row_length_ + column;
        visit(tile_lines(rows.data(), height), tile_lines(starts));
      }
      done += height * width;
    }
  }

 private:
  struct axis {
    std::size_t extent;
    std::size_t stride;
  };

  void find_columns(std::size_t row, std::size_t column, std::span<std::size_t> starts) const {
    const axis& fastest = axes_[rank_ - 1];
    for (std::size_t i = 0; i < starts.size();) {
      std::size_t offset = row;
      std::size_t rest = column + i;
      const std::size_t end = std::min(starts.size(), i + fastest.extent - rest % fastest.extent);
      for (std::size_t depth = rank_; depth-- > 0; rest /= axes_[depth].extent) {
        offset += rest % axes_[depth].extent * axes_[depth].stride;
      }
      for (; i < end; ++i, offset += fastest.stride) starts[i] = offset;
    }
  }

  std::array<axis, max_rank> axes_{};  ///< Those within a row, with their strides in the opposite order.
  std::size_t rank_ = 0;
  std::size_t row_length_ = 1;
};

/// Whether `same(i, j)` holds for each element of `shape`, at offset `i` in order `a` and `j` in order `b`.
template <class Same>
bool all_pairs(const extents& shape, memory_order a, memory_order b, Same same) {
  const std::size_t count = element_count(shape);
  bool all = true;
  if (a == b || !order_matters(shape)) {
    for (std::size_t i = 0; all && i < count; ++i) all = same(i, i);
    return all;
  }
  transposition(shape, a).for_each_tile(0, count, [&](tile_lines rows, tile_lines columns) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; all && j < columns.size(); ++j) all = same(rows[i] + j, columns[j] + i);
    }
  });
  return all;
}

}  // namespace tenon::detail
