#pragma once

// A row is as many of a block's bytes as a register holds: 32 with AVX2, and otherwise 16. All that depends
// on that number is here. It uses the compilers' vector types, so that the same code serves x86 and ARM.

#include <tenon/base/compiler.hpp>
#include <tenon/base/vectors.hpp>
#include <tenon/tensor/blocks/fields.hpp>
#include <tenon/tensor/copy/widen_halves.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef TENON_VECTORS

namespace tenon::detail::blocks::fast {

inline constexpr int row_size = widest_vector;

using row = vector_of<std::uint8_t, widest_vector>;
using words = vector_of<std::int32_t, widest_vector>;
using floats = vector_of<float, widest_vector>;
using four_words = vector_of<std::int32_t>;

TENON_FAST_VECTORS inline row row_at(bytes from) {
  row loaded;
  std::memcpy(&loaded, from, sizeof loaded);
  return loaded;
}

TENON_FAST_VECTORS inline void store(floats values, float* to) { std::memcpy(to, &values, sizeof values); }

/// `half_at` in one instruction.
TENON_FAST_VECTORS inline float scale_at(bytes from) {
  const four_words narrow{number_at<std::uint16_t>(from)};
  return widened_halves<vector_of<float>>(reinterpret_cast<vector_of<std::int16_t>>(narrow))[0];
}

/// `mask` of each byte's bits from `shift` up. x86 cannot shift bytes, so it shifts words.
TENON_FAST_VECTORS inline row bits_of(row packed, int shift, std::uint8_t mask) {
  return reinterpret_cast<row>(reinterpret_cast<words>(packed) >> shift) & mask;
}

/// Two rows of numbers below 16, as the low and the high nibbles of one.
TENON_FAST_VECTORS inline row joined(row low, row high) {
  return low | reinterpret_cast<row>(reinterpret_cast<words>(high) << 4);
}

#ifdef TENON_AVX2

/// AVX2 shuffles bytes only within each half of a register. So this first gives each half four of every eight
/// bytes.
TENON_FAST_VECTORS inline row dealt(row values) {
  const auto in_order = reinterpret_cast<words>(values);
  return reinterpret_cast<row>(TENON_SHUFFLE(in_order, in_order, 0, 2, 4, 6, 1, 3, 5, 7));
}

/// Widens a quarter of the result of `dealt` to signed numbers.
template <int Quarter>
TENON_FAST_VECTORS floats widened(row values) {
  constexpr int a = 4 * Quarter;
  constexpr int b = a + 16;
  const row repeated = TENON_SHUFFLE(  //
      values, values, a, a, a, a, a + 1, a + 1, a + 1, a + 1, a + 2, a + 2, a + 2, a + 2, a + 3, a + 3, a + 3,
      a + 3, b, b, b, b, b + 1, b + 1, b + 1, b + 1, b + 2, b + 2, b + 2, b + 2, b + 3, b + 3, b + 3, b + 3);
  return TENON_CONVERT(reinterpret_cast<words>(repeated) >> 24, floats);
}

/// Sixteen bytes hold 32 values: their low nibbles, then their high ones. This is the row from `first` on.
TENON_FAST_VECTORS inline row nibbles_at(bytes from, int /*first*/) {
  const auto packed = number_at<four_words>(from);
  return reinterpret_cast<row>(TENON_SHUFFLE(packed, packed >> 4, 0, 1, 2, 3, 4, 5, 6, 7)) & 15;
}

/// What each 32 values of a Q4_K or Q5_K block are multiplied by, and what is then subtracted.
struct group_factors {
  floats scales;
  floats minimums;
};

TENON_FAST_VECTORS inline group_factors factors_of(bytes block) {
  const auto own = std::bit_cast<four_words>(scales_and_minimums(block + 4));
  const auto both = reinterpret_cast<row>(TENON_SHUFFLE(own, own, 0, 2, 0, 2, 1, 3, 1, 3));
  return {widened<0>(both) * scale_at(block), widened<1>(both) * scale_at(block + 2)};
}

#else  // The same for 16 bytes.

inline row dealt(row values) { return values; }

template <int Quarter>
TENON_FAST_VECTORS floats widened(row values) {
  constexpr int a = 4 * Quarter;
  const row repeated = TENON_SHUFFLE(  //
      values, values, a, a, a, a, a + 1, a + 1, a + 1, a + 1, a + 2, a + 2, a + 2, a + 2, a + 3, a + 3, a + 3,
      a + 3);
  return TENON_CONVERT(reinterpret_cast<words>(repeated) >> 24, floats);
}

TENON_FAST_VECTORS inline row nibbles_at(bytes from, int first) {
  return bits_of(row_at(from), first == 0 ? 0 : 4, 15);
}

struct group_factors {
  float scales[8];
  float minimums[8];
};

TENON_FAST_VECTORS inline group_factors factors_of(bytes block) {
  const auto own = std::bit_cast<row>(scales_and_minimums(block + 4));
  const float scale = scale_at(block);
  const float minimum = scale_at(block + 2);
  group_factors factors;
  store(widened<0>(own) * scale, factors.scales);
  store(widened<1>(own) * scale, factors.scales + 4);
  store(widened<2>(own) * minimum, factors.minimums);
  store(widened<3>(own) * minimum, factors.minimums + 4);
  return factors;
}

#endif

/// Writes `value * scale - minimum` for a row of signed bytes. Each half has a scale of its own.
TENON_FAST_VECTORS TENON_ALWAYS_INLINE inline void scale_row(row values, float first_scale,
                                                             float second_scale, float minimum, float* to) {
  // Prefetching the output lets the processor fetch several of its cache lines at once.
  constexpr std::size_t ahead = 1024;
  prefetch_line(to + ahead);
  if constexpr (row_size > 16) prefetch_line(to + ahead + 16);
  constexpr int quarter = row_size / 4;
  const row ready = dealt(values);
  store(widened<0>(ready) * first_scale - minimum, to);
  store(widened<1>(ready) * first_scale - minimum, to + quarter);
  store(widened<2>(ready) * second_scale - minimum, to + 2 * quarter);
  store(widened<3>(ready) * second_scale - minimum, to + 3 * quarter);
}

}  // namespace tenon::detail::blocks::fast

#endif
