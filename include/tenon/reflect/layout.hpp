#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace tenon::detail {

/// Stands for an `unknown_fields` member among the types given to `lay_out`.
inline constexpr schema unknown_fields_marker{schema_kind::custom};

inline bool may_fix_length(const schema& type) {
  if (type.kind == schema_kind::optional) return may_fix_length(*type.as<optional_schema>().content);
  return type.kind == schema_kind::variant ||
         (type.kind == schema_kind::sequence && type.as<sequence_schema>().fixed_length >= 0);
}

/// Builds a struct's table from one object of it. A null type leaves the member out.
inline message_layout lay_out(std::span<const field_info> infos, const schema* const* types,
                              const void* const* members, const void* object) {
  message_layout layout;
  for (std::size_t i = 0; i < infos.size(); ++i) {
    const auto offset =
        static_cast<std::size_t>(static_cast<const char*>(members[i]) - static_cast<const char*>(object));
    if (types[i] == &unknown_fields_marker) {
      layout.unknown_offset = offset;
    } else if (types[i] != nullptr) {
      // Less one, no number wraps around to the end.
      const auto later = [&](const field_schema& other) { return other.number - 1 > infos[i].number - 1; };
      layout.fields.insert(std::ranges::find_if(layout.fields, later), {infos[i], types[i], offset});
      if (infos[i].required || may_fix_length(*types[i])) layout.counts_matter = true;
      if (infos[i].oneof != 0 && types[i]->kind == schema_kind::optional &&
          types[i]->as<optional_schema>().get(members[i]) != nullptr)
        layout.presets_oneof = true;
    }
  }
  return layout;
}

/// A table is never destroyed, because a global object may save itself in its destructor.
inline const message_layout& kept_for_good(message_layout layout) {
  return *new message_layout(std::move(layout));
}

/// For a reader that meets `field` of a oneof: clears any other member that is set by default.
inline void clear_preset_rivals(const message_layout& layout, const field_schema& field, void* object) {
  if (!layout.presets_oneof) return;
  for (const field_schema& other : layout.fields) {
    if (other.oneof == field.oneof && &other != &field && other.type->kind == schema_kind::optional) {
      other.type->as<optional_schema>().reset(other.in(object));
    }
  }
}

/// The complaint about two members of one oneof.
inline std::string rivals_text(std::string_view one, std::string_view other) {
  return in_quotes(one) + " and " + in_quotes(other) + " exclude each other";
}

/// For a writer that meets `field` of a oneof: throws if it and an earlier member are both set.
inline void check_alone_in_oneof(const message_layout& layout, const field_schema& field,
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
