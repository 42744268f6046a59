#pragma once

// Steps that vector code needs on x86-64 and on ARM64, so that it can be written once.

#include <tenon/base/compiler.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(TENON_X86_64)
#include <tmmintrin.h>
#elif defined(TENON_NEON)
#include <arm_neon.h>
#endif

namespace tenon::detail {

#ifdef TENON_VECTORS

/// The bytes of a register in a function with `TENON_FAST_VECTORS`.
#ifdef TENON_AVX2
inline constexpr std::size_t widest_vector = 32;
#else
inline constexpr std::size_t widest_vector = 16;
#endif

/// Sixteen bytes from any address.
template <class Vector = byte_vector>
Vector vector_at(const void* from) {
  static_assert(sizeof(Vector) == 16);
  Vector loaded;
  std::memcpy(&loaded, from, sizeof loaded);
  return loaded;
}

template <class Vector>
void store_vector(void* to, Vector lanes) {
  static_assert(sizeof(Vector) == 16);
  std::memcpy(to, &lanes, sizeof lanes);
}

/// `from[picks[i]]` in each lane, or 0 for a negative pick. No pick may exceed 15.
TENON_FAST_VECTORS inline byte_vector picked_bytes(byte_vector from, byte_vector picks) {
#if defined(TENON_X86_64)
  return reinterpret_cast<byte_vector>(
      _mm_shuffle_epi8(reinterpret_cast<__m128i>(from), reinterpret_cast<__m128i>(picks)));
#else
  return reinterpret_cast<byte_vector>(
      vqtbl1q_s8(reinterpret_cast<int8x16_t>(from), reinterpret_cast<uint8x16_t>(picks)));
#endif
}

/// Marks the bytes from `least` to `most`, which are ASCII.
inline byte_vector within(byte_vector bytes, char least, char most) {
  // Shifting the range so that it starts at -128 lets one signed comparison test both of its ends.
  const auto moved =
      reinterpret_cast<vector_of<std::uint8_t>>(bytes) + static_cast<std::uint8_t>(128 - least);
  return reinterpret_cast<byte_vector>(moved) < static_cast<std::int8_t>(most - least - 127);
}

/// The bytes for which a comparison holds.
class marked_bytes {
 public:
  /// Each byte of `marks` is -1 or 0.
  explicit marked_bytes(byte_vector marks) : bits_(bits_of(marks)) {}

  [[nodiscard]] bool any() const { return bits_ != 0; }

  /// The lowest index, where `any()`.
  [[nodiscard]] unsigned first() const { return static_cast<unsigned>(std::countr_zero(bits_)) / bits_each; }

 private:
#ifdef TENON_X86_64
  using word = unsigned;
  static constexpr unsigned bits_each = 1;

  static word bits_of(byte_vector marks) {
    return static_cast<word>(_mm_movemask_epi8(reinterpret_cast<__m128i>(marks)));
  }
#else
  using word = std::uint64_t;
  static constexpr unsigned bits_each = 4;

  /// NEON cannot gather one bit of each byte, but it can keep the middle eight bits of each pair.
  static word bits_of(byte_vector marks) {
    using middles = vector_of<std::uint8_t, 8>;
    const auto pairs = reinterpret_cast<vector_of<std::uint16_t>>(marks);
    return reinterpret_cast<word>(TENON_CONVERT(pairs >> 4, middles));
  }
#endif

  word bits_;
};

#endif

// `stream_vector` bypasses the cache, so the processor need not first read the line that it overwrites. The
// address must be a multiple of 16. `end_streaming` must follow, so that other threads see those writes
// before any later ones.
#ifdef TENON_X86_64

inline constexpr bool can_stream = true;
inline void stream_vector(void* to, byte_vector bytes) {
  _mm_stream_si128(static_cast<__m128i*>(to), reinterpret_cast<__m128i>(bytes));
}
inline void end_streaming() { _mm_sfence(); }

#else

inline constexpr bool can_stream = false;
#ifdef TENON_VECTORS
inline void stream_vector(void* to, byte_vector bytes) { store_vector(to, bytes); }
#endif
inline void end_streaming() {}

#endif

}  // namespace tenon::detail
