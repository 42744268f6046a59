#pragma once

#include <tenon/tensor/dtype.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace tenon {
namespace detail {

/// The fields of a `float` or a `double`.
template <class Float>
struct ieee {
  using bits = std::conditional_t<sizeof(Float) == 4, std::uint32_t, std::uint64_t>;
  static constexpr int fraction_bits = std::numeric_limits<Float>::digits - 1;
  static constexpr int bias = std::numeric_limits<Float>::max_exponent - 1;
  static constexpr bits sign = bits{1} << (sizeof(bits) * 8 - 1);
  static constexpr bits unit = bits{1} << fraction_bits;
  static constexpr bits infinity = sign - unit;

  static constexpr bits magnitude(Float value) { return std::bit_cast<bits>(value) & ~sign; }
  // Under -ffast-math, std::isfinite and std::isnan are constants.
  static constexpr bool is_finite(Float value) { return magnitude(value) < infinity; }
  static constexpr bool is_nan(Float value) { return magnitude(value) > infinity; }
};

/// A 16-bit binary float. It converts by integer arithmetic, which -ffast-math and flush-to-zero leave alone.
template <int FractionBits>
class short_float {
 public:
  short_float() = default;

  /// Rounds to nearest, ties to even; overflows to infinity.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  constexpr explicit short_float(Number value) : bits_(round(prepared(value))) {}

  [[nodiscard]] static constexpr short_float from_bits(std::uint16_t bits) {
    return std::bit_cast<short_float>(bits);
  }
  [[nodiscard]] constexpr std::uint16_t bits() const { return bits_; }

  /// Exact.
  constexpr operator float() const {
    using wide = ieee<float>;
    constexpr int shift = wide::fraction_bits - FractionBits;
    if constexpr (bias == wide::bias) {
      return std::bit_cast<float>(std::uint32_t{bits_} << shift);
    } else {
      // Masks stand in for branches, so that a loop of conversions is vectorized.
      const std::uint32_t magnitude = bits_ & 0x7fffU;
      const std::uint32_t if_special = 0U - std::uint32_t{magnitude >= infinity};
      const std::uint32_t if_subnormal = 0U - std::uint32_t{magnitude < unit};
      const std::uint32_t normal = (magnitude << shift) + (wide::bias - bias) * wide::unit;
      // The product is exact, and is a normal float.
      constexpr float smallest = 1.0F / (1U << (bias - 1 + FractionBits));
      const auto small = std::bit_cast<std::uint32_t>(static_cast<float>(bits_ & 0x7fff) * smallest);
      return std::bit_cast<float>((bits_ & 0x8000U) << 16U | (small & if_subnormal) |
                                  (normal & ~if_subnormal) | (wide::infinity & if_special));
    }
  }

 private:
  static constexpr int bias = (1 << (14 - FractionBits)) - 1;
  static constexpr std::uint32_t unit = 1U << FractionBits;
  static constexpr std::uint32_t infinity = 0x8000U - unit;

  /// A float or a double that rounds as `value` does.
  template <class Number>
  static constexpr auto prepared(Number value) {
    if constexpr (std::same_as<Number, float>) {
      return value;
    } else if constexpr (std::integral<Number> && sizeof(Number) == 8) {
      // Fold the bits that a double cannot hold into one sticky bit, so that the value is not rounded twice.
      constexpr Number dropped = 0x7ff;
      const bool fits = value >> 53 == 0 || ~(value >> 53) == 0 || (value & dropped) == 0;
      return static_cast<double>(fits ? value : (value & ~dropped) | (dropped + 1));
    } else {
      return static_cast<double>(value);
    }
  }

  template <class Float>
  static constexpr std::uint16_t round(Float value) {
    using wide = ieee<Float>;
    using word = typename wide::bits;
    constexpr int shift = wide::fraction_bits - FractionBits;
    constexpr word rebias = (wide::bias - bias) * wide::unit;
    const auto shifted_to_even = [](word number, int by) {
      return (number + (word{1} << (by - 1)) - 1 + (number >> by & 1U)) >> by;
    };

    const word magnitude = wide::magnitude(value);
    word result = 0;
    if (magnitude > wide::infinity) {
      result = infinity | unit >> 1U | (magnitude >> shift & (unit - 1));
    } else if (rebias == 0 || magnitude >= rebias + wide::unit) {
      result = shifted_to_even(magnitude - rebias, shift);
      if (result > infinity) result = infinity;
    } else if (const int lost = wide::bias - bias + 1 - static_cast<int>(magnitude >> wide::fraction_bits);
               lost <= FractionBits + 1) {
      result = shifted_to_even((magnitude & (wide::unit - 1)) | wide::unit, shift + lost);
    }
    return static_cast<std::uint16_t>(result | (std::bit_cast<word>(value) >= wide::sign ? 0x8000U : 0U));
  }

  std::uint16_t bits_;
};

}  // namespace detail

/// IEEE 754 binary16. For storage: arithmetic and comparison go through `float`.
using float16 = detail::short_float<10>;
/// The upper half of a `float`.
using bfloat16 = detail::short_float<7>;

template <>
inline constexpr dtype dtype_of<float16> = dtype::float16;
template <>
inline constexpr dtype dtype_of<bfloat16> = dtype::bfloat16;

}  // namespace tenon
