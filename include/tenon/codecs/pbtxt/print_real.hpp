#pragma once

#include <tenon/base/read_real.hpp>
#include <tenon/tensor/float16.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace tenon::detail::pbtxt {

inline constexpr std::size_t longest_number = 32;

/// libprotobuf's rule: `%.6g` for a float and `%.15g` for a double if that reads back, else `%.9g` and
/// `%.17g`.
template <std::floating_point Float>
char* print_real(char* out, Float number) {
  using limits = std::numeric_limits<Float>;
  const auto magnitude = ieee<Float>::magnitude(number);
  if (magnitude > ieee<Float>::infinity) return std::copy_n("nan", 3, out);
  const auto print = [&](int digits) {
    return std::to_chars(out, out + longest_number, number, std::chars_format::general, digits).ptr;
  };
  // It takes the range error of strtof on a subnormal for a failure to read back.
  if (std::same_as<Float, double> || magnitude >= ieee<Float>::unit || magnitude == 0) {
    char* const end = print(limits::digits10);
    if (read_real<Float>({out, end}).bits == std::bit_cast<typename ieee<Float>::bits>(number)) return end;
  }
  return print(limits::max_digits10);
}

/// The same as `print_real`, but quick for a typical weight: from 0.0001 to 1, and in need of nine digits.
inline char* print_float(char* out, float number) {
  using fields = ieee<float>;
  // The bits of the least floats that reach 1, 0.1, ... 0.0001; and 5^9 to 5^12.
  constexpr std::array<std::uint32_t, 5> decades{0x3f800000, 0x3dcccccd, 0x3c23d70b, 0x3a83126f, 0x38d1b718};
  constexpr std::array<std::uint64_t, 4> powers_of_five{1'953'125, 9'765'625, 48'828'125, 244'140'625};

  const std::uint32_t magnitude = fields::magnitude(number);
  if (magnitude >= decades.front() || magnitude < decades.back()) return print_real(out, number);
  const auto zeros = static_cast<unsigned>(
      std::ranges::count_if(decades, [&](std::uint32_t edge) { return magnitude < edge; }) - 1);

  // The number times 10^(9 + zeros) is exactly `scaled` / 2^shift, and its neighbours are `step` away.
  const std::uint64_t step = powers_of_five[zeros];
  const std::uint64_t scaled = ((magnitude & (fields::unit - 1)) | fields::unit) * step;
  const unsigned shift =
      fields::bias + fields::fraction_bits - (magnitude >> fields::fraction_bits) - 9 - zeros;
  const std::uint64_t digits =
      (scaled + (std::uint64_t{1} << (shift - 1)) - 1 + (scaled >> shift & 1U)) >> shift;
  const std::uint64_t from_six_digits = std::min(digits % 1000, 1000 - digits % 1000);
  if (from_six_digits <= (step >> (shift + 1)) + 1) return print_real(out, number);

  *out = '-';
  out += std::bit_cast<std::uint32_t>(number) >> 31U;
  std::copy_n("0.000", 5, out);
  out = std::to_chars(out + 2 + zeros, out + 2 + zeros + 9, static_cast<std::uint32_t>(digits)).ptr;
  while (out[-1] == '0') --out;
  return out;
}

}  // namespace tenon::detail::pbtxt
