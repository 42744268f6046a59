#pragma once

#include <tenon/codecs/config/alternatives.hpp>
#include <tenon/codecs/config/key_order.hpp>
#include <tenon/codecs/config/read_struct.ipp>
#include <tenon/codecs/config/reader.hpp>
#include <tenon/codecs/config/scalars.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_DECL void config_reader::read(const schema& type, void* object, const config& item) {
  switch (type.kind) {
    case schema_kind::message:
      return message(type.as<message_schema>().layout(), object, item);
    case schema_kind::optional: {
      const auto& optional = type.as<optional_schema>();
      return item.is_null() ? optional.reset(object)
                            : read(*optional.content, optional.emplace(object), item);
    }
    case schema_kind::sequence:
      return sequence(type.as<sequence_schema>(), object, item);
    case schema_kind::map:
      return map(type.as<map_schema>(), object, item);
    case schema_kind::variant: {
      const alternative_schema& chosen = choose(type.as<variant_schema>(), item);
      return inside(type.as<variant_schema>(), chosen, item,
                    [&](const config& body) { read(*chosen.type, chosen.emplace(object), body); });
    }
    case schema_kind::null:
      if (!item.is_null()) throw unexpected_value("null", item);
      return;
    case schema_kind::custom:
      return type.as<reading_schema>().read(object, item, *this);
    default: {
      // Keras writes one axis as -1 or as [-1], depending on its version.
      const bool listed = policy_ != nullptr && item.is_array() && item.size() == 1;
      return scalar_from_config(type, object, listed ? item[0] : item, options_.dialect);
    }
  }
}

TENON_DECL const alternative_schema& config_reader::choose(const variant_schema& type, const config& item) {
  const std::string required = policy_ == nullptr ? std::string() : policy_->required_name(item);
  const alternative_schema* chosen =
      choose_named(type, item, required.empty() ? named_class_in(type, item) : required);
  if (chosen == nullptr)
    chosen = config_rater(options_, ranking_, path.depth()).best(type, item, {}).alternative;
  if (chosen != nullptr) return *chosen;
  const std::vector<std::string_view> known = type.class_names();
  if (const config* name = type.class_key.empty() ? nullptr : find_key(item, type.class_key)) {
    enter(type.class_key);
    throw name->is_string() ? unknown_class(text_of(*name), known)
                            : unexpected_value("the name of a class", *name);
  }
  if ((known.empty() && !type.alternatives.empty()) || !type.class_key.empty())
    throw error(errc::type_mismatch, {"no alternative of this field takes ", shown(item)});
  missing_class = required.empty() ? class_label(item) : required;
  throw unknown_class(missing_class, known);
}

TENON_DECL const alternative_schema* config_reader::choose_named(const variant_schema& type,
                                                                 const config& item, std::string_view name) {
  const alternative_schema* chosen = name.empty() ? nullptr : type.find(name);
  if (chosen == nullptr) return nullptr;
  const auto has_name = [&](const alternative_schema& one) { return one.answers_to(name); };
  const alternative_schema* const end = type.alternatives.data() + type.alternatives.size();
  const auto count = static_cast<std::size_t>(std::count_if(chosen, end, has_name));
  if (count == 1) return chosen;
  if (choices == nullptr)
    return config_rater(options_, ranking_, path.depth()).best(type, item, name).alternative;
  if (choices_met_ == choices->size()) choices->emplace_back();
  namesake_choice& choice = (*choices)[choices_met_++];
  if (choice.count != count) choice = {0, count};
  for (std::size_t skipped = choice.taken; skipped > 0; --skipped)
    chosen = std::find_if(chosen + 1, end, has_name);
  return chosen;
}

TENON_DECL const config& config_reader::list_of(std::size_t length, const config& item) {
  const config& list = without_tuple(item);
  if (!list.is_array()) throw unexpected_value(text_from({"a list of ", length}), item);
  if (list.size() != length)
    throw error(errc::shape_mismatch, {"expected a list of ", length, ", found ", shown(list)});
  return list;
}

TENON_DECL void config_reader::sequence(const sequence_schema& type, void* object, const config& item) {
  const config& list = without_tuple(item);
  const bool fixed = type.fixed_length >= 0;
  const auto length = static_cast<std::size_t>(type.fixed_length);
  if (fixed && (list.is_array() || !stands_for_list(type, item, options_.dialect))) list_of(length, item);
  type.clear(object);
  const std::size_t copies = fixed && !list.is_array() ? length : 1;
  std::size_t index = 0;
  each_item(item, [&](const config& element) {
    for (std::size_t i = 0; i < copies; ++i) {
      type.append(object, index++, [&](void* slot) { read(*type.element, slot, element); });
    }
  });
}

TENON_DECL void config_reader::string_map(const map_schema& type, void* object,
                                          const config::object_t& members) {
  std::vector<key_start> sorted;
  sorted.reserve(members.size());
  for (const auto& member : members)
    sorted.push_back(key_start::of(member.first, sorted.size(), member.first.size()));
  sort_keys(sorted);
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const auto& [key, content] = members.data()[sorted[i].position];
    enter(key);
    read(*type.value, type.slot(object, key), content);
    if (type.length(object) == i) throw error(errc::duplicate, "this key is given twice");
    path.leave();
  }
}

TENON_DECL void config_reader::map(const map_schema& type, void* object, const config& item) {
  if (!item.is_object()) throw unexpected_value("an object", item);
  const std::vector<field_schema>& parts = type.entry->layout().fields;
  const bool textual = type.key->kind == schema_kind::string || type.key->kind == schema_kind::bytes;
  type.clear(object);
  constexpr std::size_t worth_sorting = 1000;
  if (type.key->kind == schema_kind::string && item.size() >= worth_sorting)
    return string_map(type, object, members_of(item));
  for (const auto& [key, content] : members_of(item)) {
    enter(key);
    const erased_object entry = type.make_entry();
    const config name = textual ? config(key) : unquoted(key);
    scalar_from_config(*type.key, parts[0].in(entry.get()), name, options_.dialect);
    read(*type.value, parts[1].in(entry.get()), content);
    const std::size_t before = type.length(object);
    type.insert(object, entry.get());
    if (type.length(object) == before) throw error(errc::duplicate, "this key is given twice");
    path.leave();
  }
}

}  // namespace tenon::detail
