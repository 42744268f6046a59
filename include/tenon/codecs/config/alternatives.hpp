#pragma once

// Which alternative of a variant a config is meant for.

#include <tenon/codecs/config/scalars.hpp>
#include <tenon/codecs/config/tagged.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace tenon::detail {

/// By its name or alias, or by its name in the other case.
inline const field_schema* field_for_key(const message_layout& layout, std::string_view key) {
  if (const field_schema* exact = layout.find(key)) return exact;
  for (const field_schema& field : layout.fields) {
    if (is_respelling(key, field.name)) return &field;
  }
  return nullptr;
}

enum class fitness { none, converted, exact };

inline fitness fitness_of(const schema& type, const config& item, json::dialect dialect);

inline fitness list_fitness(const sequence_schema& type, const config& item, json::dialect dialect) {
  const config& list = without_tuple(item);
  if (!list.is_array()) return std::min(fitness::converted, fitness_of(*type.element, item, dialect));
  if (type.fixed_length >= 0 && static_cast<std::size_t>(type.fixed_length) != list.size())
    return fitness::none;
  fitness worst = fitness::exact;
  for (const config& element : list) worst = std::min(worst, fitness_of(*type.element, element, dialect));
  return worst;
}

inline fitness fitness_of(const schema& type, const config& item, json::dialect dialect) {
  const auto grade = [](bool exact, bool converted = false) {
    return exact ? fitness::exact : converted ? fitness::converted : fitness::none;
  };
  const bool quoted = item.is_string() && dialect == json::dialect::protobuf;
  switch (type.kind) {
    case schema_kind::boolean:
      return grade(item.is_boolean());
    case schema_kind::integer: {
      const auto number = whole_number(item);
      const bool held = number && fits(type, *number);
      return grade(held && item.is_number_integer(), held || quoted);
    }
    case schema_kind::floating:
      return grade(item.is_number_float() || tagged_float(item) != nullptr, item.is_number() || quoted);
    case schema_kind::string:
    case schema_kind::bytes:
      return grade(item.is_string(), as_word(item).is_string());
    case schema_kind::enumeration:
      return grade(item.is_string() && find_word(type.as<enum_schema>(), text_of(item), dialect) != nullptr);
    case schema_kind::message:
      if (!item.is_object()) return fitness::none;
      for (const auto& member : members_of(item)) {
        if (field_for_key(type.as<message_schema>().layout(), member.first) == nullptr)
          return fitness::converted;
      }
      return fitness::exact;
    case schema_kind::optional:
      return item.is_null() ? fitness::exact : fitness_of(*type.as<optional_schema>().content, item, dialect);
    case schema_kind::sequence:
      return list_fitness(type.as<sequence_schema>(), item, dialect);
    case schema_kind::map:
      return grade(without_tuple(item).is_object());
    case schema_kind::null:
      return grade(item.is_null());
    default:
      return fitness::converted;  // Only reading it would tell.
  }
}

/// Among the alternatives without a class name, the first that fits best; null if none fits.
inline const alternative_schema* choose_by_kind(const variant_schema& type, const config& item,
                                                json::dialect dialect) {
  const alternative_schema* best = nullptr;
  fitness to_beat = fitness::none;
  for (const alternative_schema& candidate : type.alternatives) {
    if (!candidate.names.empty()) continue;
    if (const fitness fit = fitness_of(*candidate.type, item, dialect); fit > to_beat) {
      best = &candidate;
      to_beat = fit;
    }
  }
  return best;
}

}  // namespace tenon::detail
