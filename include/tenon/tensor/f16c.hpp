#pragma once

// float16 to float in one instruction. This is compiled whatever the flags, and chosen at run time. It uses
// the compilers' vector types, because <immintrin.h> is slow to compile.

#include <tenon/base/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tenon::detail {

#ifdef TENON_AVX2

inline bool has_f16c() { return has_fast_vectors(); }

/// Converts the first elements, and returns their number. That is none if there is a NaN among them, because
/// the instruction would change the bits of a signalling one.
TENON_FAST_VECTORS inline std::size_t widen_by_f16c(const std::byte* from, std::byte* to, std::size_t count) {
  using halves = vector_of<short>;
  using floats = vector_of<float, 32>;
  using two_words = vector_of<std::uint64_t>;
  const std::size_t bulk = count / 8 * 8;
  halves nans{};
  TENON_UNROLL(2)
  for (std::size_t i = 0; i < bulk; i += 8) {
    halves narrow;
    std::memcpy(&narrow, from + i * sizeof(short), sizeof narrow);
    nans |= (narrow & 0x7fff) > 0x7c00;
    const auto wide = widened_halves<floats>(narrow);
    std::memcpy(to + i * sizeof(float), &wide, sizeof wide);
  }
  const auto found = reinterpret_cast<two_words>(nans);
  return (found[0] | found[1]) == 0 ? bulk : 0;
}

#else

inline bool has_f16c() { return false; }
inline std::size_t widen_by_f16c(const std::byte*, std::byte*, std::size_t) { return 0; }

#endif

}  // namespace tenon::detail
