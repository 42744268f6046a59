#pragma once

// CRC-32 by carry-less multiplication. It is compiled whatever the target flags, and may be called only where
// `has_clmul()`.

#include <tenon/base/compiler.hpp>
#include <tenon/io/zip/crc32_plain.hpp>

#ifdef TENON_X86_64

#include <wmmintrin.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace tenon::detail::crc {

inline constexpr unsigned block_bytes = 64;

/// x to the `power`, shifted left by one bit. Multiplying bit-reversed polynomials shifts the product right
/// by one.
template <std::uint32_t Polynomial>
consteval long long folding_factor(unsigned power) {
  return 2LL * shifted<Polynomial>(one, power);
}

inline __m128i lane_at(const char* bytes) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)); }

/// Moves `lane` one block ahead, and adds the bytes that lie there. The remainder stays the same.
template <std::uint32_t Polynomial = of_zip>
TENON_CLMUL inline __m128i fold(__m128i lane, const char* ahead) {
  const __m128i factors = _mm_set_epi64x(folding_factor<Polynomial>(8 * block_bytes - 32),
                                         folding_factor<Polynomial>(8 * block_bytes + 32));
  return _mm_clmulepi64_si128(lane, factors, 0x00) ^ _mm_clmulepi64_si128(lane, factors, 0x11) ^
         lane_at(ahead);
}

/// Folds all whole blocks into the last one, and leaves that and the rest to the tables.
TENON_CLMUL inline std::uint32_t advance_clmul(std::uint32_t remainder, std::string_view bytes) {
  if (bytes.size() < 2 * block_bytes) return advance_plain(remainder, bytes);
  __m128i lanes[] = {lane_at(bytes.data()) ^ _mm_cvtsi32_si128(static_cast<int>(remainder)),
                     lane_at(&bytes[16]), lane_at(&bytes[32]), lane_at(&bytes[48])};
  for (bytes.remove_prefix(block_bytes); bytes.size() >= block_bytes; bytes.remove_prefix(block_bytes)) {
    lanes[0] = fold(lanes[0], bytes.data());
    lanes[1] = fold(lanes[1], &bytes[16]);
    lanes[2] = fold(lanes[2], &bytes[32]);
    lanes[3] = fold(lanes[3], &bytes[48]);
  }
  char last[block_bytes];
  std::memcpy(last, lanes, sizeof last);
  return advance_plain(advance_plain(0, {last, sizeof last}), bytes);
}

}  // namespace tenon::detail::crc

#endif
