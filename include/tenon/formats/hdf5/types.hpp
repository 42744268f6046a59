#pragma once

// The datatype and dataspace messages, which datasets and attributes share.

#include <tenon/formats/hdf5/fields.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tenon::detail::h5 {

enum class type_class {
  integer,
  real,
  time,
  string,
  bits,
  opaque,
  compound,
  reference,
  enumeration,
  variable,
  array,
  complex
};

struct datatype {
  type_class kind = type_class::integer;
  std::uint64_t flags = 0;  ///< Their meaning depends on the class.
  std::size_t size = 0;     ///< Of an element, in bytes.
  std::string_view properties{};
  std::uint64_t version = 1;

  [[nodiscard]] bool is_text() const {
    return kind == type_class::string || (kind == type_class::variable && (flags & 15U) == 1);
  }
};

inline datatype read_datatype(std::string_view message) {
  fields body(message, "a datatype");
  const std::uint64_t version_and_class = body.number(1);
  // A braced list is evaluated from left to right.
  return {static_cast<type_class>(version_and_class & 15U), body.number(3),
          static_cast<std::size_t>(body.number(4)), body.rest(), version_and_class >> 4U};
}

/// Completes "it holds", for a type that has no dtype.
inline std::string_view description_of(const datatype& type) {
  constexpr std::array<std::string_view, 11> by_class{"integers of an unusual width",
                                                      "floats of an unusual layout",
                                                      "times",
                                                      "strings",
                                                      "bit fields",
                                                      "opaque bytes",
                                                      "records",
                                                      "references",
                                                      "an enumeration",
                                                      "lists of varying length",
                                                      "arrays"};
  const auto index = static_cast<std::size_t>(type.is_text() ? type_class::string : type.kind);
  return index < by_class.size() ? by_class[index] : "an HDF5 type of a later version";
}

struct number_type {
  dtype type;
  std::endian byte_order;
};

inline std::endian byte_order_of(const datatype& type) {
  return (type.flags & 1U) != 0 ? std::endian::big : std::endian::little;
}

inline std::optional<number_type> integer_in(const datatype& type) {
  fields properties(type.properties, "an integer type");
  const bool uses_every_bit = properties.number(2) == 0 && properties.number(2) == 8 * type.size;
  if (!uses_every_bit || !std::has_single_bit(type.size) || type.size > 8) return std::nullopt;
  const dtype narrowest = (type.flags & 8U) != 0 ? dtype::int8 : dtype::uint8;
  return number_type{static_cast<dtype>(static_cast<int>(narrowest) + std::countr_zero(type.size)),
                     byte_order_of(type)};
}

/// HDF5 describes a float by the places of its fields, all of which must be those of IEEE 754.
inline std::optional<number_type> real_in(const datatype& type) {
  constexpr std::uint64_t order_and_normalization = 0x70;
  constexpr std::uint64_t implied_leading_bit = 0x20;
  for (const dtype candidate : {dtype::float32, dtype::float64, dtype::float16, dtype::bfloat16}) {
    const std::size_t bits = bits_of(candidate);
    const auto fraction = static_cast<std::size_t>(facts_of(candidate).digits - 1);
    const auto bias = static_cast<std::size_t>(facts_of(candidate).max_exponent - 1);
    fields layout(type.properties, "a float type");
    if (8 * type.size == bits && (type.flags & order_and_normalization) == implied_leading_bit &&
        type.flags >> 8U == bits - 1 && layout.number(2) == 0 && layout.number(2) == bits &&
        layout.number(1) == fraction && layout.number(1) == bits - 1 - fraction && layout.number(1) == 0 &&
        layout.number(1) == fraction && layout.number(4) == bias) {
      return number_type{candidate, byte_order_of(type)};
    }
  }
  return std::nullopt;
}

/// h5py's bool is an enumeration of one byte, with the members FALSE and TRUE.
inline std::optional<number_type> boolean_in(const datatype& type) {
  constexpr std::size_t base_type_size = 12;
  // Versions before 3 pad each name to eight bytes.
  const std::string_view members = type.version < 3 ? std::string_view("FALSE\0\0\0TRUE\0\0\0\0\0\1", 18)
                                                    : std::string_view("FALSE\0TRUE\0\0\1", 13);
  fields properties(type.properties, "an enumeration");
  properties.bytes(base_type_size);
  if (type.size != 1 || type.flags != 2 || !properties.rest().starts_with(members)) return std::nullopt;
  return number_type{dtype::boolean, std::endian::little};
}

inline std::optional<number_type> pair_of(const datatype& half, const datatype& type) {
  if (half.kind != type_class::real || half.size < 4 || 2 * half.size != type.size || !real_in(half))
    return std::nullopt;
  return number_type{half.size == 4 ? dtype::complex64 : dtype::complex128, byte_order_of(half)};
}

/// h5py's complex number is a record of two floats, `r` and `i`.
inline std::optional<number_type> complex_in(const datatype& type) {
  // A member has a name, an offset and a type. Later versions drop its unused axes, and then the padding.
  const std::size_t name_size = type.version < 3 ? 8 : 2;
  const std::size_t offset_width = type.version < 3 ? 4 : 1;
  const std::size_t type_at = name_size + offset_width + (type.version == 1 ? 28 : 0);
  const std::size_t member_size = type_at + 20;
  if (type.flags != 2 || type.properties.size() < 2 * member_size) return std::nullopt;
  const auto is_part = [&](std::size_t index, std::string_view name) {
    fields member(type.properties.substr(index * member_size), "a record");
    return before_nul(member.bytes(name_size)) == name &&
           member.number(offset_width) == index * type.size / 2 &&
           (type.version > 1 || member.number(1) == 0);
  };
  const std::string_view part = type.properties.substr(type_at, member_size - type_at);
  if (!is_part(0, "r") || !is_part(1, "i") ||
      !type.properties.substr(member_size + type_at).starts_with(part))
    return std::nullopt;
  return pair_of(read_datatype(part), type);
}

inline std::optional<number_type> number_in(const datatype& type) {
  switch (type.kind) {
    case type_class::integer:
      return integer_in(type);
    case type_class::real:
      return real_in(type);
    case type_class::enumeration:
      return boolean_in(type);
    case type_class::compound:
      return complex_in(type);
    case type_class::complex:  // The flag says that it has a real and an imaginary part of one type.
      return type.flags == 1 ? pair_of(read_datatype(type.properties), type) : std::nullopt;
    default:
      return std::nullopt;
  }
}

struct dataspace {
  extents shape{};
  bool is_null = false;  ///< It has no value, and no shape either: `h5py.Empty`.
  bool has_too_many_axes = false;
};

inline dataspace read_dataspace(std::string_view message) {
  fields body(message, "a dataspace");
  const std::uint64_t version = body.number(1);
  const std::uint64_t rank = body.number(1);
  if (version != 1 && version != 2) throw damage("a dataspace", "has an unknown version");
  body.bytes(1);  // Whether the greatest extents follow.
  dataspace space{.is_null = body.number(1) == 2 && version == 2, .has_too_many_axes = rank > max_rank};
  if (version == 1) body.bytes(4);
  while (rank <= max_rank && space.shape.size() < rank) space.shape.push_back(body.number(8));
  return space;
}

}  // namespace tenon::detail::h5
