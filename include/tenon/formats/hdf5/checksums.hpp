#pragma once

// The three checksums that an HDF5 file may hold.

#include <tenon/io/zip/records.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tenon::detail::h5 {

/// Bob Jenkins's lookup3 hash, which ends each of the newer structures.
inline std::uint32_t lookup3(std::string_view bytes) {
  std::array<std::uint32_t, 3> state{};
  state.fill(0xDEAD'BEEFU + static_cast<std::uint32_t>(bytes.size()));
  if (bytes.empty()) return state[2];
  for (;; bytes.remove_prefix(12)) {
    for (std::size_t i = 0; i < 3 && 4 * i < bytes.size(); ++i)
      state[i] += static_cast<std::uint32_t>(
          little_endian_at(bytes, 4 * i, std::min<std::size_t>(4, bytes.size() - 4 * i)));
    if (bytes.size() <= 12) break;
    std::size_t step = 0;
    for (const int turn : {4, 6, 8, 16, 19, 4}) {
      std::uint32_t& other = state[(step + 2) % 3];
      state[step % 3] = (state[step % 3] - other) ^ std::rotl(other, turn);
      other += state[++step % 3];
    }
  }
  std::size_t step = 2;
  for (const int turn : {14, 11, 25, 16, 4, 14, 24}) {
    const std::uint32_t other = state[(step + 2) % 3];
    state[step % 3] = (state[step % 3] ^ other) - std::rotl(other, turn);
    ++step;
  }
  return state[2];
}

/// Adler's and Fletcher's checksums both keep the sum of the words, and the sum of that sum after each word.
/// The words are big-endian, of `Width` bytes.
template <std::size_t Width, std::uint64_t Modulus>
class running_sums {
 public:
  running_sums(std::string_view bytes, std::uint64_t start) : first_(start) {
    for (; bytes.size() >= block_bytes; bytes.remove_prefix(block_bytes)) add_block(bytes.data());
    for (; bytes.size() >= Width; bytes.remove_prefix(Width)) add(word_at(bytes.data()));
    if (!bytes.empty()) add(std::uint64_t{static_cast<unsigned char>(bytes[0])} << 8U);
  }

  /// `stored` has the second sum in its upper half.
  [[nodiscard]] bool are(std::uint64_t stored) const {
    return (stored & 0xFFFFU) % Modulus == first_ % Modulus && (stored >> 16U) % Modulus == second_ % Modulus;
  }

 private:
  static constexpr std::size_t lanes = 16;
  static constexpr std::size_t rows = 128;  // So few that no lane overflows.
  static constexpr std::size_t block_bytes = lanes * rows * Width;

  static std::uint32_t word_at(const char* bytes) {
    const std::uint32_t last = static_cast<unsigned char>(bytes[Width - 1]);
    return Width == 1 ? last : std::uint32_t{static_cast<unsigned char>(bytes[0])} << 8U | last;
  }

  void add(std::uint64_t word) {
    first_ += word;
    second_ += first_;
  }

  /// As `add` for each word, in lanes that the compiler turns into vector code.
  void add_block(const char* bytes) {
    std::uint32_t firsts[lanes]{};
    std::uint32_t seconds[lanes]{};
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        firsts[lane] += word_at(bytes + (row * lanes + lane) * Width);
        seconds[lane] += firsts[lane];
      }
    }
    second_ += first_ * lanes * rows;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      first_ += firsts[lane];
      second_ += lanes * std::uint64_t{seconds[lane]} - lane * std::uint64_t{firsts[lane]};
    }
    first_ %= Modulus;
    second_ %= Modulus;
  }

  std::uint64_t first_;
  std::uint64_t second_ = 0;
};

inline bool has_adler32(std::string_view bytes, std::uint64_t stored) {
  return running_sums<1, 65521>(bytes, 1).are(stored);
}

inline bool has_fletcher32(std::string_view bytes, std::uint64_t stored) {
  return running_sums<2, 65535>(bytes, 0).are(stored);
}

}  // namespace tenon::detail::h5
