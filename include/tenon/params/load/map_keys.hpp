#pragma once

// Tells where a map's key ends in a dotted name, by the members of the map's values.

#include <tenon/params/index/names.hpp>
#include <tenon/params/load/context.hpp>
#include <tenon/reflect/describe.hpp>

#include <algorithm>
#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// Whether a member could take the name `rest`, which is relative to its struct.
inline bool could_take(const weight_member& member, std::string_view rest) {
  if (member.field == nullptr) return false;
  if (member.field->answers_to(rest)) return true;
  for (std::size_t dot = rest.find('.'); !member.is_tensor && dot != std::string_view::npos;
       dot = rest.find('.', dot + 1)) {
    if (member.field->answers_to(rest.substr(0, dot))) return true;
  }
  return std::any_of(member.field->words.begin(), member.field->words.end(), [&](const weight_word& word) {
    if (word.kind < word_kind::part) return false;
    const std::size_t mark = word.text.find(item_mark);
    return mark == std::string_view::npos ? rest == word.text
                                          : rest.starts_with(word.text.substr(0, mark)) &&
                                                rest.ends_with(word.text.substr(mark + item_mark.size()));
  });
}

/// The key in `name`: its first part if a member could take the rest, or else the longest start for which one
/// could. Empty if there is none.
inline std::string_view key_in(std::string_view name, std::span<const weight_member> members) {
  const auto ends_key = [&](std::size_t dot) {
    return std::any_of(members.begin(), members.end(),
                       [&](const weight_member& member) { return could_take(member, name.substr(dot + 1)); });
  };
  const std::size_t first = name.find('.');
  if (first == std::string_view::npos) return {};
  if (ends_key(first)) return name.substr(0, first);
  for (std::size_t dot = name.rfind('.'); dot != first; dot = name.rfind('.', dot - 1)) {
    if (ends_key(dot)) return name.substr(0, dot);
  }
  return {};
}

/// The keys for the map `name`, whose values are structs with `members`.
inline std::vector<std::string_view> keys_for(const offered_weights& offered, std::string_view name,
                                              std::span<const weight_member> members) {
  std::vector<std::string_view> keys;
  std::set<std::string_view> explained;  // The first parts of the keys.
  for (const std::string_view rest : children_of(offered, name, true)) {
    const std::string_view key = key_in(rest, members);
    if (key.empty() || (!keys.empty() && keys.back() == key)) continue;
    keys.push_back(key);
    explained.insert(key.substr(0, key.find('.')));
  }
  // A misspelt member is then reported as missing, beside the name that is unused.
  for (const std::string_view first : children_of(offered, name, false)) {
    if (!explained.contains(first)) keys.push_back(first);
  }
  return keys;
}

}  // namespace tenon::detail
