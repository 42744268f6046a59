#pragma once

#include <tenon/tensor/float16.hpp>

#include <concepts>
#include <limits>
#include <utility>

namespace tenon::detail {

template <std::integral To, std::floating_point From>
constexpr To round_to_integer(From value) {
  using range = std::numeric_limits<To>;
  if (ieee<From>::magnitude(value) > ieee<From>::infinity) return 0;  // By its bits, for -ffast-math.
  if (value <= static_cast<From>(range::min())) return range::min();
  if (value >= static_cast<From>(range::max())) return range::max();
  const auto whole = static_cast<To>(value);
  const From rest = value - static_cast<From>(whole);
  const From distance = rest < 0 ? -rest : rest;
  const bool away = distance > From{0.5} || (distance == From{0.5} && whole % 2 != 0);
  if (!away) return whole;
  return static_cast<To>(rest < 0 ? whole - 1 : whole + 1);
}

/// The nearest `To`, defined for every value, as WebNN casts. Integers clamp, round half to even and take NaN
/// as 0; floats overflow to infinity; `bool` is whether the value is not zero.
template <class To, class From>
constexpr To nearest(From value) {
  if constexpr (std::same_as<To, bool> && std::floating_point<From>) {
    return ieee<From>::magnitude(value) != 0;
  } else if constexpr (std::same_as<To, bool> || !std::integral<To>) {
    return static_cast<To>(value);
  } else if constexpr (std::floating_point<From>) {
    return round_to_integer<To>(value);
  } else {
    using range = std::numeric_limits<To>;
    // The unary plus turns character types into integers, which alone may be compared.
    if (std::cmp_less(value, +range::min())) return range::min();
    return std::cmp_greater(value, +range::max()) ? range::max() : static_cast<To>(value);
  }
}

}  // namespace tenon::detail
