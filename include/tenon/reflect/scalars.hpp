#pragma once

// Reading and setting a scalar behind a `void*`.

#include <tenon/reflect/schema.hpp>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace tenon::detail {

/// An integer of any width and sign.
struct wide_integer {
  std::uint64_t magnitude = 0;
  bool negative = false;

  static constexpr wide_integer of(std::int64_t number) {
    const auto bits = static_cast<std::uint64_t>(number);
    return {number < 0 ? 0 - bits : bits, number < 0};
  }

  /// In two's complement.
  [[nodiscard]] constexpr std::uint64_t bits() const { return negative ? 0 - magnitude : magnitude; }
};

inline std::uint64_t largest_value(const schema& type) {
  if (type.kind == schema_kind::boolean) return 1;
  return ~std::uint64_t{0} >> (64U - 8U * type.size + (type.is_signed ? 1U : 0U));
}

inline bool fits(const schema& type, wide_integer number) {
  if (!number.negative || number.magnitude == 0) return number.magnitude <= largest_value(type);
  return type.is_signed && number.magnitude - 1 <= largest_value(type);
}

/// "0 to 255".
inline std::string range_of(const schema& type) {
  return text_from({type.is_signed ? text_from({"-", largest_value(type) + 1}) : std::string("0"), " to ",
                    largest_value(type)});
}

// By memcpy, because the object may be an enum, or `long long` where `std::int64_t` is `long`.
template <class Number>
Number load_as(const void* object) {
  Number number;
  std::memcpy(&number, object, sizeof number);
  return number;
}

template <class Number>
void store_as(void* object, Number number) {
  std::memcpy(object, &number, sizeof number);
}

/// A boolean, integer or enum, extended to 64 bits by its sign.
inline std::uint64_t load_integer(const schema& type, const void* object) {
  std::uint64_t bits = 0;
  switch (type.size) {
    case 1:
      bits = load_as<std::uint8_t>(object);
      break;
    case 2:
      bits = load_as<std::uint16_t>(object);
      break;
    case 4:
      bits = load_as<std::uint32_t>(object);
      break;
    default:
      return load_as<std::uint64_t>(object);
  }
  const std::uint64_t sign = type.is_signed ? std::uint64_t{1} << (8U * type.size - 1U) : 0;
  return (bits ^ sign) - sign;
}

inline void store_integer(const schema& type, void* object, std::uint64_t bits) {
  switch (type.size) {
    case 1:
      return store_as(object, static_cast<std::uint8_t>(bits));
    case 2:
      return store_as(object, static_cast<std::uint16_t>(bits));
    case 4:
      return store_as(object, static_cast<std::uint32_t>(bits));
    default:
      return store_as(object, bits);
  }
}

inline std::string& string_at(void* object) { return *static_cast<std::string*>(object); }
inline const std::string& string_at(const void* object) { return *static_cast<const std::string*>(object); }

inline void store_string(void* object, std::string_view text) {
  std::string& target = string_at(object);
  if (text.size() > target.capacity()) {
    target = std::string(text);  // Growing a string takes longer, and rounds its capacity up.
  } else {
    target.clear();
    target.append(text);
  }
}

/// Zero, false or empty, which proto3 treats as "not set". Negative zero counts as set.
inline bool is_zero(const schema& type, const void* object) {
  return type.size == 0 ? string_at(object).empty() : load_integer(type, object) == 0;
}

}  // namespace tenon::detail
