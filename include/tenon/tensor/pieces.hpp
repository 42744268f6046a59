#pragma once

// Cuts a copy into pieces, so that each fits a buffer and threads can share them.

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/copy/box.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/stored_view.hpp>

#include <array>
#include <concepts>
#include <cstddef>

namespace tenon::detail {

/// Large enough that a read or an upload costs little beyond its bytes.
inline constexpr std::size_t piece_bytes = std::size_t{4} << 20U;

/// A block of a tensor's indices.
struct tensor_piece {
  extents start{};
  extents shape{};
};

/// The axes from the smallest stride to the largest.
TENON_DECL extents fastest_first(const extents& strides);

/// The strides of a tensor without gaps, whose axes vary in the same order as by `strides`.
TENON_DECL extents packed_strides(const extents& shape, const extents& strides);

class piece_grid {
 public:
  /// Each piece has at most about `most` elements, and no piece splits a block or a byte. The pieces follow
  /// each other as the elements of a tensor with `strides` do.
  TENON_DECL piece_grid(const stored_view& from, const extents& strides, std::size_t most);

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] TENON_DECL tensor_piece operator[](std::size_t number) const;

 private:
  extents shape_;
  extents axes_;                               // The fastest first.
  std::array<std::size_t, max_rank> steps_{};  // The extents of a whole piece.
  std::size_t count_ = 1;
};

TENON_DECL stored_view piece_of(stored_view from, const tensor_piece& piece);

/// The elements of a tensor, in runs that are adjacent under two sets of strides.
class common_runs {
 public:
  /// `shape` has at least one element.
  common_runs(const extents& shape, const extents& from_strides, const extents& to_strides)
      : rest_(shape, from_strides, to_strides), line_(rest_.take_written_axis()) {}

  /// The elements in each run.
  [[nodiscard]] std::size_t length() const {
    return line_.step.from == 1 && line_.step.to == 1 ? line_.extent : 1;
  }

  /// Passes on where each run starts.
  template <std::invocable<offsets> Use>
  void for_each(const Use& use) {
    do {
      for (std::size_t i = 0; i < line_.extent; i += length())
        use({rest_.place().from + i * line_.step.from, rest_.place().to + i * line_.step.to});
    } while (rest_.advance());
  }

 private:
  copy_box rest_;
  box_axis line_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/pieces.ipp>
#endif
