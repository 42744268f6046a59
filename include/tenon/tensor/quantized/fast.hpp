#pragma once

// The decoder's loops for AVX2, eight values at a time. Each does the start of its work, and returns how many
// values that was. The plain code defines them, and does the rest. They may be called only where
// `has_fast_vectors()`.

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/quantized/description.hpp>

#ifdef TENON_AVX2
#include <immintrin.h>
#endif

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tenon::detail {

/// How to find eight narrow numbers among their bytes, and what they stand for.
struct unpacking {
  std::array<std::uint8_t, 32> picks{};  ///< For each number, its two bytes and two others.
  std::array<std::uint32_t, 8> shifts{};
  const float* values = nullptr;  ///< For each code.
  bool is_looked_up = false;      ///< Whether `values` come from a table in the file.
};

/// The terms of the formula, for each group.
struct term_lists {
  const float* scales;
  const float* zeros;
  const float* offsets;
};

namespace fast_decoding {

#ifdef TENON_AVX2

inline constexpr bool exists = true;

using floats = vector_of<float, 32>;
using words = vector_of<std::uint32_t, 32>;
using signed_words = vector_of<std::int32_t, 32>;

template <class Vector = floats>
TENON_FAST_VECTORS Vector load(const void* from) {
  Vector loaded;
  std::memcpy(&loaded, from, sizeof loaded);
  return loaded;
}

TENON_FAST_VECTORS inline void store(floats values, float* to) { std::memcpy(to, &values, sizeof values); }

/// Prefetching the output lets the processor fetch several of its cache lines at once.
TENON_FAST_VECTORS inline void store_result(floats values, float* to) {
  constexpr std::size_t ahead = 1024;
  prefetch_line(to + ahead);
  store(values, to);
}

// These three turn codes into floats. The bits above a code may have any value.

struct integer_levels {
  std::uint32_t add;
  std::uint32_t mask;
  float least;

  TENON_FAST_VECTORS floats operator()(words codes) const {
    return TENON_CONVERT(reinterpret_cast<signed_words>((codes + add) & mask), floats) + least;
  }
};

struct sixteen_levels {
  std::array<float, 16> values;

  TENON_FAST_VECTORS floats operator()(words codes) const {
    const auto indices = reinterpret_cast<__m256i>(codes);
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(load(values.data()), indices),
                            _mm256_permutevar8x32_ps(load(values.data() + 8), indices),
                            reinterpret_cast<floats>(codes << 28U));
  }
};

struct any_levels {
  const float* values;
  std::uint32_t mask;

  TENON_FAST_VECTORS floats operator()(words codes) const {
    return _mm256_i32gather_ps(values, reinterpret_cast<__m256i>(codes & mask), sizeof(float));
  }
};

template <class Levels>
TENON_FAST_VECTORS void unpack_stream(const std::byte* from, unsigned bits, const unpacking& how,
                                      Levels levels, std::size_t count, float* TENON_RESTRICT to) {
  const auto picks = load<__m256i>(how.picks.data());
  const auto shifts = load<words>(how.shifts.data());
  TENON_UNROLL(2)
  for (std::size_t i = 0; i < count; i += 8, from += bits) {
    std::int64_t packed = 0;
    std::memcpy(&packed, from, sizeof packed);
    const auto spread = reinterpret_cast<words>(_mm256_shuffle_epi8(_mm256_set1_epi64x(packed), picks));
    store(levels(spread >> shifts), to + i);
  }
}

/// `below` is the next row of words, or null if the numbers do not reach into it.
TENON_FAST_VECTORS inline void unpack_columns(const std::byte* from, const std::byte* below, unsigned shift,
                                              integer_levels levels, std::size_t count,
                                              float* TENON_RESTRICT to) {
  for (std::size_t i = 0; i < count; i += 8) {
    words codes = load<words>(from + 4 * i) >> shift;
    if (below != nullptr) codes |= load<words>(below + 4 * i) << (32 - shift);
    store(levels(codes), to + i);
  }
}

/// Moved down by one bit, a float8_e4m3 is a float16 that is 256 times too small.
TENON_FAST_VECTORS inline std::size_t widen_e4m3(const std::byte* from, std::size_t count,
                                                 float* TENON_RESTRICT to) {
  using halves = vector_of<std::int16_t, 32>;
  const std::size_t bulk = count / 16 * 16;
  for (std::size_t i = 0; i < bulk; i += 16) {
    const auto codes = reinterpret_cast<halves>(_mm256_cvtepi8_epi16(load<__m128i>(from + i)));
    const halves is_nan = (codes & 0x7f) == 0x7f;
    const auto moved = reinterpret_cast<__m256i>(((codes * 128) & ~0x4000) ^ (is_nan & 0x4180));
    store(_mm256_cvtph_ps(_mm256_castsi256_si128(moved)) * 256.0F, to + i);
    store(_mm256_cvtph_ps(_mm256_extracti128_si256(moved, 1)) * 256.0F, to + i + 8);
  }
  return bulk;
}

/// Reads numbers of up to 8 bits. `first` is a multiple of 8.
TENON_FAST_VECTORS inline std::size_t unpack(const quantized_part& part, const unpacking& how, part_row row,
                                             std::size_t first, std::size_t count, float* to) {
  const std::uint64_t step = part.axes.back().step;
  const std::uint32_t mask = (1U << part.bits) - 1;
  const std::uint32_t sign = part.type == dtype::int8 ? (mask + 1) / 2 : 0;
  const integer_levels integers{part.increment + sign, mask, -static_cast<float>(sign)};
  const bool counts = is_numeric(part.type) && !how.is_looked_up;
  if (part.order == packing::down_columns) {
    if (!counts) return 0;
    const std::byte* const from = part.byte_at(row.bit / 32 * 32 + first * step);
    const std::byte* const below = row.split == 0 ? nullptr : from + part.axes[0].step / 8;
    unpack_columns(from, below, static_cast<unsigned>(row.bit % 32), integers, count / 8 * 8, to);
    return count / 8 * 8;
  }
  if (step != part.bits || row.bit % 8 != 0) return 0;
  const std::byte* const from = part.byte_at(row.bit + first * step);
  if (part.type == dtype::float8_e4m3 && !how.is_looked_up) return widen_e4m3(from, count, to);

  // Each step loads eight bytes, which must all belong to the part.
  const auto left = static_cast<std::size_t>(part.bytes.data() + part.bytes.size() - from);
  std::size_t bulk = count / 8 * 8;
  while (bulk != 0 && (bulk / 8 - 1) * part.bits + 8 > left) bulk -= 8;
  if (counts) {
    unpack_stream(from, part.bits, how, integers, bulk, to);
  } else if (part.bits == 4) {
    sixteen_levels levels{};
    std::copy_n(how.values, 16, levels.values.begin());
    unpack_stream(from, part.bits, how, levels, bulk, to);
  } else {
    unpack_stream(from, part.bits, how, any_levels{how.values, mask}, bulk, to);
  }
  return bulk;
}

/// Applies the terms to `groups` whole groups of `size` values, which is a multiple of 8.
TENON_FAST_VECTORS inline void scale_groups(term_lists terms, std::size_t groups, std::size_t size,
                                            float* values) {
  for (std::size_t group = 0; group < groups; ++group) {
    const float scale = terms.scales[group];
    const float zero = terms.zeros[group];
    const float offset = terms.offsets[group];
    for (const float* const end = values + size; values != end; values += 8)
      store_result(scale * (load(values) - zero) + offset, values);
  }
}

/// For values that each have a scale and a zero of their own. There is one offset.
TENON_FAST_VECTORS inline std::size_t scale_each(term_lists terms, std::size_t count, float* values) {
  const std::size_t bulk = count / 8 * 8;
  const float offset = terms.offsets[0];
  TENON_UNROLL(2)
  for (std::size_t i = 0; i < bulk; i += 8)
    store_result(load(terms.scales + i) * (load(values + i) - load(terms.zeros + i)) + offset, values + i);
  return bulk;
}

/// Many processors take longer over their own instruction for this.
TENON_FAST_VECTORS inline floats picked(const float* from, const std::int32_t* indices) {
  floats lanes = _mm256_broadcast_ss(from + indices[0]);
  lanes = _mm256_blend_ps(lanes, _mm256_broadcast_ss(from + indices[1]), 0x02);
  lanes = _mm256_blend_ps(lanes, _mm256_broadcast_ss(from + indices[2]), 0x04);
  lanes = _mm256_blend_ps(lanes, _mm256_broadcast_ss(from + indices[3]), 0x08);
  lanes = _mm256_blend_ps(lanes, _mm256_broadcast_ss(from + indices[4]), 0x10);
  lanes = _mm256_blend_ps(lanes, _mm256_broadcast_ss(from + indices[5]), 0x20);
  lanes = _mm256_blend_ps(lanes, _mm256_broadcast_ss(from + indices[6]), 0x40);
  return _mm256_blend_ps(lanes, _mm256_broadcast_ss(from + indices[7]), 0x80);
}

/// For values whose `groups` choose their scales. There is one offset, and one zero unless `zeros_vary`.
TENON_FAST_VECTORS inline std::size_t scale_indexed(term_lists terms, bool zeros_vary,
                                                    const std::int32_t* groups, std::size_t count,
                                                    float* values) {
  const std::size_t bulk = count / 8 * 8;
  const floats first_zero = _mm256_set1_ps(terms.zeros[0]);
  const float offset = terms.offsets[0];
  for (std::size_t i = 0; i < bulk; i += 8) {
    const floats zeros = zeros_vary ? picked(terms.zeros, groups + i) : first_zero;
    store_result(picked(terms.scales, groups + i) * (load(values + i) - zeros) + offset, values + i);
  }
  return bulk;
}

/// Gives `scale * factor + offset`, or `scale / factor + offset`.
TENON_FAST_VECTORS inline std::size_t rescale(float factor, bool divides, float offset, std::size_t count,
                                              float* scales) {
  const std::size_t bulk = count / 8 * 8;
  for (std::size_t i = 0; i < bulk; i += 8)
    store((divides ? load(scales + i) / factor : load(scales + i) * factor) + offset, scales + i);
  return bulk;
}

/// Turns eight columns into eight rows. It rounds `rows` up to a multiple of 8. Pitches count floats.
TENON_FAST_VECTORS inline void transpose_strip(const float* from, std::size_t from_pitch, std::size_t rows,
                                               float* to, std::size_t to_pitch) {
  for (std::size_t row = 0; row < rows; row += 8, from += 8 * from_pitch) {
    TENON_UNROLL(2)
    for (std::size_t column = 0; column < 8; column += 4) {
      // Each half of a register has a square of four by four.
      floats lines[4];
      TENON_UNROLL(4)
      for (std::size_t i = 0; i < 4; ++i)
        lines[i] = _mm256_loadu2_m128(from + (i + 4) * from_pitch + column, from + i * from_pitch + column);
      const floats low_01 = _mm256_unpacklo_ps(lines[0], lines[1]);
      const floats low_23 = _mm256_unpacklo_ps(lines[2], lines[3]);
      const floats high_01 = _mm256_unpackhi_ps(lines[0], lines[1]);
      const floats high_23 = _mm256_unpackhi_ps(lines[2], lines[3]);
      float* const first = to + column * to_pitch + row;
      store(_mm256_shuffle_ps(low_01, low_23, 0x44), first);
      store(_mm256_shuffle_ps(low_01, low_23, 0xee), first + to_pitch);
      store(_mm256_shuffle_ps(high_01, high_23, 0x44), first + 2 * to_pitch);
      store(_mm256_shuffle_ps(high_01, high_23, 0xee), first + 3 * to_pitch);
    }
  }
}

/// Copies whole cache lines past the cache. `end_streaming` must follow.
TENON_FAST_VECTORS inline void stream_lines(const std::byte* from, std::size_t size, std::byte* to) {
  TENON_UNROLL(2)
  for (std::size_t i = 0; i < size; i += 32)
    _mm256_stream_si256(reinterpret_cast<__m256i*>(to + i), load<__m256i>(from + i));
}

#else

inline constexpr bool exists = false;

inline void transpose_strip(const float*, std::size_t, std::size_t, float*, std::size_t) {}
inline void stream_lines(const std::byte*, std::size_t, std::byte*) {}
inline std::size_t unpack(const quantized_part&, const unpacking&, part_row, std::size_t, std::size_t,
                          float*) {
  return 0;
}
inline void scale_groups(term_lists, std::size_t, std::size_t, float*) {}
inline std::size_t scale_each(term_lists, std::size_t, float*) { return 0; }
inline std::size_t scale_indexed(term_lists, bool, const std::int32_t*, std::size_t, float*) { return 0; }
inline std::size_t rescale(float, bool, float, std::size_t, float*) { return 0; }

#endif

inline bool is_available() { return exists && has_fast_vectors(); }

}  // namespace fast_decoding
}  // namespace tenon::detail
