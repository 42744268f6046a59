#pragma once

// What to do for each tag of one byte, worked out once for each struct. Most records are the first of their
// field and have such a tag, so the reader needs none of its general rules for them.

#include <tenon/codecs/pb/format.hpp>
#include <tenon/codecs/pb/wire_type.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace tenon::detail::wire {

struct shortcut {
  enum class form : std::uint8_t { text, number, message, list, map };

  std::uint16_t tag = 0x100;  ///< No byte has this value.
  shortcut::form action{};
  std::uint64_t bit = 0;       ///< The field's own, among those that a message has met.
  std::uint64_t blockers = 0;  ///< That bit, and those of its oneof.
  std::size_t offset = 0;
  void* (*emplace)(void*) = nullptr;  ///< Null unless the member is an optional.
  const schema* type = nullptr;       ///< Inside any optional.
  std::uint64_t largest = 0;          ///< The numbers up to this need no check.
  const field_schema* field = nullptr;

  [[nodiscard]] void* place_in(void* object) const {
    void* const member = static_cast<char*>(object) + offset;
    return emplace != nullptr ? emplace(member) : member;
  }
};

/// By field number.
struct shortcut_table {
  std::array<shortcut, 16> by_number{};
};

/// Sets the action, and gives false if the field has none.
inline bool choose_action(shortcut& step, const field_schema& field) {
  using form = shortcut::form;
  const schema& type = *step.type;
  if (type.is_repeated()) {
    step.action = type.kind == schema_kind::map ? form::map : form::list;
    return type.kind == schema_kind::map || type.is_vector();
  }
  if (type.size == 0) {
    step.action = type.is_scalar() ? form::text : form::message;
    return type.is_scalar() || type.kind == schema_kind::message;
  }
  step.action = form::number;
  step.largest = largest_value(type);
  if (type.kind == schema_kind::enumeration && !type.as<enum_schema>().open) {
    const auto lists = [&](std::uint64_t number) {
      return find_enumerator(type.as<enum_schema>().values, static_cast<std::int64_t>(number)) != nullptr;
    };
    for (step.largest = 0; lists(step.largest + 1);) ++step.largest;
    if (!lists(0)) return false;
  }
  return type.kind != schema_kind::floating && field.encoding == integer_encoding::varint;
}

inline shortcut_table shortcuts_for(const message_layout& layout) {
  shortcut_table table;
  // The fields are sorted by number, so those with short tags come first, and each has a bit.
  for (const field_schema& field : layout.fields) {
    if (field.number >= table.by_number.size() || (field.oneof != 0 && layout.presets_oneof)) continue;
    shortcut step{.bit = std::uint64_t{1} << layout.index_of(field),
                  .offset = field.offset,
                  .type = field.type,
                  .field = &field};
    if (field.type->kind == schema_kind::optional) {
      step.emplace = field.type->as<optional_schema>().emplace;
      step.type = field.type->as<optional_schema>().content;
    }
    if (!choose_action(step, field)) continue;
    const wire_type encoded =
        step.action == shortcut::form::number ? wire_type::varint : wire_type::delimited;
    step.tag = static_cast<std::uint16_t>(field.number << 3U | static_cast<unsigned>(encoded));
    for (const field_schema& rival : layout.fields) {
      const bool blocks = &rival == &field || (field.oneof != 0 && rival.oneof == field.oneof);
      if (blocks) step.blockers |= member_bit(layout.index_of(rival));
    }
    table.by_number[field.number] = step;
  }
  return table;
}

}  // namespace tenon::detail::wire
