#pragma once

// CRC-32C, by tables or by the processor's instruction.

#include <tenon/base/compiler.hpp>
#include <tenon/io/zip/crc32_plain.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#if defined(TENON_X86_64)
#include <nmmintrin.h>
#elif defined(TENON_CRC32C)
#include <arm_acle.h>
#endif

namespace tenon::detail::crc {

inline constexpr std::uint32_t castagnoli = 0x82F6'3B78;

#ifdef TENON_CRC32C

TENON_CRC32C inline std::uint64_t after_word(std::uint64_t remainder, const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
#ifdef TENON_X86_64
  return _mm_crc32_u64(remainder, word);
#else
  return __crc32cd(static_cast<std::uint32_t>(remainder), word);
#endif
}

/// The instruction takes three cycles, but others can start meanwhile. So several runs of bytes go side by
/// side.
inline constexpr std::size_t run_count = 8;
inline constexpr std::size_t run_bytes = 2048;

/// `after_zeros` for one run, by a table for each four bits of the remainder.
struct run_skipper {
  std::uint32_t of[8][16]{};

  constexpr run_skipper() {
    const std::uint32_t factor = after_zeros<castagnoli>(one, run_bytes);
    for (unsigned place = 0; place < 8; ++place) {
      for (std::uint32_t bits = 0; bits < 16; ++bits)
        of[place][bits] = product<castagnoli>(bits << 4 * place, factor);
    }
  }

  std::uint32_t operator()(std::uint32_t remainder) const {
    std::uint32_t sum = 0;
    TENON_UNROLL(8)
    for (unsigned place = 0; place < 8; ++place) sum ^= of[place][remainder >> 4 * place & 15U];
    return sum;
  }
};

TENON_CRC32C inline std::uint32_t advance_by_instruction(std::uint32_t remainder, std::string_view bytes) {
  static constexpr run_skipper after_run;
  for (; bytes.size() >= run_count * run_bytes; bytes.remove_prefix(run_count * run_bytes)) {
    std::uint64_t runs[run_count]{};
    for (std::size_t at = 0; at < run_bytes; at += 8) {
      TENON_UNROLL(8)
      for (std::size_t run = 0; run < run_count; ++run)
        runs[run] = after_word(runs[run], bytes.data() + run * run_bytes + at);
    }
    TENON_UNROLL(8)
    for (const std::uint64_t run : runs) remainder = after_run(remainder) ^ static_cast<std::uint32_t>(run);
  }
  for (; bytes.size() >= 8; bytes.remove_prefix(8))
    remainder = static_cast<std::uint32_t>(after_word(remainder, bytes.data()));
  return advance_plain<castagnoli>(remainder, bytes);
}

#endif

/// To continue one, pass the CRC of the earlier bytes as `before`.
inline std::uint32_t crc32c_of(std::string_view bytes, std::uint32_t before = 0) {
#ifdef TENON_CRC32C
  if (has_crc32c()) return ~advance_by_instruction(~before, bytes);
#endif
  return ~advance_plain<castagnoli>(~before, bytes);
}

/// The form in which LevelDB and TensorFlow store a CRC.
inline std::uint32_t masked(std::uint32_t crc) { return std::rotr(crc, 15) + 0xA282'EAD8U; }

}  // namespace tenon::detail::crc
