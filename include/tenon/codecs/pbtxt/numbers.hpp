#pragma once

// Numbers are read as libprotobuf reads them. Floats are handled as bits, because -ffast-math assumes away
// infinities and NaNs.

#include <tenon/base/compiler.hpp>
#include <tenon/base/read_real.hpp>
#include <tenon/base/text.hpp>
#include <tenon/codecs/pbtxt/events.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/tensor/float16.hpp>

#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <system_error>

namespace tenon::detail::pbtxt {

constexpr bool is_integer(const token& value) {
  return value.kind == token_kind::decimal || value.kind == token_kind::hexadecimal ||
         value.kind == token_kind::octal;
}

/// The value of a token that `is_integer`, or nothing if it needs more than 64 bits.
inline std::optional<wide_integer> integer_of(const token& value) {
  wide_integer number{.negative = value.negative};
  if (value.kind == token_kind::decimal &&
      value.text.size() <= std::numeric_limits<std::uint64_t>::digits10) {
    // So few digits cannot overflow.
    for (const char next : value.text)
      number.magnitude = number.magnitude * 10 + static_cast<unsigned>(next - '0');
    return number;
  }
  const int base = value.kind == token_kind::decimal ? 10 : value.kind == token_kind::octal ? 8 : 16;
  const std::string_view digits = value.text.substr(base == 16 ? 2 : 0);
  const auto result = std::from_chars(digits.data(), digits.data() + digits.size(), number.magnitude, base);
  return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

/// The bits of the double that a word such as `inf` names, if it names one.
TENON_NOINLINE inline std::optional<std::uint64_t> named_double_bits(std::string_view name) {
  using fields = ieee<double>;
  const std::string word = lower_case(name);
  if (word == "inf" || word == "infinity") return fields::infinity;
  if (word == "nan") return fields::infinity | fields::unit >> 1U;
  return std::nullopt;
}

/// The bits of the double that `value` spells, if it spells one. A number out of range is infinity or zero.
inline std::optional<std::uint64_t> double_bits_of(const token& value) {
  const std::uint64_t sign = value.negative ? ieee<double>::sign : 0;
  if (value.kind == token_kind::decimal || value.kind == token_kind::real) {
    return sign | read_real<double>(value.text).bits;
  }
  const auto named = value.kind == token_kind::identifier ? named_double_bits(value.text) : std::nullopt;
  return named ? std::optional(sign | *named) : std::nullopt;
}

/// libprotobuf reads a float as a double and then rounds it again. It departs from the usual rounding for one
/// double: the one halfway between the largest float and 2^128 becomes that float, not infinity.
inline std::uint32_t narrowed_bits(std::uint64_t bits) {
  constexpr std::uint64_t overflow_midpoint = 0x47effffff0000000;
  if ((bits & ~ieee<double>::sign) == overflow_midpoint) --bits;
  return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
}

}  // namespace tenon::detail::pbtxt
