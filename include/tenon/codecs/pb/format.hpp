#pragma once

// Which wire type each C++ type has.

#include <tenon/codecs/pb/wire_type.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstdint>

namespace tenon::detail::wire {

inline constexpr const char* format_name = "pb";

/// The wire type of one value that is neither optional nor repeated.
inline wire_type wire_type_of(const schema& type, integer_encoding encoding) {
  if (type.size == 0) return wire_type::delimited;
  const bool fixed = type.kind == schema_kind::floating ||
                     (type.kind == schema_kind::integer && encoding == integer_encoding::fixed);
  if (!fixed) return wire_type::varint;
  return type.size == 8 ? wire_type::fixed64 : wire_type::fixed32;
}

inline bool is_zigzag(const schema& type, integer_encoding encoding) {
  return encoding == integer_encoding::zigzag && type.kind == schema_kind::integer;
}

inline const schema& without_optional(const schema& type) {
  const schema* content = &type;
  while (content->kind == schema_kind::optional) content = content->as<optional_schema>().content;
  return *content;
}

/// Whether a list of these can be one length-delimited run.
inline bool is_packable(const schema& element) { return without_optional(element).size != 0; }

}  // namespace tenon::detail::wire
