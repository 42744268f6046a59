#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/presence.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

inline bool may_fix_length(const schema& type) {
  if (type.kind == schema_kind::optional) return may_fix_length(*type.as<optional_schema>().content);
  return type.kind == schema_kind::variant ||
         (type.kind == schema_kind::sequence && type.as<sequence_schema>().fixed_length >= 0);
}

inline bool has_dot(const name_set& names) {
  const auto is_dotted = [](std::string_view name) { return name.find('.') != std::string_view::npos; };
  return is_dotted(names.name) || std::any_of(names.aliases().begin(), names.aliases().end(), is_dotted);
}

/// Sets the flags that spare readers and writers the work that most structs do not need.
inline void set_flags(message_layout& layout, const void* object, bool proto3) {
  for (const field_schema& field : layout.fields) {
    const schema& type = *field.type;
    if (field.required || may_fix_length(type)) layout.needs_finishing = true;
    if (has_dot(field)) layout.has_dotted_names = true;
    if (field.oneof != 0 && type.kind == schema_kind::optional && !is_all_zero(type, field.in(object)))
      layout.presets_oneof = true;
    if (proto3 && has_proto3_zero(type) && !is_all_zero(type, field.in(object)))
      layout.absent_means_zero = true;
  }
  layout.notes_given_in_protobuf = layout.unknown_offset && !proto3;
  if (layout.notes_given_in_protobuf || layout.absent_means_zero) layout.needs_finishing = true;
}

TENON_DECL message_layout lay_out(std::span<const field_info> infos, const schema* const* types,
                                  const void* const* members, const void* object, bool proto3) {
  message_layout layout;
  for (std::size_t i = 0; i < infos.size(); ++i) {
    const auto offset =
        static_cast<std::size_t>(static_cast<const char*>(members[i]) - static_cast<const char*>(object));
    if (types[i] == &unknown_fields_marker) {
      layout.unknown_offset = offset;
    } else if (types[i] != nullptr) {
      // Subtracting 1 turns "no number" (0) into the largest value, so unnumbered fields sort last.
      const auto place = std::partition_point(
          layout.fields.begin(), layout.fields.end(),
          [&](const field_schema& field) { return field.number - 1 <= infos[i].number - 1; });
      layout.fields.insert(place, {infos[i], types[i], offset, member_bit(i)});
    }
  }
  set_flags(layout, object, proto3);
  return layout;
}

TENON_DECL void add_weights(message_layout& layout, message_layout weights) {
  layout.weights = std::move(weights.fields);
  layout.has_dotted_names = layout.has_dotted_names || weights.has_dotted_names;
}

TENON_DECL const message_layout& kept_for_good(message_layout layout) {
  return *new message_layout(std::move(layout));
}

TENON_DECL std::string rivals_text(std::string_view one, std::string_view other) {
  return text_from({quote(one), " and ", quote(other), " exclude each other"});
}

TENON_DECL void check_alone_in_oneof(const message_layout& layout, const field_schema& field,
                                     const void* object) {
  const auto is_set = [&](const field_schema& one) {
    return one.oneof == field.oneof && one.type->kind == schema_kind::optional &&
           one.type->as<optional_schema>().get(one.in(object)) != nullptr;
  };
  if (!is_set(field)) return;
  if (const field_schema* other = std::find_if(layout.fields.data(), &field, is_set); other != &field) {
    throw error(errc::duplicate, rivals_text(field.name, other->name));
  }
}

}  // namespace tenon::detail
