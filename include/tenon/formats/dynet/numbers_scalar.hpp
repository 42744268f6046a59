#pragma once

// Converts full-width numbers with 64-bit arithmetic. Nine digits times a power of ten, computed in double,
// is within 2^-47 of the exact value. That decides the rounding unless the result is near a tie, which is
// left to the plain path.

#include <tenon/formats/dynet/numbers_plain.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace tenon::detail::dynet_numbers {

static_assert(std::endian::native == std::endian::little, "tenon: only little-endian targets are supported");

constexpr double power_of_ten(int exponent) {
  double power = 1;
  for (int i = 0; i < exponent || i < -exponent; ++i) power *= 10;
  return exponent < 0 ? 1 / power : power;
}

/// Up to eight bytes as the word that loading them gives.
constexpr std::uint64_t word_of(const std::array<unsigned char, 8>& bytes) {
  return std::bit_cast<std::uint64_t>(bytes);
}

/// Subtracting this pattern from a number's text, byte by byte, leaves its digits, with 0 for a plus and 2
/// for a minus.
inline constexpr std::uint64_t zero_front = word_of({'+', '0', '.', '0', '0', '0', '0', '0'});
inline constexpr std::uint64_t zero_back = word_of({'0', '0', '0', 'e', '+', '0', '0', ' '});
/// The bits that may be set after that subtraction.
inline constexpr std::uint64_t allowed_front = word_of({2, 15, 0, 15, 15, 15, 15, 15});
inline constexpr std::uint64_t allowed_back = word_of({15, 15, 15, 0, 2, 15, 15, 0});

/// The factors for the nine digits. The index is the exponent's magnitude, plus 100 if the exponent is
/// negative, plus 200 if the number is.
inline constexpr auto read_scales = [] {
  std::array<double, 400> scales{};
  for (std::size_t i = 0; i < 200; ++i) {
    const int exponent = static_cast<int>(i % 100);
    scales[i] = power_of_ten((i < 100 ? exponent : -exponent) - 8);
    scales[i + 200] = -scales[i];
  }
  return scales;
}();

/// A double has 29 more fraction bits than a float. Rounding is near a tie if those bits are within
/// `read_margin` of `read_tie`.
inline constexpr std::uint32_t read_tie = 1U << 28U;
inline constexpr std::uint32_t read_margin = 256;
/// The upper halves of the doubles 2^-126 and 2^127, between which rounding gives a normal float.
inline constexpr std::uint32_t read_least = (1023U - 126U) << 20U;
inline constexpr std::uint32_t read_bound = (1023U + 127U) << 20U;

