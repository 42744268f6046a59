#pragma once

// Which fields a message may have, and how often.

#include <tenon/base/compiler.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/pbtxt/characters.hpp>
#include <tenon/codecs/pbtxt/events.hpp>
#include <tenon/codecs/pbtxt/scan.hpp>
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

/// How many values a field has had.
struct tally {
  std::size_t message = 0;  ///< The `serial` of the message that it counts for.
  std::ptrdiff_t count = 0;
};

/// A struct that is being filled. One state serves many messages in turn.
struct message_state {
  const message_schema* type = nullptr;
  const message_layout* layout = nullptr;
  void* object = nullptr;
  const field_schema* field = nullptr;  ///< The last known field that was given.
  /// Changes with each message, which makes all tallies stale without the cost of clearing them.
  std::size_t serial = 0;
  std::vector<tally> tallies;  ///< At least one for each field.

  [[nodiscard]] std::size_t index_of(const field_schema& one) const { return layout->index_of(one); }

  /// The field's values so far, or `unseen`.
  [[nodiscard]] std::ptrdiff_t count_of(const field_schema& one) const {
    const tally& counted = tallies[index_of(one)];
    return counted.message == serial ? counted.count : unseen;
  }
};

/// `what` is "field" or "class".
[[noreturn]] TENON_COLD inline void fail_unknown(std::string_view what, std::string_view name,
                                                 const std::vector<std::string_view>& known, const char* at) {
  fail(at, text_from({"unknown ", what, " ", quote(name), suggestion(name, known)}), errc::unknown_name);
}

TENON_NOINLINE inline void claim_oneof(const message_state& message, const field_schema& field,
                                       const char* at) {
  for (const field_schema& other : message.layout->fields) {
    if (other.oneof == field.oneof && message.count_of(other) != unseen) {
      fail(at, rivals_text(field.name, other.name), errc::duplicate);
    }
  }
  clear_preset_rivals(*message.layout, field, message.object);
}

/// As in proto3, a field that is not optional and still holds zero may be given again.
TENON_NOINLINE inline bool is_plain_zero(const message_state& message, const field_schema& field) {
  return field.type->is_scalar() && !field.required && is_zero(*field.type, field.in(message.object)) &&
         is_zero(*field.type, field.in(message.type->defaults()));
}

/// Whether the identifier that starts `text` is the field's name, and more text follows it. `text` must be
/// longer than any `name_prefix`.
inline bool starts_with_name(std::string_view text, const field_schema& field) {
  const std::size_t size = field.name.size();
  if (!field.prefix.starts(little_endian_word(text.data()))) return false;
  if (size > name_prefix::longest && (text.size() <= size || !same_name(field.name, {text.data(), size})))
    return false;
  return !is(letter | digit, text[size]);
}

/// Does the work of `start_field` in the two commonest cases, where the values go to the member itself: a
/// plain field that is given first, and a list or map that goes on. Gives false for any other.
inline bool start_simple_field(message_state& message, const field_schema& field) {
  tally& counted = message.tallies[message.index_of(field)];
  if (counted.message == message.serial) {
    if (!field.type->is_repeated()) return false;
  } else {
    if (field.oneof != 0) return false;
    if (!field.type->is_scalar() && field.type->kind != schema_kind::message) return false;
    counted = {message.serial, 0};
  }
  message.field = &field;
  return true;
}

/// Where the values of `field` go. A list in the text replaces the struct's default.
TENON_ALWAYS_INLINE inline slot start_field(message_state& message, const field_schema& field,
                                            const char* at) {
  tally& counted = message.tallies[message.index_of(field)];
  const bool first = counted.message != message.serial;
  if (first) {
    if (field.oneof != 0 && (message.field != nullptr || message.layout->presets_oneof))
      claim_oneof(message, field, at);
    counted = {message.serial, 0};
  }
  message.field = &field;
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
  for (const field_schema& field : message.layout->fields) {
    const std::ptrdiff_t count = message.count_of(field);
    if (count == unseen) {
      if (field.required) fail(start, "missing field " + in_quotes(field.name), errc::missing);
    } else if (const std::ptrdiff_t length = required_length(*field.type, field.in(message.object));
               count < length) {
      fail(start, text_from({"expected ", length, " values of ", quote(field.name), ", found ", count}),
           errc::shape_mismatch);
    }
  }
}

}  // namespace tenon::detail::pbtxt
