#pragma once

// Dotted names: those of a file's tensors and values, and the field paths that they stand for.

#include <tenon/base/compiler.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tenon::detail {

using string_set = std::set<std::string, std::less<>>;

/// Each name has a number, which is usually its position in some list.
using name_numbers = std::map<std::string, std::size_t, std::less<>>;

/// The entries or values that a file offers: a map from each one's field path to its position in the file.
using offered_weights = name_numbers;

TENON_DECL std::string child_name(std::string_view parent, std::string_view part);

/// A prefix must end at a separator, so that `layer1` does not match `layer10`.
inline bool ends_with_separator(std::string_view prefix) {
  return prefix.find_last_of("./_:") + 1 == prefix.size();
}

/// `name` after `prefix`, with a dot between them unless the prefix ends with a separator.
inline std::string with_prefix(const std::string& prefix, std::string_view name) {
  return std::string(prefix).append(name.empty() || ends_with_separator(prefix) ? "" : ".").append(name);
}

/// `name` without `prefix`; nothing if it does not have that prefix.
TENON_DECL std::optional<std::string_view> under_prefix(std::string_view name, std::string_view prefix);

/// Whether `name`, or a name below it, is on offer.
TENON_DECL bool is_offered(const offered_weights& offered, std::string_view name);

/// The distinct endings of the offered names that start with `name` and a dot. Each goes up to the next dot,
/// unless `whole` is set.
TENON_DECL std::vector<std::string_view> children_of(const offered_weights& offered, std::string_view name,
                                                     bool whole);

/// The length of a list whose items have these indices. Layers without weights leave gaps, but a stray
/// `layers.9999.weight` must not make a list of 10,000 items; it is reported as unused.
TENON_DECL std::size_t length_for(std::span<const std::string_view> indices);

/// Reads an integer as `std::to_string` spells it. Gives false for any other text.
TENON_DECL bool read_key(std::string_view text, std::int64_t& value);
TENON_DECL bool read_key(std::string_view text, std::uint64_t& value);

/// The integer that `std::to_string` spells as `text`.
template <std::integral Integer>
std::optional<Integer> integer_key(std::string_view text) {
  std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t> wide = 0;
  if (!read_key(text, wide) || static_cast<Integer>(wide) != wide) return std::nullopt;
  return static_cast<Integer>(wide);
}

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/index/names.ipp>
#endif
