#pragma once

// float16 to float by the processor's own instruction: F16C's, or NEON's.

#include <tenon/base/compiler.hpp>
#include <tenon/base/vectors.hpp>

#ifdef TENON_X86_64
#include <immintrin.h>
#endif

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tenon::detail {

#ifdef TENON_VECTORS

/// The first values of `halves` as floats. It makes a signalling NaN quiet.
template <class Floats>
TENON_F16C Floats widened_halves(vector_of<std::int16_t> halves) {
#ifdef TENON_NEON
  return reinterpret_cast<Floats>(vcvt_f32_f16(vget_low_f16(reinterpret_cast<float16x8_t>(halves))));
#else
  if constexpr (sizeof(Floats) == 32) {
    return _mm256_cvtph_ps(reinterpret_cast<__m128i>(halves));
  } else {
    return _mm_cvtph_ps(reinterpret_cast<__m128i>(halves));
  }
#endif
}

/// Converts as many whole groups of eight as there are, and returns the number of elements done. It returns 0
/// if it meets a NaN, because the instruction would change the bits of a signalling one. Call it only where
/// `has_fast_vectors()`.
TENON_F16C inline std::size_t widen_halves(const std::byte* from, std::byte* to, std::size_t count) {
  using halves = vector_of<std::int16_t>;
  using floats = vector_of<float, widest_vector>;
  const std::size_t bulk = count / 8 * 8;
  halves nans{};
  TENON_UNROLL(2)
  for (std::size_t i = 0; i < bulk; i += 8) {
    const auto narrow = vector_at<halves>(from + i * sizeof(std::int16_t));
    nans |= (narrow & 0x7fff) > 0x7c00;
    const auto first = widened_halves<floats>(narrow);
    std::memcpy(to + i * sizeof(float), &first, sizeof first);
    if constexpr (sizeof first < 8 * sizeof(float)) {
      const auto rest = widened_halves<floats>(TENON_SHUFFLE(narrow, narrow, 4, 5, 6, 7, 0, 1, 2, 3));
      std::memcpy(to + (i + 4) * sizeof(float), &rest, sizeof rest);
    }
  }
  return marked_bytes(reinterpret_cast<byte_vector>(nans)).any() ? 0 : bulk;
}

#else

inline std::size_t widen_halves(const std::byte*, std::byte*, std::size_t) { return 0; }

#endif

}  // namespace tenon::detail
