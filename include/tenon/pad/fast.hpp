#pragma once

// The copies that AVX2 and NEON speed up. They are compiled whatever the flags, and may be called only where
// `has_fast_vectors()`.

#include <tenon/base/compiler.hpp>
#include <tenon/base/vectors.hpp>
#include <tenon/pad/moves.hpp>
#include <tenon/pad/patches.hpp>
#include <tenon/pad/plan.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>

namespace tenon::detail::padding::fast {

#ifdef TENON_VECTORS

inline constexpr std::ptrdiff_t widest = widest_vector;

/// Copies at least a cache line. It bypasses the cache, so the processor need not read each line before
/// overwriting it.
struct streaming_move {
  static void copy(std::byte* to, const std::byte* from, std::ptrdiff_t size) {
    constexpr std::ptrdiff_t line = 64;
    // Only whole lines are streamed: mixing the two kinds of store in one is very slow. The line that is
    // shared with the next row is fetched early, or the stores behind it would wait.
    const std::ptrdiff_t first = to_boundary(to, line) % line;
    const std::ptrdiff_t last = size - (size - first) % line;
    prefetch_line(to + size);
    std::memmove(to, from, static_cast<std::size_t>(first));
    for (std::ptrdiff_t at = first; at < last; at += line) {
      prefetch_line(from + at + 16 * line);
      stream_vector(to + at, vector_at(from + at));
      stream_vector(to + at + 16, vector_at(from + at + 16));
      stream_vector(to + at + 32, vector_at(from + at + 32));
      stream_vector(to + at + 48, vector_at(from + at + 48));
    }
    std::memmove(to + last, from + last, static_cast<std::size_t>(size - last));
  }
};

template <class Move>
TENON_FAST_VECTORS TENON_FLATTEN void copy_each(write_places to, read_places from, std::ptrdiff_t size,
                                                std::ptrdiff_t count) {
  padding::copy_each<Move>(to, from, size, count);
}

/// For more than 32 bytes.
inline copier copier_for(std::ptrdiff_t size) {
  return size <= 2 * widest ? &copy_each<fixed_move<widest, 2>> : &copy_each<vector_move<widest>>;
}

inline copier streaming_copier() { return &copy_each<streaming_move>; }

/// Writes the rows of planes in one go: the front patches, the plain middle and the back patches of each.
class patched_rows {
 public:
  /// No fast writer is chosen if the borders are too wide for patches, or the rows too short.
  explicit patched_rows(const pad_plan& plan)
      : row_(plan.axes[0]), plane_(plan.axes[1]), front_(plan, side::front), back_(plan, side::back) {
    if (front_.count == 0 || back_.count == 0) return;
    const std::ptrdiff_t size = middle_size();
    const bool wide = row_.interior_size() >= widest && size > 16;
    if (front_.count > 1 || back_.count > 1) {
      write_ = wide ? &write_with<vector_move<widest>, true> : &write_with<vector_move<16>, true>;
    } else if (wide) {
      // A short middle is copied without a loop, whose branches would cost as much as its stores.
      constexpr std::array by_size{&write_with<fixed_move<widest, 1>>, &write_with<fixed_move<widest, 2>>,
                                   &write_with<fixed_move<widest, 3>>, &write_with<fixed_move<widest, 4>>,
                                   &write_with<fixed_move<widest, 5>>, &write_with<fixed_move<widest, 6>>,
                                   &write_with<fixed_move<widest, 7>>, &write_with<vector_move<widest>>};
      write_ = by_size[std::min(static_cast<std::size_t>(size - 1) / widest_vector, by_size.size() - 1)];
    } else {
      write_ = size > 16 ? &write_with<fixed_move<16, 2>> : &write_with<fixed_move<16>>;
    }
  }

  [[nodiscard]] bool is_usable() const { return write_ != nullptr; }

  /// Fills the interiors of `count` planes.
  void write(write_places interiors, read_places planes, std::ptrdiff_t count) const {
    write_(*this, count, interiors, planes);
  }

 private:
  [[nodiscard]] std::ptrdiff_t middle_size() const {
    return row_.interior_size() - front_.covered - back_.covered;
  }

  TENON_FAST_VECTORS static void apply(const patch& piece, std::byte* to, const std::byte* from) {
    store_vector(to + piece.to, picked_bytes(vector_at(from + piece.from), vector_at(&piece.picks)) |
                                    vector_at(&piece.constant));
  }

  template <class Move, bool ManyPatches = false>
  TENON_FAST_VECTORS TENON_FLATTEN static void write_with(const patched_rows& self, std::ptrdiff_t count,
                                                          write_places interiors, read_places planes) {
    // Local copies can stay in registers. Members would be reloaded after each store, since the compiler must
    // assume that a store of bytes may change them.
    const pad_axis plane = self.plane_;
    const patch front = self.front_.patches[0];
    const patch back = self.back_.patches[0];
    const auto more_front = self.front_.list().subspan(1);
    const auto more_back = self.back_.list().subspan(1);
    const std::ptrdiff_t size = std::max(self.middle_size(), Move::least_size);
    const std::ptrdiff_t start = std::min(self.front_.covered, self.row_.interior_size() - size);
    const std::ptrdiff_t offset = self.row_.interior_offset();

    for (std::ptrdiff_t i = 0; i < count; ++i) {
      const std::byte* from = planes[i];
      std::byte* const end = interiors[i] + plane.interior_size();
      for (std::byte* row = interiors[i]; row != end; row += plane.slice_size, from += plane.input_stride) {
        apply(front, row, from);
        if constexpr (ManyPatches) {
          for (const patch& piece : more_front) apply(piece, row, from);
        }
        Move::copy(row + offset + start, from + start, size);
        apply(back, row, from);
        if constexpr (ManyPatches) {
          for (const patch& piece : more_back) apply(piece, row, from);
        }
      }
    }
  }

  const pad_axis& row_;
  const pad_axis& plane_;
  row_end front_;
  row_end back_;
  void (*write_)(const patched_rows&, std::ptrdiff_t, write_places, read_places) = nullptr;
};

#else

inline copier copier_for(std::ptrdiff_t size) { return portable_copier(size); }
inline copier streaming_copier() { return &copy_each<vector_move<16>>; }

struct patched_rows {
  explicit patched_rows(const pad_plan& /*plan*/) {}
  [[nodiscard]] static bool is_usable() { return false; }
  static void write(write_places /*interiors*/, read_places /*planes*/, std::ptrdiff_t /*count*/) {}
};

#endif

}  // namespace tenon::detail::padding::fast
