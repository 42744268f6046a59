#pragma once

// Booleans, integers, enums and floats, between an object and their bits on the wire.

#include <tenon/base/varint.hpp>
#include <tenon/codecs/pb/cursor.hpp>
#include <tenon/codecs/pb/format.hpp>
#include <tenon/reflect/scalars.hpp>

#include <cstdint>
#include <string>

namespace tenon::detail::wire {

inline std::uint64_t wire_bits(const schema& type, const void* object, integer_encoding encoding) {
  const std::uint64_t bits = load_integer(type, object);
  return is_zigzag(type, encoding) ? to_zigzag(bits) : bits;
}

/// libprotobuf truncates a number to its field's width; here that is an error. `start` is where the number
/// was read.
inline void check_number(const cursor& from, const char* start, const schema& type, std::uint64_t bits) {
  const auto as_signed = static_cast<std::int64_t>(bits);
  const auto text = [&] { return type.is_signed ? std::to_string(as_signed) : std::to_string(bits); };
  if (!fits(type, type.is_signed ? wide_integer::of(as_signed) : wide_integer{bits})) {
    from.fail(errc::out_of_range, start,
              text_from({"expected a number from ", range_of(type), ", found ", text()}));
  }
  if (type.kind == schema_kind::enumeration) {
    const auto& known = type.as<enum_schema>();
    if (!known.open && find_enumerator(known.values, as_signed) == nullptr) {
      from.fail(errc::unknown_name, start, "unknown enum number " + text());
    }
  }
}

/// A quick test that `type` can hold `bits`. Most numbers pass; the rest need `check_number`.
inline bool plainly_holds(const schema& type, std::uint64_t bits) {
  if (type.kind == schema_kind::integer) return bits < 0x80 || type.size == 8;
  if (type.kind == schema_kind::enumeration) return bits < 0x80 && type.as<enum_schema>().open;
  return bits <= 1 || type.kind == schema_kind::floating;
}

inline void read_number(cursor& from, const schema& type, void* object, integer_encoding encoding) {
  const char* start = from.position();
  const wire_type encoded = wire_type_of(type, encoding);
  std::uint64_t bits = from.number(encoded);
  if (is_zigzag(type, encoding)) bits = from_zigzag(bits);
  if (encoded == wire_type::fixed32 && type.is_signed) {
    bits = static_cast<std::uint64_t>(static_cast<std::int32_t>(bits));
  }
  if (!plainly_holds(type, bits)) check_number(from, start, type, bits);
  store_integer(type, object, bits);
}

}  // namespace tenon::detail::wire
