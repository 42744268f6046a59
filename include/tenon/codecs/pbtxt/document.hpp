#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::pbtxt {

enum class value_kind {
  identifier,  ///< An enum value, a boolean, `inf` or `nan`: only a schema could say which.
  number,
  string,
  message,
  empty_list,  ///< `name: []`, which gives no value.
};

struct entry;

/// A message read with no schema: its values in the order of the text.
struct document {
  std::vector<entry> entries;

  /// The first value of this name, or null.
  [[nodiscard]] const entry* find(std::string_view name) const;
  /// Every value of this name, whether repeated or in a list.
  [[nodiscard]] std::vector<const entry*> all(std::string_view name) const;

  bool operator==(const document&) const = default;
};

/// One value with the name of its field. A list gives an entry for each item.
struct entry {
  std::string name{};
  value_kind kind = value_kind::identifier;
  std::string text{};  ///< As spelled, with any minus sign; for a string, its decoded bytes.
  document message{};
  bool in_list = false;
  std::size_t line = 0;  ///< Of the name, or of the item in a list.
  std::size_t column = 0;

  /// Positions and `in_list` do not count.
  bool operator==(const entry& other) const {
    return name == other.name && kind == other.kind && text == other.text && message == other.message;
  }
};

inline std::vector<const entry*> document::all(std::string_view name) const {
  std::vector<const entry*> found;
  for (const entry& candidate : entries) {
    if (candidate.name == name && candidate.kind != value_kind::empty_list) found.push_back(&candidate);
  }
  return found;
}

inline const entry* document::find(std::string_view name) const {
  for (const entry& candidate : entries) {
    if (candidate.name == name && candidate.kind != value_kind::empty_list) return &candidate;
  }
  return nullptr;
}

}  // namespace tenon::pbtxt
