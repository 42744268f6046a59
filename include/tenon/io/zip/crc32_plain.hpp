#pragma once

// CRC-32 by tables, eight bytes at a time. A remainder is a polynomial whose top bit stands for x^0.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tenon::detail::crc {

inline constexpr std::uint32_t of_zip = 0xEDB8'8320;

/// `remainder` times x to the `power`.
template <std::uint32_t Polynomial = of_zip>
constexpr std::uint32_t shifted(std::uint32_t remainder, unsigned power) {
  for (; power > 0; --power) remainder = (remainder >> 1U) ^ ((remainder & 1U) * Polynomial);
  return remainder;
}

inline constexpr std::uint32_t one = 0x8000'0000U;

template <std::uint32_t Polynomial = of_zip>
constexpr std::uint32_t product(std::uint32_t left, std::uint32_t right) {
  std::uint32_t sum = 0;
  for (; left != 0; left <<= 1U, right = shifted<Polynomial>(right, 1)) {
    if ((left & one) != 0) sum ^= right;
  }
  return sum;
}

/// `remainder`, after `count` zero bytes. Each multiplies it by x^8, and squaring reaches the power in a few
/// steps.
template <std::uint32_t Polynomial = of_zip>
constexpr std::uint32_t after_zeros(std::uint32_t remainder, std::size_t count) {
  for (std::uint32_t factor = shifted<Polynomial>(one, 8); count != 0; count /= 2) {
    if (count % 2 != 0) remainder = product<Polynomial>(remainder, factor);
    factor = product<Polynomial>(factor, factor);
  }
  return remainder;
}

/// `of[n][byte]` is the remainder of `byte` with `n` zero bytes after it.
template <std::uint32_t Polynomial>
struct byte_remainders {
  std::uint32_t of[8][256]{};

  constexpr byte_remainders() {
    for (std::uint32_t byte = 0; byte < 256; ++byte) of[0][byte] = shifted<Polynomial>(byte, 8);
    for (std::size_t n = 1; n < 8; ++n) {
      for (std::size_t byte = 0; byte < 256; ++byte)
        of[n][byte] = (of[n - 1][byte] >> 8U) ^ of[0][of[n - 1][byte] & 0xFFU];
    }
  }
};

template <std::uint32_t Polynomial>
inline constexpr byte_remainders<Polynomial> table_of;

template <std::uint32_t Polynomial = of_zip>
std::uint32_t advance_plain(std::uint32_t remainder, std::string_view bytes) {
  const byte_remainders<Polynomial>& table = table_of<Polynomial>;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const auto term = [&](unsigned i) {
      const std::uint32_t carried = i < 4 ? remainder >> (8 * i) : 0;
      return table.of[7 - i][(static_cast<unsigned char>(bytes[i]) ^ carried) & 0xFFU];
    };
    remainder = term(0) ^ term(1) ^ term(2) ^ term(3) ^ term(4) ^ term(5) ^ term(6) ^ term(7);
  }
  for (const char byte : bytes)
    remainder = (remainder >> 8U) ^ table.of[0][(remainder ^ static_cast<unsigned char>(byte)) & 0xFFU];
  return remainder;
}

}  // namespace tenon::detail::crc
