#pragma once

#include <tenon/cli/support/printable.hpp>
#include <tenon/config.hpp>

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <set>
#include <string>
#include <string_view>

/// One value on a line, with long lists and texts cut short.
inline std::string brief(const tenon::config& value) {
  constexpr std::size_t most_items = 8;
  constexpr std::size_t most_bytes = 100;
  if (value.is_string()) {
    const auto& text = value.get_ref<const std::string&>();
    if (text.size() <= most_bytes) return printable(text);
    std::size_t end = most_bytes;
    while (end > 0 && static_cast<unsigned char>(text[end]) >> 6U == 2) --end;  // Not inside a character.
    return printable(text.substr(0, end)) + "... (" + std::to_string(text.size()) + " bytes)";
  }
  if (value.is_object()) return "{" + std::to_string(value.size()) + " keys}";
  if (!value.is_array()) return tenon::json::to_string(value, {.indent = 0});
  std::string list = "[";
  for (std::size_t i = 0; i < std::min(value.size(), most_items); ++i)
    list += (i == 0 ? "" : ", ") + brief(value[i]);
  return list + (value.size() > most_items ? ", ... (" + std::to_string(value.size()) + " items)]" : "]");
}

/// A checkpoint's lists come as `history.0`, `history.1`. Gives the start of a key that is far into one.
inline std::string_view long_list_of(std::string_view key) {
  for (std::size_t dot = key.find('.'); dot != std::string_view::npos; dot = key.find('.', dot + 1)) {
    const std::string_view part = key.substr(dot + 1, key.find('.', dot + 1) - dot - 1);
    if (part.size() > 1 && part.find_first_not_of("0123456789") == std::string_view::npos)
      return key.substr(0, dot + 1);
  }
  return {};
}

inline void print_values(const tenon::config& values, std::string_view label, bool all) {
  std::set<std::string, std::less<>> cut_lists;
  for (const auto& [key, value] : values.get_ref<const tenon::config::object_t&>()) {
    if (const std::string_view list = long_list_of(key); all || list.empty()) {
      std::cout << label << printable(key) << ": " << brief(value) << '\n';
    } else if (cut_lists.emplace(list).second) {
      std::cout << label << printable(list) << "10 and later: not shown\n";
    }
  }
}
