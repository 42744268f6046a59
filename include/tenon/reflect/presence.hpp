#pragma once

// Which fields a writer leaves out, and what a reader does about the fields that a file leaves out.

#include <tenon/base/compiler.hpp>
#include <tenon/reflect/equal.hpp>
#include <tenon/reflect/given_fields.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string_view>

namespace tenon::detail {

/// Whether an object holds nothing but zeros and empty values, which protobuf's readers assume anyway.
inline bool is_all_zero(const schema& type, const void* object);

inline bool is_all_zero_message(const message_layout& layout, const void* object) {
  const unknown_fields* kept = layout.unknown_in(object);
  if (kept != nullptr && (!kept->empty() || unknown_store::given(*kept).was_read())) return false;
  return std::all_of(layout.fields.begin(), layout.fields.end(),
                     [&](const field_schema& field) { return is_all_zero(*field.type, field.in(object)); });
}

inline bool is_all_zero_sequence(const sequence_schema& type, const void* object) {
  const std::size_t length = type.length(object);
  for (std::size_t i = 0; i < length; ++i) {
    if (type.fixed_length < 0 || !is_all_zero(*type.element, type.at(object, i))) return false;
  }
  return true;
}

inline bool is_all_zero(const schema& type, const void* object) {
  switch (type.kind) {
    case schema_kind::message:
      return is_all_zero_message(type.as<message_schema>().layout(), object);
    case schema_kind::optional:
      return type.as<optional_schema>().get(object) == nullptr;
    case schema_kind::sequence:
      return is_all_zero_sequence(type.as<sequence_schema>(), object);
    case schema_kind::map:
      return type.as<map_schema>().length(object) == 0;
    case schema_kind::variant: {
      const alternative_schema& held = type.as<variant_schema>().held(object);
      return held.names.empty() && is_all_zero(*held.type, held.get(object));
    }
    case schema_kind::built:
      return is_all_zero(*type.as<built_schema>().settings,
                         type.as<built_schema>().settings_of(object).get());
    case schema_kind::null:
      return true;
    case schema_kind::custom:
      return false;
    default:
      return is_zero(type, object);
  }
}

/// Whether a value goes without saying: both a reader that starts from zero and one that starts from `preset`
/// get it when nothing is written. The commonest kinds are decided without a recursive call.
TENON_ALWAYS_INLINE inline bool is_implied(const schema& type, const void* value, const void* preset) {
  if (type.is_scalar()) return is_zero(type, value) && is_zero(type, preset);
  if (type.is_vector())
    return type.as<sequence_schema>().length(value) == 0 && type.as<sequence_schema>().length(preset) == 0;
  return is_all_zero(type, value) && equal(type, value, preset);
}

/// Whether proto3 has a zero for this type, which it never writes.
inline bool has_proto3_zero(const schema& type) {
  return type.is_scalar() || type.is_vector() || type.kind == schema_kind::map;
}

/// Decides which fields of one struct a protobuf writer leaves out.
class protobuf_omissions {
 public:
  TENON_ALWAYS_INLINE protobuf_omissions(const message_layout& layout, const void* object)
      : layout_(layout),
        given_(layout.notes_given_in_protobuf ? layout.given_in(object) : nullptr),
        by_value_(given_ == nullptr && !layout.absent_means_zero && !layout.readers_know_defaults) {}

  /// Whether the fields that are left out are exactly the implied ones, as in most structs.
  [[nodiscard]] bool by_value() const { return by_value_; }

  /// Whether the struct was read from a file and remembers its fields.
  [[nodiscard]] bool follows_file() const { return given_ != nullptr; }

  /// Null unless that file was of this format, and had `field` under another name.
  [[nodiscard]] const given_fields::key_path* spelling_of(const field_schema& field,
                                                          std::string_view format) const {
    return given_ != nullptr ? given_->spelling_of(layout_.index_of(field), format) : nullptr;
  }

  /// `preset` is the field's value in the object that a reader starts from.
  [[nodiscard]] TENON_ALWAYS_INLINE bool leaves_out(const field_schema& field, const void* value,
                                                    const void* preset) const {
    if (field.required) return false;
    return by_value_ ? is_implied(*field.type, value, preset) : leaves_out_unusual(field, value, preset);
  }

 private:
  TENON_NOINLINE bool leaves_out_unusual(const field_schema& field, const void* value,
                                         const void* preset) const {
    const schema& type = *field.type;
    if (given_ != nullptr) return !given_->has(layout_.index_of(field)) && equal(type, value, preset);
    if (layout_.readers_know_defaults) return equal(type, value, preset);
    return has_proto3_zero(type) ? is_all_zero(type, value) : is_implied(type, value, preset);
  }

  const message_layout& layout_;
  const given_fields* given_;
  bool by_value_;
};

/// For a reader at the end of a message whose struct has `unknown_fields`.
template <std::predicate<const field_schema&> WasGiven>
void note_given_fields(const message_layout& layout, void* object, const WasGiven& was_given) {
  given_fields& given = unknown_store::given(*layout.unknown_in(object));
  given.mark_read();
  for (const field_schema& field : layout.fields) given.set(layout.index_of(field), was_given(field));
}

inline void store_proto3_zero(const schema& type, void* object) {
  if (type.is_vector()) return type.as<sequence_schema>().clear(object);
  if (type.kind == schema_kind::map) return type.as<map_schema>().clear(object);
  if (type.size == 0) return string_at(object).clear();
  store_integer(type, object, 0);
}

/// For a protobuf reader at the end of a message: the counterpart of `protobuf_omissions`.
template <std::predicate<const field_schema&> WasGiven>
void finish_protobuf_message(const message_layout& layout, void* object, const WasGiven& was_given) {
  if (layout.notes_given_in_protobuf) note_given_fields(layout, object, was_given);
  if (!layout.absent_means_zero) return;
  for (const field_schema& field : layout.fields) {
    if (has_proto3_zero(*field.type) && !was_given(field)) store_proto3_zero(*field.type, field.in(object));
  }
}

}  // namespace tenon::detail
