#pragma once

// JSON that every parser accepts, and that is safe to show on a terminal.

#include <tenon/cli/support/entry_text.hpp>
#include <tenon/config.hpp>
#include <tenon/weights.hpp>

#include <cmath>
#include <cstddef>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

/// JSON has no number for NaN or infinity, so they become strings, as in protobuf's JSON.
inline void spell_non_finite(tenon::config& value) {
  if (value.is_structured()) {
    for (tenon::config& item : value) spell_non_finite(item);
  } else if (value.is_number_float() && !std::isfinite(value.get<double>())) {
    const auto number = value.get<double>();
    value = std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
  }
}

/// One line of ASCII. A byte that is not UTF-8 becomes U+FFFD.
inline std::string json_text(tenon::config value) {
  spell_non_finite(value);
  return value.dump(-1, ' ', true, tenon::config::error_handler_t::replace);
}

inline tenon::config json_of(const tenon::weight_entry& entry) {
  tenon::config object = tenon::config::object();
  object["name"] = entry.name;
  object["dtype"] = type_of(entry);
  object["shape"] = std::vector<std::size_t>(entry.shape.begin(), entry.shape.end());
  object["bytes"] = bytes_of(entry);
  if (!entry.unreadable.empty()) object["unreadable"] = entry.unreadable;
  return object;
}

/// Prints a list as its items come, one to a line, so that a long one is never held in memory.
class json_list {
 public:
  json_list() { std::cout << '['; }

  void add(tenon::config item) {
    std::cout << std::exchange(separator_, ",\n") << json_text(std::move(item));
  }
  static void close() { std::cout << ']'; }

 private:
  const char* separator_ = "\n";
};