/// Converts numbers from `text`, which has `width` bytes for each of `values`, up to the first that needs
/// the plain path. Gives their count.
inline std::size_t read_scalar(const char* text, std::span<float> values) {
  constexpr std::uint64_t sixes = 0x0606'0606'0606'0606;
  constexpr std::uint64_t sixteens = 0x1010'1010'1010'1010;
  for (std::size_t i = 0; i < values.size(); ++i, text += width) {
    std::uint64_t front = 0;
    std::uint64_t back = 0;
    std::memcpy(&front, text, 8);
    std::memcpy(&back, text + 8, 8);
    front -= zero_front;
    back -= zero_back;
    const std::uint64_t past_nine = ((front + sixes) | (back + sixes)) & sixteens;
    if (((front & ~allowed_front) | (back & ~allowed_back) | past_nine) != 0) return i;

    std::uint64_t digits = front >> 24U | back << 40U;
    digits = (digits * (1 + (10U << 8U)) >> 8U) & 0x00FF'00FF'00FF'00FF;
    digits = (digits * (1 + (100U << 16U)) >> 16U) & 0x0000'FFFF'0000'FFFF;
    digits = (digits * (1 + (10'000ULL << 32U)) >> 32U) + (front >> 8U & 15U) * 100'000'000;
    const auto scale = static_cast<std::size_t>((front & 2U) * 100 + (back >> 32U & 2U) * 50 +
                                                (back >> 40U & 15U) * 10 + (back >> 48U));
    const double value = static_cast<double>(static_cast<std::int64_t>(digits)) * read_scales[scale];

    const auto bits = std::bit_cast<std::uint64_t>(value);
    const std::uint32_t upper = static_cast<std::uint32_t>(bits >> 32U) & ~sign_bit;
    if ((bits + read_margin - read_tie) % (2 * read_tie) < 2 * read_margin) return i;
    if (upper - read_least >= read_bound - read_least && upper != 0) return i;
    values[i] = static_cast<float>(value);
  }
  return values.size();
}

/// The tables for writing are indexed by decade: the decimal exponent plus this.
inline constexpr int decade_bias = 39;
inline constexpr std::size_t decades = 2 * decade_bias;

/// For each decade, the bits of the smallest float above it.
inline constexpr auto decade_ends = [] {
  std::array<std::uint32_t, decades> ends{};
  for (std::size_t i = 0; i + 1 < decades; ++i) {
    const double power = power_of_ten(static_cast<int>(i) - decade_bias + 1);
    const auto nearest = static_cast<float>(power);
    ends[i] = std::bit_cast<std::uint32_t>(nearest) + (nearest < power ? 1 : 0);
  }
  ends.back() = infinity;
  return ends;
}();

/// For each decade, the factor that puts nine digits before the point.
inline constexpr auto write_scales = [] {
  std::array<double, decades> scales{};
  for (std::size_t i = 0; i < decades; ++i) scales[i] = power_of_ten(8 + decade_bias - static_cast<int>(i));
  return scales;
}();

/// The end of a number, such as `-02 `, for each decade.
inline constexpr auto exponent_texts = [] {
  std::array<std::array<char, 4>, decades> texts{};
  for (std::size_t i = 0; i < decades; ++i) {
    const bool negative = i < decade_bias;
    const std::size_t size = negative ? decade_bias - i : i - decade_bias;
    texts[i] = {negative ? '-' : '+', static_cast<char>('0' + size / 10), static_cast<char>('0' + size % 10),
                ' '};
  }
  return texts;
}();

/// `(binary exponent * log_two + log_offset) >> 12` is the decade of the smallest float with that exponent.
inline constexpr std::uint32_t log_two = 1233;
inline constexpr std::uint32_t log_offset = (decade_bias << 12U) - 127 * log_two;

/// Adding this leaves the rounded digits in bits 16 to 47 of a double. Bits 0 to 15 are then below
/// `write_margin` near a tie.
inline constexpr double write_rounder = 0x1p36 + 0.5 + 0x1p-15;
inline constexpr std::uint32_t write_margin = 4;

/// Writes `width` bytes for each of `values`, up to the first that needs the plain path. Gives their count.
inline std::size_t write_scalar(std::span<const float> values, char* text) {
  for (std::size_t i = 0; i < values.size(); ++i, text += width) {
    const auto bits = std::bit_cast<std::uint32_t>(values[i]);
    const std::uint32_t magnitude = bits & ~sign_bit;
    if (magnitude - least_normal >= infinity - least_normal && magnitude != 0) return i;
    std::uint32_t decade = magnitude == 0 ? decade_bias : ((magnitude >> 23U) * log_two + log_offset) >> 12U;
    decade += static_cast<std::uint32_t>(magnitude >= decade_ends[decade]);

    const auto fixed =
        std::bit_cast<std::uint64_t>(std::bit_cast<float>(magnitude) * write_scales[decade] + write_rounder);
    const auto all = static_cast<std::uint32_t>(fixed >> 16U);
    if ((fixed & 0xFFFFU) < write_margin || all >= 1'000'000'000) return i;

    const std::uint64_t first = all / 100'000'000;
    const std::uint64_t five = all / 10'000;
    const std::uint64_t fours = (five - first * 10'000) | (all - five * 10'000) << 32U;
    const std::uint64_t hundreds = (fours * 5243 >> 19U) & 0x0000'007F'0000'007F;
    const std::uint64_t twos = (fours << 16U) - hundreds * ((100U << 16U) - 1);
    const std::uint64_t tens = (twos * 103 >> 10U) & 0x000F'000F'000F'000F;
    const std::uint64_t digits = (twos << 8U) - tens * ((10U << 8U) - 1);

    const std::uint64_t front = zero_front + ((bits >> 30U & 2U) | first << 8U | digits << 24U);
    const auto middle = static_cast<std::uint32_t>(zero_back + (digits >> 40U));
    std::memcpy(text, &front, 8);
    std::memcpy(text + 8, &middle, 4);
    std::memcpy(text + 12, exponent_texts[decade].data(), 4);
  }
  return values.size();
}

}  // namespace tenon::detail::dynet_numbers
