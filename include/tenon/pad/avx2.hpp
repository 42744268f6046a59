#pragma once

// What AVX2 does faster. It is compiled whatever the flags, and chosen at run time.

#include <tenon/base/compiler.hpp>
#include <tenon/pad/moves.hpp>
#include <tenon/pad/patches.hpp>
#include <tenon/pad/plan.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>

#ifdef TENON_AVX2

#include <tmmintrin.h>

namespace tenon::detail::padding::avx2 {

inline bool is_available() { return has_fast_vectors(); }

inline __m128i load(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }
inline void store(void* to, __m128i bytes) { _mm_storeu_si128(static_cast<__m128i*>(to), bytes); }
inline void stream(void* to, __m128i bytes) { _mm_stream_si128(static_cast<__m128i*>(to), bytes); }

/// At least a cache line, written past the cache, which spares reading each line before it is overwritten.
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
      stream(to + at, load(from + at));
      stream(to + at + 16, load(from + at + 16));
      stream(to + at + 32, load(from + at + 32));
      stream(to + at + 48, load(from + at + 48));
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
  return size <= 64 ? &copy_each<fixed_move<32, 2>> : &copy_each<vector_move<32>>;
}

inline copier streaming_copier() { return &copy_each<streaming_move>; }

/// Makes streamed stores visible to other threads.
inline void finish_streaming() { _mm_sfence(); }

/// Writes the rows of planes in one go: the front patches, the plain middle and the back patches of each.
class patched_rows {
 public:
  /// Nothing is chosen if the borders are too wide for patches, or the rows too short.
  explicit patched_rows(const pad_plan& plan)
      : row_(plan.axes[0]), plane_(plan.axes[1]), front_(plan, side::front), back_(plan, side::back) {
    if (front_.count == 0 || back_.count == 0) return;
    const std::ptrdiff_t size = middle_size();
    const bool wide = row_.interior_size() >= 32 && size > 16;
    if (front_.count > 1 || back_.count > 1) {
      write_ = wide ? &write_with<vector_move<32>, true> : &write_with<vector_move<16>, true>;
    } else if (wide) {
      // A short middle is copied without a loop, whose branches would cost as much as its stores.
      constexpr std::array by_size{&write_with<fixed_move<32, 1>>, &write_with<fixed_move<32, 2>>,
                                   &write_with<fixed_move<32, 3>>, &write_with<fixed_move<32, 4>>,
                                   &write_with<fixed_move<32, 5>>, &write_with<fixed_move<32, 6>>,
                                   &write_with<fixed_move<32, 7>>, &write_with<vector_move<32>>};
      write_ = by_size[std::min(static_cast<std::size_t>(size - 1) / 32, by_size.size() - 1)];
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
    store(to + piece.to,
          _mm_shuffle_epi8(load(from + piece.from), load(&piece.picks)) | load(&piece.constant));
  }

  template <class Move, bool ManyPatches = false>
  TENON_FAST_VECTORS TENON_FLATTEN static void write_with(const patched_rows& self, std::ptrdiff_t count,
                                                          write_places interiors, read_places planes) {
    // Copies stay in registers, whereas any store of bytes might change a member.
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

}  // namespace tenon::detail::padding::avx2

#else

namespace tenon::detail::padding::avx2 {

// Other processors take the portable paths. These spare the writer an #ifdef at each choice.
inline bool is_available() { return false; }
inline copier copier_for(std::ptrdiff_t size) { return portable_copier(size); }
inline copier streaming_copier() { return &copy_each<vector_move<16>>; }
inline void finish_streaming() {}

struct patched_rows {
  explicit patched_rows(const pad_plan& /*plan*/) {}
  [[nodiscard]] bool is_usable() const { return false; }
  void write(write_places /*interiors*/, read_places /*planes*/, std::ptrdiff_t /*count*/) const {}
};

}  // namespace tenon::detail::padding::avx2

#endif
