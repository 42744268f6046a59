#pragma once

// The five most common formats, 32 values at a time. This is compiled whatever the flags, and chosen at run
// time. It uses the compilers' vector types, because <immintrin.h> takes longer to compile than all of it.

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/blocks/fields.hpp>
#include <tenon/tensor/blocks/format.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef TENON_AVX2

namespace tenon::detail::blocks::avx2 {

using row = vector_of<std::uint8_t, 32>;
using four_words = vector_of<std::int32_t>;
using words = vector_of<std::int32_t, 32>;
using floats = vector_of<float, 32>;

TENON_FAST_VECTORS inline row row_at(bytes from) {
  row loaded;
  std::memcpy(&loaded, from, sizeof loaded);
  return loaded;
}

/// `half_at` in one instruction of F16C, which every processor with AVX2 has.
TENON_FAST_VECTORS inline float scale_at(bytes from) {
  const four_words narrow{number_at<std::uint16_t>(from)};
  return widened_halves<vector_of<float>>(reinterpret_cast<vector_of<std::int16_t>>(narrow))[0];
}

/// `mask` of each byte's bits from `shift` up. No instruction shifts bytes, so it shifts words.
TENON_FAST_VECTORS inline row bits_of(row packed, int shift, std::uint8_t mask) {
  return reinterpret_cast<row>(reinterpret_cast<words>(packed) >> shift) & mask;
}

/// Bytes `At` to `At + 3` of each half, as signed numbers.
template <int At>
TENON_FAST_VECTORS floats widened(row values) {
  constexpr int a = At;
  constexpr int b = At + 16;
  const row repeated = TENON_SHUFFLE(  //
      values, values, a, a, a, a, a + 1, a + 1, a + 1, a + 1, a + 2, a + 2, a + 2, a + 2, a + 3, a + 3, a + 3,
      a + 3, b, b, b, b, b + 1, b + 1, b + 1, b + 1, b + 2, b + 2, b + 2, b + 2, b + 3, b + 3, b + 3, b + 3);
  return TENON_CONVERT(reinterpret_cast<words>(repeated) >> 24, floats);
}

TENON_FAST_VECTORS inline void store(floats values, float* to) { std::memcpy(to, &values, sizeof values); }

/// Writes `value * scale - minimum` for 32 signed bytes. Each 16 have a scale of their own.
TENON_FAST_VECTORS TENON_ALWAYS_INLINE inline void scale_row(row values, float first_scale,
                                                             float second_scale, float minimum, float* to) {
  // Asking early for the lines to be overwritten keeps more of them on their way from memory.
  constexpr std::size_t ahead = 1024;
  prefetch_line(to + ahead);
  prefetch_line(to + ahead + 16);
  // Bytes move only within a half, so each half first gets four of every eight.
  const auto in_order = reinterpret_cast<words>(values);
  const auto dealt = reinterpret_cast<row>(TENON_SHUFFLE(in_order, in_order, 0, 2, 4, 6, 1, 3, 5, 7));
  store(widened<0>(dealt) * first_scale - minimum, to);
  store(widened<4>(dealt) * first_scale - minimum, to + 8);
  store(widened<8>(dealt) * second_scale - minimum, to + 16);
  store(widened<12>(dealt) * second_scale - minimum, to + 24);
}

TENON_FAST_VECTORS inline void q4_0(bytes block, float* to) {
  const auto packed = number_at<four_words>(block + 2);
  const words both = TENON_SHUFFLE(packed, packed >> 4, 0, 1, 2, 3, 4, 5, 6, 7);
  const float scale = scale_at(block);
  scale_row((reinterpret_cast<row>(both) & 15) - 8, scale, scale, 0, to);
}

TENON_FAST_VECTORS inline void q8_0(bytes block, float* to) {
  const float scale = scale_at(block);
  scale_row(row_at(block + 2), scale, scale, 0, to);
}

/// Q5_K is Q4_K with a row of fifth bits before the nibbles.
template <bool FifthBits>
TENON_FAST_VECTORS void q4_k_or_q5_k(bytes block, float* to) {
  const auto own = std::bit_cast<four_words>(scales_and_minimums(block + 4));
  const auto dealt = reinterpret_cast<row>(TENON_SHUFFLE(own, own, 0, 2, 0, 2, 1, 3, 1, 3));
  const floats scales = widened<0>(dealt) * scale_at(block);
  const floats minimums = widened<4>(dealt) * scale_at(block + 2);
  const bytes nibbles = block + (FifthBits ? 48 : 16);
  TENON_UNROLL(8)
  for (int j = 0; j < 8; ++j) {
    row values = bits_of(row_at(nibbles + j / 2 * 32), j % 2 * 4, 15);
    if constexpr (FifthBits) {
      values |= reinterpret_cast<row>(reinterpret_cast<words>(bits_of(row_at(block + 16), j, 1)) << 4);
    }
    scale_row(values, scales[j], scales[j], minimums[j], to + j * 32);
  }
}

TENON_FAST_VECTORS inline void q6_k(bytes block, float* to) {
  const float scale = scale_at(block + 208);
  const auto* scales = reinterpret_cast<const std::int8_t*>(block + 192);
  for (int j = 0; j < 8; ++j) {
    const row low = bits_of(row_at(block + j / 4 * 64 + j % 2 * 32), j / 2 % 2 * 4, 15);
    const row high = bits_of(row_at(block + 128 + j / 4 * 32), j % 4 * 2, 3);
    const row values = (low | reinterpret_cast<row>(reinterpret_cast<words>(high) << 4)) - 32;
    scale_row(values, scale * static_cast<float>(scales[2 * j]),
              scale * static_cast<float>(scales[2 * j + 1]), 0, to + j * 32);
  }
}

template <block_format Format, void (*Decode)(bytes, float*)>
TENON_FAST_VECTORS TENON_FLATTEN void decode_each(bytes from, std::size_t count, float* to) {
  for (std::size_t i = 0; i < count; ++i)
    Decode(from + i * block_bytes(Format), to + i * block_values(Format));
}

/// Null if the processor lacks AVX2, or `format` is none of the five.
inline run_decoder decoder_for(block_format format) {
  if (!has_fast_vectors()) return nullptr;
  switch (format) {
    case block_format::q4_0:
      return &decode_each<block_format::q4_0, q4_0>;
    case block_format::q8_0:
      return &decode_each<block_format::q8_0, q8_0>;
    case block_format::q4_k:
      return &decode_each<block_format::q4_k, q4_k_or_q5_k<false>>;
    case block_format::q5_k:
      return &decode_each<block_format::q5_k, q4_k_or_q5_k<true>>;
    case block_format::q6_k:
      return &decode_each<block_format::q6_k, q6_k>;
    default:
      return nullptr;
  }
}

}  // namespace tenon::detail::blocks::avx2

#else

namespace tenon::detail::blocks::avx2 {

inline run_decoder decoder_for(block_format /*format*/) { return nullptr; }

}  // namespace tenon::detail::blocks::avx2

#endif
