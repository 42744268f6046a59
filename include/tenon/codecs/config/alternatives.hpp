#pragma once

// Which alternative of a variant a config is meant for.

#include <tenon/codecs/alternative_fit.hpp>
#include <tenon/codecs/config/keys.hpp>
#include <tenon/codecs/config/reading_schema.hpp>
#include <tenon/codecs/config/scalars.hpp>
#include <tenon/codecs/config/tagged.hpp>
#include <tenon/codecs/config/tensors.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Whether a value that is no list can stand for one. It gives a vector of one item. Only a number fills an
/// array, as 3 does for a kernel size of [3, 3]: Keras shortens nothing else, and a string such as the merge
/// "i n" would be repeated in silence.
inline bool stands_for_list(const sequence_schema& type, const config& item, json::dialect dialect) {
  return dialect == json::dialect::python &&
         (type.fixed_length < 0 || item.is_number() || tagged_float(item) != nullptr);
}

/// The name by which `item` asks for one of the variant's classes. Empty if it asks for none of them.
inline std::string_view named_class_in(const variant_schema& type, const config& item) {
  const auto own_name = [&](std::string_view name) -> const std::string_view* {
    const alternative_schema* found = type.find(name);
    return found == nullptr ? nullptr : &*std::find(found->names.begin(), found->names.end(), name);
  };
  const std::string_view* name = nullptr;
  if (!type.class_key.empty()) {
    name = own_name(find_text(item, type.class_key));
  } else if (!tag_of(item).empty()) {
    name = find_class(item, own_name);
  }
  return name != nullptr ? *name : std::string_view();
}

/// Rates how well a config fits a type, without reading it.
class config_rater {
 public:
  /// `depth` is that of the value at which the rating starts.
  config_rater(const json::read_options& options, alternative_ranking& ranking, std::size_t depth)
      : options_(options), ranking_(ranking), depth_(depth) {}

  /// Among the alternatives that have `class_name`. If that is empty, among those without a name, or among
  /// all if `item` lacks the variant's `class_key`.
  rated_alternative best(const variant_schema& type, const config& item, std::string_view class_name) {
    const bool lacks_key =
        !type.class_key.empty() && item.is_object() && find_key(item, type.class_key) == nullptr;
    // One item may be rated both with a name and without, so each way has an address of its own.
    const void* const place = class_name.empty() ? static_cast<const void*>(&item) : &members_of(item);
    return ranking_.best(type, place, [&](const alternative_schema& one) {
      if (!class_name.empty())
        return one.answers_to(class_name) ? rate_class(type, *one.type, item) : fit{fitness::none};
      if (!one.names.empty() && !lacks_key) return fit{fitness::none};
      fit how = rate(*one.type, item);
      if (!one.names.empty() && how.keys == 0 && !how.opaque) return fit{fitness::none};
      how.has_every_member = lacks_key;  // tenon would have written the key.
      return how;
    });
  }

 private:
  fit rate_class(const variant_schema& type, const schema& named, const config& item) {
    if (type.class_key.empty()) {
      fit whole{.keys = item.size()};
      whole.add_value(rate_inner(named, body_of(item)));
      return whole;
    }
    const config* const outer = std::exchange(class_value_, find_key(item, type.class_key));
    fit whole = rate(named, item);
    class_value_ = outer;
    whole.grade = std::max(whole.grade, fitness::faulty);
    return whole;
  }

  fit rate(const schema& type, const config& item) {
    switch (type.kind) {
      case schema_kind::message:
        return rate_message(type.as<message_schema>().layout(), item);
      case schema_kind::optional:
        return item.is_null() ? fit{} : rate(*type.as<optional_schema>().content, item);
      case schema_kind::sequence:
        return rate_list(type.as<sequence_schema>(), item);
      case schema_kind::map:
        return rate_map(type.as<map_schema>(), item);
      case schema_kind::variant:
        return best(type.as<variant_schema>(), item, named_class_in(type.as<variant_schema>(), item)).how;
      case schema_kind::custom:
        return rate_custom(type.as<reading_schema>(), item);
      default:
        // An object that stands for a scalar, such as a tagged float, is taken with all its keys.
        return {.grade = rate_scalar(type, item).grade, .keys = item.is_object() ? item.size() : 0};
    }
  }

  /// One level further down. Past the limit, the reader will give the error.
  fit rate_inner(const schema& type, const config& item) {
    if (depth_ >= options_.limits.depth) return {fitness::converted};
    ++depth_;
    const fit found = rate(type, item);
    --depth_;
    return found;
  }

  [[nodiscard]] fit rate_scalar(const schema& type, const config& item) const {
    const bool protobuf = options_.dialect == json::dialect::protobuf;
    const bool quoted = item.is_string() && protobuf;
    switch (type.kind) {
      case schema_kind::boolean:
        return fit::graded(item.is_boolean());
      case schema_kind::integer: {
        const auto number = whole_number(item);
        const bool held = number && fits(type, *number);
        return fit::graded(held && item.is_number_integer(), held || quoted);
      }
      case schema_kind::floating:
        return fit::graded(item.is_number_float() || tagged_float(item) != nullptr,
                           item.is_number() || quoted);
      case schema_kind::enumeration: {
        const auto& words = type.as<enum_schema>();
        const config& word = as_word(item);
        const bool known = word.is_string() && find_word(words, text_of(word), options_.dialect) != nullptr;
        return fit::graded(known && item.is_string(),
                           known || (item.is_number() && (words.open || protobuf)));
      }
      case schema_kind::null:
        return fit::graded(item.is_null());
      default:
        return fit::graded(item.is_string(), as_word(item).is_string());
    }
  }

