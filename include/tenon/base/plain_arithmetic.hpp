#pragma once

// Integer arithmetic in standard C++. `base/compiler.hpp` takes it where the compiler has no builtin.

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace tenon::detail::plain {

/// A value of any integer type, signed or not.
struct exact_integer {
  bool is_negative;
  std::uint64_t magnitude;
};

template <std::integral Integer>
constexpr exact_integer exact(Integer value) {
  const auto bits = static_cast<std::uint64_t>(value);
  if constexpr (std::is_signed_v<Integer>) {
    if (value < 0) return {true, 0 - bits};
  }
  return {false, bits};
}

/// Stores the low bits of `value`, and tells whether any were lost.
template <std::integral Result>
constexpr bool storing_overflows(exact_integer value, Result& result) {
  using range = std::numeric_limits<Result>;
  result = static_cast<Result>(value.is_negative ? 0 - value.magnitude : value.magnitude);
  return value.magnitude > exact(value.is_negative ? range::min() : range::max()).magnitude;
}

template <std::integral A, std::integral B, std::integral Result>
constexpr bool add_overflows(A a, B b, Result& result) {
  const exact_integer x = exact(a);
  const exact_integer y = exact(b);
  if (x.is_negative == y.is_negative) {
    const std::uint64_t sum = x.magnitude + y.magnitude;
    return storing_overflows({x.is_negative, sum}, result) || sum < x.magnitude;
  }
  if (x.magnitude < y.magnitude) return storing_overflows({y.is_negative, y.magnitude - x.magnitude}, result);
  return storing_overflows({x.is_negative, x.magnitude - y.magnitude}, result);
}

template <std::integral A, std::integral B, std::integral Result>
constexpr bool multiply_overflows(A a, B b, Result& result) {
  const exact_integer x = exact(a);
  const exact_integer y = exact(b);
  const std::uint64_t product = x.magnitude * y.magnitude;
  return storing_overflows({x.is_negative != y.is_negative, product}, result) ||
         (x.magnitude != 0 && product / x.magnitude != y.magnitude);
}

constexpr std::uint64_t reversed_bytes(std::uint64_t word) {
  std::uint64_t reversed = 0;
  for (int i = 0; i < 8; ++i, word >>= 8U) reversed = reversed << 8U | (word & 0xffU);
  return reversed;
}

/// Long multiplication, with digits of 32 bits.
constexpr std::uint64_t folded_product(std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t digit = 0xffff'ffffU;
  const std::uint64_t first = (a & digit) * (b & digit);
  const std::uint64_t second = (a >> 32U) * (b & digit) + (first >> 32U);
  const std::uint64_t third = (a & digit) * (b >> 32U) + (second & digit);
  const std::uint64_t high = (a >> 32U) * (b >> 32U) + (second >> 32U) + (third >> 32U);
  return (a * b) ^ high;
}

}  // namespace tenon::detail::plain
