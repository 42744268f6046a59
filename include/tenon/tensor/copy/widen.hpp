#pragma once

// Turns floats of up to 8 bits into float32, and packed integers into bytes.

#include <tenon/tensor/copy/convert.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/float16.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace tenon::detail {

/// The bits of the float that equals an FP8 code with these fields, taken as a finite number.
constexpr std::uint32_t finite_float8(std::uint32_t code, int fraction_bits, int bias) {
  const std::uint32_t unit = 1U << fraction_bits;
  const auto exponent = static_cast<int>((code & 0x7fU) >> fraction_bits);
  const std::uint32_t whole = (code & (unit - 1)) + (exponent == 0 ? 0 : unit);
  const int power = (exponent == 0 ? 1 : exponent) - bias - fraction_bits;
  const auto scale = std::bit_cast<float>(static_cast<std::uint32_t>(power + 127) * ieee<float>::unit);
  return std::bit_cast<std::uint32_t>(static_cast<float>(whole) * scale) | (code & 0x80U) << 24U;
}

/// The same for a code of fewer bits, which has no infinity or NaN.
constexpr std::uint32_t packed_float(std::uint32_t code, unsigned bits, int fraction_bits, int bias) {
  const std::uint32_t sign = 1U << (bits - 1);
  return finite_float8(code % sign | (code >= sign ? 0x80U : 0U), fraction_bits, bias);
}

/// The bits of the float that equals a code of FP8, FP6 or FP4.
constexpr std::uint32_t small_float_value(dtype type, std::uint32_t code) {
  using single = ieee<float>;
  constexpr std::uint32_t nan = single::infinity | single::unit / 2;
  const std::uint32_t sign = (code & 0x80U) << 24U;
  const std::uint32_t magnitude = code & 0x7fU;
  switch (type) {
    case dtype::float8_e4m3:
      return magnitude == 0x7f ? sign | nan : finite_float8(code, 3, 7);
    case dtype::float8_e4m3fnuz:
      return code == 0x80 ? nan : finite_float8(code, 3, 8);
    case dtype::float8_e5m2:
      if (magnitude == 0x7c) return sign | single::infinity;
      return magnitude > 0x7c ? sign | nan | (code & 3U) << 21U : finite_float8(code, 2, 15);
    case dtype::float8_e5m2fnuz:
      return code == 0x80 ? nan : finite_float8(code, 2, 16);
    case dtype::float6_e2m3:
      return packed_float(code, 6, 3, 1);
    case dtype::float6_e3m2:
      return packed_float(code, 6, 2, 3);
    case dtype::float4_e2m1:
      return packed_float(code, 4, 1, 1);
    default:  // e8m0 is two to the power of `code - 127`, which is subnormal for 0.
      if (code == 0xff) return nan;
      return code == 0 ? single::unit / 2 : code * single::unit;
  }
}

/// The bits of the float for each code, in one dtype after another.
struct small_float_tables {
  static constexpr auto first = static_cast<std::size_t>(dtype::float8_e4m3);
  static constexpr auto count = static_cast<std::size_t>(dtype::float4_e2m1) + 1 - first;

  /// Not constexpr, because the compiler would take far longer over it than the program does.
  small_float_tables() {
    for (std::uint32_t i = 0; i < count * 256; ++i)
      values[i] = small_float_value(static_cast<dtype>(first + i / 256), i % 256);
  }

  std::uint32_t values[count * 256];
};

/// The bits of the float for each code of `type`.
inline const std::uint32_t* small_float_values(dtype type) {
  static const small_float_tables tables;
  return tables.values + (static_cast<std::size_t>(type) - small_float_tables::first) * 256;
}

/// The `count` bits, at most 8, that start at bit `shift` of the byte at `place`.
inline unsigned bits_at(const std::byte* place, unsigned shift, unsigned count) {
  auto both = static_cast<unsigned>(place[0]);
  if (shift + count > 8) both |= static_cast<unsigned>(place[1]) << 8U;
  return both >> shift & ((1U << count) - 1);
}

template <unsigned Bits>
void widen_small_floats(const std::byte* from, std::byte* to, std::size_t count, dtype type) {
  const std::uint32_t* const values = small_float_values(type);
  for (std::size_t i = 0; i < count; ++i) {
    const unsigned code = bits_at(from + i * Bits / 8, static_cast<unsigned>(i * Bits % 8), Bits);
    std::memcpy(to + i * sizeof(float), &values[code], sizeof(float));
  }
}

template <std::size_t Bits>
void unpack_integers(const std::byte* from, std::byte* to, std::size_t count, dtype type) {
  const unsigned sign = widened(type) == dtype::int8 ? 1U << (Bits - 1) : 0;
  for (std::size_t i = 0; i < count; ++i) {
    const unsigned field = static_cast<unsigned>(from[i * Bits / 8]) >> (i * Bits % 8) & ((1U << Bits) - 1);
    to[i] = static_cast<std::byte>((field ^ sign) - sign);
  }
}

/// The loop from `type` to `widened(type)`, which must differ.
inline cast_loop widening_loop(dtype type) {
  if (!is_packed(type)) return &widen_small_floats<8>;
  if (widened(type) == dtype::float32)
    return bits_of(type) == 4 ? &widen_small_floats<4> : &widen_small_floats<6>;
  return bits_of(type) == 4 ? &unpack_integers<4> : &unpack_integers<2>;
}

}  // namespace tenon::detail
