#pragma once

// Which fields a message may have, and how often.

#include <tenon/base/compiler.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/pbtxt/events.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::pbtxt {

struct slot {
  const schema* type = nullptr;
  void* object = nullptr;
};

inline constexpr std::ptrdiff_t unseen = -1;

/// A struct that is being filled.
struct message_state {
  const message_schema& type;
  const message_layout& layout;
  void* object;
  std::ptrdiff_t* counts;  ///< For each field, its values so far, or `unseen`.
  bool has_values;

  [[nodiscard]] std::ptrdiff_t& count_of(const field_schema& field) const {
    return counts[&field - layout.fields.data()];
  }
};

/// `what` is "field" or "class".
[[noreturn]] TENON_COLD inline void fail_unknown(std::string_view what, std::string_view name,
                                                 const std::vector<std::string_view>& known, const char* at) {
  fail(at, text_from({"unknown ", what, " ", in_quotes(name), suggestion(name, known)}), errc::unknown_name);
}

inline void claim_oneof(const message_state& message, const field_schema& field, const char* at) {
  for (const field_schema& other : message.layout.fields) {
    if (other.oneof == field.oneof && message.count_of(other) != unseen) {
      fail(at, rivals_text(field.name, other.name), errc::duplicate);
    }
  }
  clear_preset_rivals(message.layout, field, message.object);
}

/// As in proto3, a plain zero does not count as given.
inline bool is_plain_zero(const message_state& message, const field_schema& field) {
  return field.type->is_scalar() && !field.required && is_zero(*field.type, field.in(message.object)) &&
         is_zero(*field.type, field.in(message.type.defaults()));
}

/// Where the values of `field` go. A list in the text replaces the struct's default.
TENON_ALWAYS_INLINE inline slot start_field(const message_state& message, const field_schema& field,
                                            const char* at) {
  const bool first = message.count_of(field) == unseen;
  if (first) {
    if (field.oneof != 0 && (message.has_values || message.layout.presets_oneof))
      claim_oneof(message, field, at);
    message.count_of(field) = 0;
  }
  slot place{field.type, field.in(message.object)};
  while (place.type->kind == schema_kind::optional) {
    const auto& holder = place.type->as<optional_schema>();
    place = {holder.content, first ? holder.emplace(place.object) : holder.get_or_emplace(place.object)};
  }
  if (place.type->kind == schema_kind::sequence) {
    if (first) place.type->as<sequence_schema>().clear(place.object);
  } else if (place.type->kind == schema_kind::map) {
    if (first) place.type->as<map_schema>().clear(place.object);
  } else if (!first && !is_plain_zero(message, field)) {
    fail(at, "given twice, but it takes one value", errc::duplicate);
  }
  return place;
}

/// For a list given to a field that is not repeated: only a variant may have a place for it.
inline slot list_alternative(slot place, const char* at) {
  if (place.type->kind == schema_kind::variant) {
    for (const alternative_schema& alternative : place.type->as<variant_schema>().alternatives) {
      if (alternative.type->is_repeated()) return {alternative.type, alternative.emplace(place.object)};
    }
  }
  fail(at, "expected one value, found a list", errc::type_mismatch);
}

/// The length that `object` must have, or -1.
inline std::ptrdiff_t required_length(const schema& type, const void* object) {
  switch (type.kind) {
    case schema_kind::sequence:
      return type.as<sequence_schema>().fixed_length;
    case schema_kind::optional:
      return required_length(*type.as<optional_schema>().content, type.as<optional_schema>().get(object));
    case schema_kind::variant: {
      const alternative_schema& held = type.as<variant_schema>().held(object);
      return required_length(*held.type, held.get(object));
    }
    default:
      return -1;
  }
}

inline void check_complete(const message_state& message, const char* start) {
  for (const field_schema& field : message.layout.fields) {
    const std::ptrdiff_t count = message.count_of(field);
    if (count == unseen) {
      if (field.required) fail(start, "missing field " + in_quotes(field.name), errc::missing);
    } else if (const std::ptrdiff_t length = required_length(*field.type, field.in(message.object));
               count < length) {
      fail(start, text_from({"expected ", length, " values of ", in_quotes(field.name), ", found ", count}),
           errc::shape_mismatch);
    }
  }
}

}  // namespace tenon::detail::pbtxt
