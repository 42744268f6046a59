#pragma once

// A change of memory order passes through a tile: its rows are read from the source, and its columns are
// written to the target.

#include <tenon/base/compiler.hpp>
#include <tenon/base/vectors.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace tenon::detail {

inline constexpr std::size_t cache_line = 64;

/// A tile fits the first-level cache. Its columns are long enough to be worth the cost of each page that they
/// touch.
struct tile {
  static constexpr std::size_t most_rows = 64;
  static constexpr std::size_t row_bytes = 512;

  /// Rows a power of two apart would evict each other from the cache, so each has a spare line.
  alignas(cache_line) std::byte rows[most_rows][row_bytes + cache_line];
};

/// Where a tile's columns go.
struct tile_place {
  std::byte* first;
  std::size_t pitch;  ///< In bytes, from one column to the next.
  /// Whether to bypass the cache, so that the overwritten lines need not be read first. `first` and
  /// `pitch` are then multiples of 16, and `end_streaming` must follow.
  bool streams;
};

/// The rows or columns from `begin` up to `end`.
struct tile_range {
  std::size_t begin;
  std::size_t end;
};

template <std::size_t Size>
void write_singly(const tile& from, tile_range rows, tile_range columns, const tile_place& to) {
  for (std::size_t j = columns.begin; j < columns.end; ++j) {
    std::byte* const column = to.first + j * to.pitch;
    for (std::size_t i = rows.begin; i < rows.end; ++i)
      std::memcpy(column + i * Size, from.rows[i] + j * Size, Size);
  }
}

template <std::size_t Size>
void write_by_elements(const tile& from, std::size_t height, std::size_t width, tile_place to) {
  write_singly<Size>(from, {0, height}, {0, width}, to);
}

#ifdef TENON_VECTORS

/// The elements of `Size` bytes in one half of `a` and of `b`, interleaved. `Half` is 0 or 1.
template <std::size_t Size, int Half, class Line>
Line interleaved(Line a, Line b) {
  constexpr int i = Half * 8 / static_cast<int>(Size);
  if constexpr (Size == 2) {
    return TENON_SHUFFLE(a, b, i, i + 8, i + 1, i + 9, i + 2, i + 10, i + 3, i + 11);
  } else {
    return TENON_SHUFFLE(a, b, i, i + 4, i + 1, i + 5);
  }
}

/// Transposes and writes the square that starts at `row` and `column`. Each side has as many elements as a
/// vector.
template <std::size_t Size>
TENON_ALWAYS_INLINE inline void write_square(const tile& from, std::size_t row, std::size_t column,
                                             tile_place to) {
  constexpr std::size_t side = 16 / Size;
  using line = vector_of<std::conditional_t<Size == 2, std::int16_t, std::int32_t>>;
  line lines[side];
  TENON_UNROLL(8)
  for (std::size_t i = 0; i < side; ++i) lines[i] = vector_at<line>(from.rows[row + i] + column * Size);
  // Interleaving the two halves, once for each bit of an index, swaps the rows with the columns.
  TENON_UNROLL(3)
  for (std::size_t round = 1; round < side; round *= 2) {
    line mixed[side];
    TENON_UNROLL(4)
    for (std::size_t i = 0; i < side / 2; ++i) {
      mixed[2 * i] = interleaved<Size, 0>(lines[i], lines[i + side / 2]);
      mixed[2 * i + 1] = interleaved<Size, 1>(lines[i], lines[i + side / 2]);
    }
    TENON_UNROLL(8)
    for (std::size_t i = 0; i < side; ++i) lines[i] = mixed[i];
  }
  TENON_UNROLL(8)
  for (std::size_t j = 0; j < side; ++j) {
    std::byte* const place = to.first + (column + j) * to.pitch + row * Size;
    if (to.streams) {
      stream_vector(place, reinterpret_cast<byte_vector>(lines[j]));
    } else {
      store_vector(place, lines[j]);
    }
  }
}

template <std::size_t Size>
void write_by_squares(const tile& from, std::size_t height, std::size_t width, tile_place to) {
  constexpr std::size_t side = 16 / Size;
  constexpr std::size_t ahead = 16;
  const std::size_t rows = height / side * side;
  const std::size_t columns = width / side * side;
  std::size_t fetched = 0;  // The columns whose target has been prefetched.
  for (std::size_t j = 0; j < columns; j += side) {
    for (; !to.streams && fetched < std::min(j + ahead, width); ++fetched) {
      const std::byte* const column = to.first + fetched * to.pitch;
      for (std::size_t byte = 0; byte < height * Size; byte += cache_line) prefetch_to_write(column + byte);
      prefetch_to_write(column + height * Size - 1);
    }
    for (std::size_t i = 0; i < rows; i += side) write_square<Size>(from, i, j, to);
  }
  write_singly<Size>(from, {rows, height}, {0, columns}, to);
  write_singly<Size>(from, {0, height}, {columns, width}, to);
}

#else

template <std::size_t Size>
void write_by_squares(const tile& from, std::size_t height, std::size_t width, tile_place to) {
  write_by_elements<Size>(from, height, width, to);
}

#endif

/// Writes `height` rows and `width` columns of a tile.
using column_writer = void (*)(const tile& from, std::size_t height, std::size_t width, tile_place to);

inline column_writer column_writer_for(std::size_t element_bytes) {
  switch (element_bytes) {
    case 1:
      return &write_by_elements<1>;
    case 2:
      return &write_by_squares<2>;
    case 4:
      return &write_by_squares<4>;
    case 8:
      return &write_by_elements<8>;
    default:
      return &write_by_elements<16>;
  }
}

}  // namespace tenon::detail
