#pragma once

// The AVX2 instructions that have no operator. <immintrin.h> has them too, but takes half a second to
// compile. All may be called only where `has_fast_vectors()`.

#include <tenon/base/compiler.hpp>

#include <cstdint>

#ifdef TENON_AVX2

namespace tenon::detail::avx2 {

using u8x32 = vector_of<std::uint8_t, 32>;
using u16x16 = vector_of<std::uint16_t, 32>;
using i32x4 = vector_of<std::int32_t>;
using i32x8 = vector_of<std::int32_t, 32>;
using i64x4 = vector_of<std::int64_t, 32>;
using u32x4 = vector_of<std::uint32_t>;
using u64x4 = vector_of<std::uint64_t, 32>;
using f32x4 = vector_of<float>;
using f64x4 = vector_of<double, 32>;

/// `a - b`, or 0 where that is negative.
TENON_FAST_VECTORS inline u8x32 excess(u8x32 a, u8x32 b) {
  TENON_AVX2_BINARY("vpsubusb", a, a, b);
  return a;
}

/// In each half, `from[picks[i]]`, or 0 for a pick from 128 on.
TENON_FAST_VECTORS inline u8x32 picked_in_halves(u8x32 from, u8x32 picks) {
  TENON_AVX2_BINARY("vpshufb", from, from, picks);
  return from;
}

/// Multiplies each lane by a signed weight, and adds the products in pairs.
TENON_FAST_VECTORS inline u16x16 weighted_pairs(u8x32 numbers, u8x32 weights) {
  u16x16 sums;
  TENON_AVX2_BINARY("vpmaddubsw", sums, numbers, weights);
  return sums;
}

/// The same, but the numbers are signed too.
TENON_FAST_VECTORS inline i32x8 weighted_pairs(u16x16 numbers, u16x16 weights) {
  i32x8 sums;
  TENON_AVX2_BINARY("vpmaddwd", sums, numbers, weights);
  return sums;
}

/// In each half, the four numbers of `a` and then those of `b`, clamped to 16 bits.
TENON_FAST_VECTORS inline u16x16 narrowed_in_halves(i32x8 a, i32x8 b) {
  u16x16 both;
  TENON_AVX2_BINARY("vpackusdw", both, a, b);
  return both;
}

/// `a * b`, which GCC would turn into many shifts if `b` is a constant.
TENON_FAST_VECTORS inline u16x16 low_product(u16x16 a, u16x16 b) {
  TENON_AVX2_BINARY("vpmullw", a, a, b);
  return a;
}

TENON_FAST_VECTORS inline i32x4 low_product(i32x4 a, i32x4 b) {
  TENON_AVX2_BINARY("vpmulld", a, a, b);
  return a;
}

/// The upper 16 bits of each product.
TENON_FAST_VECTORS inline u16x16 high_product(u16x16 a, u16x16 b) {
  TENON_AVX2_BINARY("vpmulhuw", a, a, b);
  return a;
}

/// The products of the lower 32 bits of each lane.
TENON_FAST_VECTORS inline u64x4 wide_product(u64x4 a, u64x4 b) {
  TENON_AVX2_BINARY("vpmuludq", a, a, b);
  return a;
}

// GCC converts a vector in two halves, though one instruction would do.

TENON_FAST_VECTORS inline f64x4 as_doubles(i32x4 numbers) {
  f64x4 wide;
  TENON_AVX2_UNARY("vcvtdq2pd", wide, numbers);
  return wide;
}

TENON_FAST_VECTORS inline f64x4 as_doubles(f32x4 numbers) {
  f64x4 wide;
  TENON_AVX2_UNARY("vcvtps2pd", wide, numbers);
  return wide;
}

TENON_FAST_VECTORS inline f32x4 as_floats(f64x4 numbers) {
  f32x4 narrow;
  TENON_AVX2_UNARY("vcvtpd2ps", narrow, numbers);
  return narrow;
}

TENON_FAST_VECTORS inline u64x4 as_words(u32x4 numbers) {
  u64x4 wide;
  TENON_AVX2_UNARY("vpmovzxdq", wide, numbers);
  return wide;
}

/// Whether any bit is set.
template <class Vector>
TENON_FAST_VECTORS bool any(Vector bits) {
  const auto lanes = reinterpret_cast<vector_of<long long, sizeof bits>>(bits);
  if constexpr (sizeof bits == 32) {
    return !TENON_AVX2_ALL_ZERO(256, lanes);
  } else {
    return !TENON_AVX2_ALL_ZERO(128, lanes);
  }
}

}  // namespace tenon::detail::avx2

#endif
