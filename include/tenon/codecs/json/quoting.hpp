#pragma once

#include <tenon/base/utf8.hpp>
#include <tenon/error.hpp>
#include <tenon/tensor/float16.hpp>

#include <array>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>

namespace tenon::detail {

inline void append_json_escape(std::string& json, unsigned char c) {
  const std::size_t which = std::string_view("\"\\\b\f\n\r\t").find(static_cast<char>(c));
  if (which != std::string_view::npos) {
    json += {'\\', "\"\\bfnrt"[which]};
  } else {
    json += {'\\', 'u', '0', '0', "01"[c / 16], "0123456789abcdef"[c % 16]};
  }
}

inline void append_json_string(std::string& json, std::string_view rest) {
  json += '"';
  while (!rest.empty()) {
    const auto c = static_cast<unsigned char>(rest[0]);
    const std::size_t length = c < 0x80 ? 1 : multibyte_length(rest);
    if (length == 0) {
      throw error(errc::unsupported, "this string is not UTF-8; hold binary data in tenon::bytes");
    }
    if (c < ' ' || c == '"' || c == '\\') {
      append_json_escape(json, c);
    } else {
      json.append(rest.substr(0, length));
    }
    rest.remove_prefix(length);
  }
  json += '"';
}

/// The shortest text that gives `number` back, and that Python reads as a float.
inline std::string json_real(double number) {
  if (ieee<double>::is_nan(number)) return "NaN";
  if (!ieee<double>::is_finite(number)) return number < 0 ? "-Infinity" : "Infinity";
  std::array<char, 32> digits{};
  std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

/// A name in quotes. An error shows the name as its path.
inline std::string json_string(std::string_view name) {
  std::string json;
  located_in({.path = name}, [&] { append_json_string(json, name); });
  return json;
}

}  // namespace tenon::detail
