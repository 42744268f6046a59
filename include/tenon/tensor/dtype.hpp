#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace tenon {

enum class dtype {
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  complex64,
  complex128,
  string,  ///< Elements are `std::string`.
  // The rest have no C++ type, and nothing converts to them. They convert to numbers.
  float8_e4m3,
  float8_e4m3fnuz,
  float8_e5m2,
  float8_e5m2fnuz,
  float8_e8m0,
  float6_e2m3,
  float6_e3m2,
  float4_e2m1,
  // Packed from the low bits of each byte up. The last byte may be part full.
  int4,
  uint4,
  int2,
  uint2,
};

namespace detail {

enum class dtype_kind { unsigned_integer, signed_integer, real, complex, string, opaque };

struct dtype_facts {
  std::string_view name;
  dtype_kind kind;
  std::size_t bits;
  int digits = 0;        ///< Binary digits of precision.
  int max_exponent = 0;  ///< Every finite magnitude is at most two to this power.
  std::optional<dtype> widens_to{};
};

inline constexpr std::array<dtype_facts, 28> dtype_table{{
    {"bool", dtype_kind::unsigned_integer, 8, 1, 1},
    {"int8", dtype_kind::signed_integer, 8, 7, 7},
    {"int16", dtype_kind::signed_integer, 16, 15, 15},
    {"int32", dtype_kind::signed_integer, 32, 31, 31},
    {"int64", dtype_kind::signed_integer, 64, 63, 63},
    {"uint8", dtype_kind::unsigned_integer, 8, 8, 8},
    {"uint16", dtype_kind::unsigned_integer, 16, 16, 16},
    {"uint32", dtype_kind::unsigned_integer, 32, 32, 32},
    {"uint64", dtype_kind::unsigned_integer, 64, 64, 64},
    {"float16", dtype_kind::real, 16, 11, 16},
    {"bfloat16", dtype_kind::real, 16, 8, 128},
    {"float32", dtype_kind::real, 32, 24, 128},
    {"float64", dtype_kind::real, 64, 53, 1024},
    {"complex64", dtype_kind::complex, 64, 24, 128},
    {"complex128", dtype_kind::complex, 128, 53, 1024},
    {"string", dtype_kind::string, 8 * sizeof(std::string)},
    {"float8_e4m3", dtype_kind::opaque, 8, 4, 9, dtype::float32},
    {"float8_e4m3fnuz", dtype_kind::opaque, 8, 4, 8, dtype::float32},
    {"float8_e5m2", dtype_kind::opaque, 8, 3, 16, dtype::float32},
    {"float8_e5m2fnuz", dtype_kind::opaque, 8, 3, 16, dtype::float32},
    {"float8_e8m0", dtype_kind::opaque, 8, 1, 127, dtype::float32},
    {"float6_e2m3", dtype_kind::opaque, 6, 4, 3, dtype::float32},
    {"float6_e3m2", dtype_kind::opaque, 6, 3, 5, dtype::float32},
    {"float4_e2m1", dtype_kind::opaque, 4, 2, 3, dtype::float32},
    {"int4", dtype_kind::opaque, 4, 3, 3, dtype::int8},
    {"uint4", dtype_kind::opaque, 4, 4, 4, dtype::uint8},
    {"int2", dtype_kind::opaque, 2, 1, 1, dtype::int8},
    {"uint2", dtype_kind::opaque, 2, 2, 2, dtype::uint8},
}};
static_assert(dtype_table.size() == static_cast<std::size_t>(dtype::uint2) + 1);

constexpr const dtype_facts& facts_of(dtype type) { return dtype_table[static_cast<std::size_t>(type)]; }

/// Whether `type` converts to every other numeric dtype. `boolean` does.
constexpr bool is_numeric(dtype type) { return facts_of(type).kind <= dtype_kind::complex; }

/// The numeric dtype through which a small float or a packed integer converts. Any other dtype is returned
/// unchanged.
constexpr dtype widened(dtype type) { return facts_of(type).widens_to.value_or(type); }

/// Whether an element takes a part of a byte.
constexpr bool is_packed(dtype type) { return facts_of(type).bits % 8 != 0; }

/// Recognizes `std::complex` by its members, so that this header need not include `<complex>`.
template <class T, class Part>
concept complex_of = std::same_as<typename T::value_type, Part> && sizeof(T) == 2 * sizeof(Part) &&
                     requires(const T& number) { number.real() + number.imag(); };

template <class T, class... Candidates>
concept any_of_types = (std::same_as<T, Candidates> || ...);

/// The dtype of `T`, or `nullptr` when it has none.
template <class T>
constexpr auto standard_dtype() {
  if constexpr (any_of_types<T, signed char, short, int, long, long long>) {
    return std::array{dtype::int8, dtype::int16, dtype::int32, dtype::int64}[std::countr_zero(sizeof(T))];
  } else if constexpr (any_of_types<T, unsigned char, unsigned short, unsigned, unsigned long,
                                    unsigned long long>) {
    return std::array{dtype::uint8, dtype::uint16, dtype::uint32, dtype::uint64}[std::countr_zero(sizeof(T))];
  } else if constexpr (complex_of<T, float>) {
    return dtype::complex64;
  } else if constexpr (complex_of<T, double>) {
    return dtype::complex128;
  } else {
    return nullptr;
  }
}

}  // namespace detail

/// The dtype of an element type. Specialize it for another library's type of the same representation.
template <class T>
inline constexpr decltype(detail::standard_dtype<T>()) dtype_of = detail::standard_dtype<T>();
template <class T>
inline constexpr std::remove_const_t<decltype(dtype_of<T>)> dtype_of<const T> = dtype_of<T>;
template <>
inline constexpr dtype dtype_of<bool> = dtype::boolean;
template <>
inline constexpr dtype dtype_of<float> = dtype::float32;
template <>
inline constexpr dtype dtype_of<double> = dtype::float64;
template <>
inline constexpr dtype dtype_of<std::string> = dtype::string;

/// A type that has a dtype. `char` has none, so text is never taken for a tensor.
template <class T>
concept element = requires(dtype& type) { type = dtype_of<std::remove_cv_t<T>>; };

/// The enumerator's name, but "bool" for `boolean`.
[[nodiscard]] constexpr std::string_view name_of(dtype type) { return detail::facts_of(type).name; }

/// The bits that one element takes in memory.
[[nodiscard]] constexpr std::size_t bits_of(dtype type) { return detail::facts_of(type).bits; }

/// Whether `to` holds every value of `from` exactly.
[[nodiscard]] constexpr bool is_lossless(dtype from, dtype to) {
  const auto& narrow = detail::facts_of(from);
  const auto& wide = detail::facts_of(to);
  const detail::dtype_kind kind = detail::facts_of(detail::widened(from)).kind;
  return from == to || (detail::is_numeric(to) && kind <= wide.kind && narrow.digits <= wide.digits &&
                        narrow.max_exponent <= wide.max_exponent);
}

}  // namespace tenon
