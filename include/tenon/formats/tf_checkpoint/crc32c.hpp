#pragma once

// CRC-32C, by tables or by the processor's instruction.

#include <tenon/base/compiler.hpp>
#include <tenon/io/zip/crc32_clmul.hpp>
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
inline constexpr std::size_t run_count = 4;
/// Eight groups of runs fill nearly all of a piece that the reader takes.
inline constexpr std::size_t run_bytes = 5440;
inline constexpr std::size_t step_bytes = 32;

#ifdef TENON_X86_64

/// Carry-less multiplication has a unit of its own, so it takes two more runs in the same time.
class folded_runs {
 public:
  static constexpr std::size_t count = block_bytes / step_bytes;

  TENON_CRC32C void take(const char* bytes) {
    TENON_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) lanes_[i] = fold<castagnoli>(lanes_[i], bytes + 16 * i);
  }

  [[nodiscard]] TENON_CRC32C std::uint32_t remainder() const {
    const __m128i last[] = {lanes_[0], lanes_[1], lanes_[2], lanes_[3]};
    std::uint64_t sum = 0;
    for (std::size_t at = 0; at < block_bytes; at += 8)
      sum = after_word(sum, reinterpret_cast<const char*>(last) + at);
    return static_cast<std::uint32_t>(sum);
  }

 private:
  __m128i lanes_[4]{};
};

#else

struct folded_runs {
  static constexpr std::size_t count = 0;

  static void take(const char* /*bytes*/) {}
  static std::uint32_t remainder() { return 0; }
};

#endif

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
  constexpr std::size_t group_bytes = (folded_runs::count + run_count) * run_bytes;
  for (; bytes.size() >= group_bytes; bytes.remove_prefix(group_bytes)) {
    folded_runs first;
    std::uint64_t runs[run_count]{};
    const char* const others = bytes.data() + folded_runs::count * run_bytes;
    for (std::size_t at = 0; at < run_bytes; at += step_bytes) {
      first.take(bytes.data() + folded_runs::count * at);
      TENON_UNROLL(16)
      for (std::size_t i = 0; i < run_count * step_bytes / 8; ++i) {
        const std::size_t run = i % run_count;
        runs[run] = after_word(runs[run], others + run * run_bytes + at + i / run_count * 8);
      }
    }
    for (std::size_t left = folded_runs::count; left > 0; --left) remainder = after_run(remainder);
    remainder ^= first.remainder();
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
