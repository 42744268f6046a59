#pragma once

// What the values in one place of a JSON file have in common.

#include <tenon/cli/inspect/structs/identifiers.hpp>
#include <tenon/codecs/config/scalars.hpp>
#include <tenon/config.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace structs {

/// The values that one type must hold: those under one key, or the items of lists.
using json_values = std::vector<const tenon::config*>;

/// In the order of a variant's alternatives. A list is last, since it would take any single value too.
enum class json_kind { boolean, number, text, object, list, other };

inline json_kind kind_of(const tenon::config& value) {
  if (value.is_boolean()) return json_kind::boolean;
  const tenon::config* word = tenon::detail::tagged_float(value);
  if (value.is_number() ||
      (word != nullptr && word->is_string() && tenon::detail::unquoted(*word).is_number()))
    return json_kind::number;
  if (value.is_string()) return json_kind::text;
  if (value.is_array()) return json_kind::list;
  return value.is_object() && tenon::detail::tag_of(value) != "__tuple__" ? json_kind::object
                                                                          : json_kind::other;
}

inline json_values items_of(const json_values& containers) {
  json_values items;
  for (const tenon::config* container : containers) {
    for (const tenon::config& item : *container) items.push_back(&item);
  }
  return items;
}

/// Whether the last word of `key` is among `words`.
inline bool ends_with_one_of(std::string_view key, std::string_view words) {
  return is_listed(key.substr(key.rfind('_') + 1), words);
}

/// Some keys hold fractions in other files, even where this one has a whole number.
inline bool suggests_real(std::string_view key) {
  return ends_with_one_of(
      key, " alpha coef dropout eps epsilon factor pct pdrop penalty prob scale temperature theta ");
}

inline std::string number_type(const json_values& numbers, std::string_view key) {
  bool narrow = true;
  bool fits_signed = true;
  bool negative = false;
  for (const tenon::config* number : numbers) {
    if (!number->is_number_integer()) return "double";
    const bool large =
        number->is_number_unsigned() && !std::in_range<std::int64_t>(number->get<std::uint64_t>());
    narrow = narrow && !large && std::in_range<int>(number->get<std::int64_t>());
    fits_signed = fits_signed && !large;
    negative = negative || (!large && number->get<std::int64_t>() < 0);
  }
  if (narrow) return suggests_real(key) ? "double" : "int";
  if (fits_signed) return "std::int64_t";
  return negative ? "double" : "std::uint64_t";
}

/// For a key that is only ever null.
inline std::string guessed_type(std::string_view key) {
  if (suggests_real(key)) return "std::optional<double>";
  if (ends_with_one_of(key, " dim heads id inner layers len length size window "))
    return "std::optional<int>";
  return "tenon::config";
}

/// Whether the lists are weights: they are rectangular, of floats, and some are nested or long.
inline bool are_tensors(const json_values& lists) {
  constexpr std::size_t longest_setting = 256;
  bool large = false;
  bool fractions = false;
  for (const tenon::config* list : lists) {
    json_values level{list};
    for (std::size_t rank = 0; !level.empty() && level[0]->is_array(); ++rank) {
      const auto differs = [&](const tenon::config* one) {
        return !one->is_array() || one->size() != level[0]->size();
      };
      if (rank == tenon::max_rank || std::any_of(level.begin(), level.end(), differs)) return false;
      level = items_of(level);
      large = large || rank > 0 || level.size() > longest_setting;
    }
    for (const tenon::config* value : level) {
      if (!value->is_number() || std::abs(value->get<double>()) > std::numeric_limits<float>::max())
        return false;
      fractions = fractions || value->is_number_float();
    }
  }
  return large && fractions;
}

/// Whether the lists are short records, such as a word and its score, in which each place has its own kind.
inline bool are_tuples(const json_values& lists) {
  constexpr std::size_t longest = 4;
  const tenon::config& first = *lists.front();
  bool mixed = false;
  for (const tenon::config* list : lists) {
    if (list->size() != first.size() || first.size() > longest) return false;
    for (std::size_t i = 0; i < first.size(); ++i) {
      if (kind_of((*list)[i]) != kind_of(first[i]) || kind_of(first[i]) > json_kind::text) return false;
      mixed = mixed || kind_of(first[i]) != kind_of(first[0]);
    }
  }
  return mixed;
}

}  // namespace structs