  fit rate_message(const message_layout& layout, const config& item) {
    if (!without_tuple(item).is_object()) return {fitness::none};
    fit whole;
    std::vector<bool> filled(layout.fields.size());
    const auto add = [&](const field_schema& field, const config& content) {
      if (content.is_null() && null_is_absent(options_, field)) return;
      filled[layout.index_of(field)] = true;
      whole.add_member(field, rate_inner(*field.type, content));
    };
    const std::vector<nested_value> weights = weight_values(layout, item, options_);
    add_weights(layout, weights, whole);
    for (const auto& [key, content] : members_of(item)) {
      if (const field_schema* field = field_for_key(layout, key)) {
        ++whole.keys;
        add(*field, content);
      } else if (&content == class_value_ || is_among(weights, content) || leads_into(layout, key)) {
        ++whole.keys;
      } else {
        whole.add_skipped(layout.unknown_offset || options_.unknown == unknown::ignore);
      }
    }
    for (const nested_value& nested : nested_values(layout, item)) {
      ++whole.inner_keys;
      add(*nested.field, *nested.content);
    }
    for (const field_schema& field : layout.fields) {
      if (!filled[layout.index_of(field)]) whole.add_unfilled(field);
    }
    return whole;
  }

  static bool is_among(const std::vector<nested_value>& values, const config& content) {
    return std::any_of(values.begin(), values.end(),
                       [&](const nested_value& one) { return one.content == &content; });
  }

  void add_weights(const message_layout& layout, const std::vector<nested_value>& given, fit& whole) {
    auto next = given.begin();
    for (const field_schema& weight : layout.weights) {
      if (next != given.end() && next->field == &weight) {
        whole.add_value(rate_inner(*weight.type, *next++->content));
      } else if (weight.required) {
        whole.add_unfilled(weight);
      }
    }
  }

  fit rate_list(const sequence_schema& type, const config& item) {
    const config& list = without_tuple(item);
    if (!list.is_array()) {
      if (!stands_for_list(type, item, options_.dialect)) return {fitness::none};
      fit single = rate(*type.element, item);
      single.lower_to(fitness::converted);
      return single;
    }
    if (type.fixed_length >= 0 && static_cast<std::size_t>(type.fixed_length) != list.size())
      return {fitness::none};
    fit whole;
    for (const config& element : list) whole.add_item(rate_inner(*type.element, element));
    return whole;
  }

  fit rate_map(const map_schema& type, const config& item) {
    if (!without_tuple(item).is_object()) return {fitness::none};
    fit whole{.keys = item.size()};
    for (const config& content : item) whole.add_value(rate_inner(*type.value, content));
    whole.ruled_out = whole.grade == fitness::faulty;
    return whole;
  }

  fit rate_tuple(std::span<const schema* const> parts, const config& item) {
    const config& list = without_tuple(item);
    if (!list.is_array() || list.size() != parts.size()) return {fitness::none};
    fit whole;
    for (std::size_t i = 0; i < parts.size(); ++i) whole.add_item(rate_inner(*parts[i], list[i]));
    return whole;
  }

  static fit rate_tensor(const reading_schema& type, const config& item) {
    const config* first = &item;
    for (std::size_t rank = 0; rank < max_rank && first->is_array() && !first->empty(); ++rank)
      first = &first->front();
    const bool numeric = first->is_number() || first->is_boolean() || tagged_float(*first) != nullptr;
    if (!numeric && !(first->is_array() && first->empty())) return {fitness::none};
    if (!type.takes_shape(listed_shape(item))) return {fitness::faulty};
    return fit::graded(item.is_array(), true);
  }

  fit rate_custom(const reading_schema& type, const config& item) {
    if (type.settings != nullptr) return rate(*type.settings, item);
    if (!type.parts.empty()) return rate_tuple(type.parts, item);
    if (type.takes_shape != nullptr) return rate_tensor(type, item);
    if (!type.takes_anything) return {.grade = fitness::converted, .opaque = true};
    const std::size_t own = item.is_object() ? item.size() : 0;
    return {.grade = fitness::converted, .keys = own, .inner_keys = count_keys(item, depth_) - own};
  }

  [[nodiscard]] std::size_t count_keys(const config& item, std::size_t depth) const {
    std::size_t count = item.is_object() ? item.size() : 0;
    if (!item.is_structured() || depth >= options_.limits.depth) return count;
    for (const config& inner : item) count += count_keys(inner, depth + 1);
    return count;
  }

  const json::read_options& options_;
  alternative_ranking& ranking_;
  std::size_t depth_;
  const config* class_value_ = nullptr;  // Of the innermost variant with a `class_key`.
};

}  // namespace tenon::detail
