#pragma once

// The parts that blocks are made of.

#include <tenon/tensor/float16.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tenon::detail::blocks {

using bytes = const std::uint8_t*;

template <class Number>
Number number_at(bytes from) {
  Number number;
  std::memcpy(&number, from, sizeof number);
  return number;
}

inline float half_at(bytes from) { return float16::from_bits(number_at<std::uint16_t>(from)); }

template <std::size_t Count>
using integers = std::array<std::int8_t, Count>;

/// `Count` fields of `Width` bits, packed in runs of `Run` bytes. A run's first `Run` fields are the lowest
/// bits of its bytes, the next `Run` are the bits above those, and so on.
template <std::size_t Count, std::size_t Run, unsigned Width>
integers<Count> fields(bytes from) {
  constexpr std::size_t per_byte = 8 / Width;
  integers<Count> result;
  for (std::size_t row = 0; row < Count / Run; ++row) {
    const bytes run = from + row / per_byte * Run;
    const std::size_t shift = row % per_byte * Width;
    for (std::size_t i = 0; i < Run; ++i) {
      result[row * Run + i] = static_cast<std::int8_t>(run[i] >> shift & ((1U << Width) - 1));
    }
  }
  return result;
}

/// Numbers whose low and high bits are stored apart: `low + high * weight - bias`.
template <std::size_t Count>
integers<Count> joined(integers<Count> low, const integers<Count>& high, int weight, int bias) {
  for (std::size_t i = 0; i < Count; ++i) low[i] = static_cast<std::int8_t>(low[i] + high[i] * weight - bias);
  return low;
}

/// The eight 6-bit scales and minimums of a Q4_K or Q5_K block, a byte each.
struct scales_and_minimums {
  std::uint64_t scales;
  std::uint64_t minimums;

  /// Of twelve bytes, the first eight hold four of each. Their spare bits and the last four hold the rest.
  explicit scales_and_minimums(bytes from) {
    const auto rest = number_at<std::uint32_t>(from + 8);
    const auto eight = [](std::uint32_t first, std::uint32_t low_nibbles) {
      const std::uint64_t last = (low_nibbles & 0x0f0f0f0fU) | (first >> 2U & 0x30303030U);
      return last << 32U | (first & 0x3f3f3f3fU);
    };
    scales = eight(number_at<std::uint32_t>(from), rest);
    minimums = eight(number_at<std::uint32_t>(from + 4), rest >> 4U);
  }
};

}  // namespace tenon::detail::blocks
