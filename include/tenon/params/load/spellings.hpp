#pragma once

// Finds the names under which a file has the parts of a joined or stacked field.

#include <tenon/params/index/names.hpp>
#include <tenon/reflect/weight_words.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

struct spelled_part {
  std::string name;
  bool may_be_zeros = false;
};

/// One call of `.joined()` or `.stacked()`, for one file.
struct spelled_parts {
  std::vector<spelled_part> names{};  ///< Item after item.
  std::size_t parts = 0;              ///< Of each item.
  bool stacked = false;
  std::size_t offered = 0;  ///< How many of the names the file has.
  bool is_complete = true;

  /// Whether the file has no part, and needs none.
  [[nodiscard]] bool is_all_zeros() const {
    return offered == 0 && std::all_of(names.begin(), names.end(),
                                       [](const spelled_part& part) { return part.may_be_zeros; });
  }
};

/// One more than the highest number that the file has for `pattern`, which has its parent's path. A stray
/// `experts.9999.weight` does not make a stack of 10,000 items; it is reported as unused.
inline std::size_t count_items(const offered_weights& offered, std::string_view pattern, std::size_t mark) {
  const std::string_view before = pattern.substr(0, mark);
  const std::string_view after = pattern.substr(mark + item_mark.size());
  std::vector<std::string_view> numbers;
  for (auto next = offered.lower_bound(before); next != offered.end() && next->first.starts_with(before);
       ++next) {
    const std::string_view rest = std::string_view(next->first).substr(before.size());
    if (rest.ends_with(after)) numbers.push_back(rest.substr(0, rest.size() - after.size()));
  }
  return length_for(numbers);
}

inline spelled_parts spell(const offered_weights& offered, std::string_view parent, weight_words parts,
                           bool stacked) {
  spelled_parts spelled{.parts = parts.size(), .stacked = stacked};
  std::vector<std::pair<std::string, std::size_t>> patterns;  // Each with the place of its mark.
  std::size_t items = 1;
  for (const weight_word& part : parts) {
    std::string name = child_name(parent, part.text);
    const std::size_t mark = stacked ? name.rfind(item_mark) : std::string::npos;
    if (stacked) items = std::max(items, count_items(offered, name, mark));
    patterns.emplace_back(std::move(name), mark);
  }
  for (std::size_t i = 0; i < items * parts.size(); ++i) {
    auto [name, mark] = patterns[i % parts.size()];
    if (stacked) name.replace(mark, item_mark.size(), std::to_string(i / parts.size()));
    const bool may_be_zeros = parts[i % parts.size()].kind == word_kind::part_or_zeros;
    const bool is_offered = offered.contains(name);
    spelled.offered += is_offered ? 1 : 0;
    spelled.is_complete = spelled.is_complete && (is_offered || may_be_zeros);
    spelled.names.push_back({std::move(name), may_be_zeros});
  }
  spelled.is_complete = spelled.is_complete && spelled.offered != 0;
  return spelled;
}

/// The first spelling that the file has whole, or else the first of which it has the most. It has no names if
/// the field has no parts.
inline spelled_parts best_spelling(const offered_weights& offered, std::string_view parent,
                                   weight_words words) {
  spelled_parts best;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool stacked = words[i].kind == word_kind::stacked;
    if (!stacked && words[i].kind != word_kind::joined) continue;
    spelled_parts next = spell(offered, parent, arguments_at(words, i), stacked);
    if (next.is_complete) return next;
    if (best.names.empty() || next.offered > best.offered) best = std::move(next);
  }
  return best;
}

}  // namespace tenon::detail
