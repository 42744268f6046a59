#pragma once

#include <tenon/params/index/names.hpp>

#include <algorithm>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace tenon::detail {

TENON_DECL std::string child_name(std::string_view parent, std::string_view part) {
  std::string name(parent.size() + (parent.empty() ? 0 : 1) + part.size(), '.');
  parent.copy(name.data(), parent.size());
  part.copy(name.data() + name.size() - part.size(), part.size());
  return name;
}

TENON_DECL std::optional<std::string_view> under_prefix(std::string_view name, std::string_view prefix) {
  if (!name.starts_with(prefix)) return std::nullopt;
  name.remove_prefix(prefix.size());
  if (name.empty() || ends_with_separator(prefix)) return name;
  if (name[0] != '.' && name[0] != '/') return std::nullopt;
  return name.substr(1);
}

TENON_DECL bool is_offered(const offered_weights& offered, std::string_view name) {
  const std::string prefix = child_name(name, "");
  const auto below = offered.lower_bound(prefix);
  return (below != offered.end() && below->first.starts_with(prefix)) || offered.contains(name);
}

TENON_DECL std::vector<std::string_view> children_of(const offered_weights& offered, std::string_view name,
                                                     bool whole) {
  const std::string prefix = child_name(name, "");
  std::vector<std::string_view> found;
  for (auto below = offered.lower_bound(prefix); below != offered.end() && below->first.starts_with(prefix);
       ++below) {
    const std::string_view rest = std::string_view(below->first).substr(prefix.size());
    const std::string_view child = whole ? rest : rest.substr(0, rest.find('.'));
    if (!found.empty() && found.back() == child) continue;
    // A name such as `a-b` can sort between `a` and `a.c`. Then `a` has been found already.
    const bool again =
        child.size() < rest.size() && !found.empty() && found.back().starts_with(child) &&
        offered.contains(std::string_view(below->first).substr(0, prefix.size() + child.size()));
    if (!again) found.push_back(child);
  }
  return found;
}

TENON_DECL std::size_t length_for(std::span<const std::string_view> indices) {
  constexpr std::size_t sparsest = 16;
  std::size_t length = 0;
  for (const std::string_view text : indices) {
    const auto index = integer_key<std::size_t>(text);
    if (index && *index < sparsest * indices.size()) length = std::max(length, *index + 1);
  }
  return length;
}

template <std::integral Integer>
bool read_key_as(std::string_view text, Integer& value) {
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool padded = text.starts_with("-0") || (text.size() > 1 && text[0] == '0');
  return failure == std::errc() && end == text.data() + text.size() && !padded;
}

TENON_DECL bool read_key(std::string_view text, std::int64_t& value) { return read_key_as(text, value); }
TENON_DECL bool read_key(std::string_view text, std::uint64_t& value) { return read_key_as(text, value); }

}  // namespace tenon::detail
