#pragma once

// float16 to float in one instruction. This is compiled whatever the flags, and chosen at run time. It uses
// the compilers' vector types, because <immintrin.h> is slow to compile.

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tenon::detail {

#ifdef __x86_64__

/// Every processor with AVX2 has F16C, which Clang 14 cannot ask for.
inline bool has_f16c() { return __builtin_cpu_supports("avx2"); }

/// Converts the first elements, and returns their number. That is none if there is a NaN among them, because
/// the instruction would change the bits of a signalling one.
[[gnu::target("avx2,f16c")]] inline std::size_t widen_by_f16c(const std::byte* from, std::byte* to,
                                                              std::size_t count) {
  using halves [[gnu::vector_size(16)]] = short;
  using floats [[gnu::vector_size(32)]] = float;
  using two_words [[gnu::vector_size(16)]] = std::uint64_t;
  const std::size_t bulk = count / 8 * 8;
  halves nans{};
#pragma GCC unroll 2
  for (std::size_t i = 0; i < bulk; i += 8) {
    halves narrow;
    std::memcpy(&narrow, from + i * sizeof(short), sizeof narrow);
    nans |= (narrow & 0x7fff) > 0x7c00;
    floats wide;
    asm("vcvtph2ps {%1, %0|%0, %1}" : "=x"(wide) : "x"(narrow));  // The compilers share no builtin for it.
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
