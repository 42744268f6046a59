#pragma once

// The kinds of character, and the names that they make.
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

namespace tenon::detail::pbtxt {

enum char_class : std::uint8_t {
  blank = 1,
  letter = 2,
  digit = 4,
  octal_digit = 8,
  hex_digit = 16,
  url_mark = 32,
  comment_mark = 64,
};

inline constexpr auto char_classes = [] {
  std::array<std::uint8_t, 256> table{};
  const auto mark = [&](char_class kind, std::string_view members) {
    for (const char c : members) table[static_cast<unsigned char>(c)] |= kind;
  };
  mark(blank, " \t\n\v\f\r");
  mark(letter, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_");
  mark(digit, "0123456789");
  mark(octal_digit, "01234567");
  mark(hex_digit, "0123456789abcdefABCDEF");
  mark(url_mark, "-.~!$&()*+,;=%/");
  mark(comment_mark, "#");
  return table;
}();

constexpr bool is(unsigned classes, char c) {
  return (char_classes[static_cast<unsigned char>(c)] & classes) != 0;
}

constexpr const char* skip(unsigned classes, const char* at, const char* end) {
  while (at != end && is(classes, *at)) ++at;
  return at;
}

constexpr std::string_view between(const char* begin, const char* end) {
  return {begin, static_cast<std::size_t>(end - begin)};
}

constexpr bool is_identifier(std::string_view text) {
  const char* const end = text.data() + text.size();
  return !text.empty() && is(letter, text[0]) && skip(letter | digit, text.data(), end) == end;
}

/// An identifier, `[an.extension]` or `[a.url/of.Any]`.
constexpr bool is_field_name(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return is_identifier(text);
  text = text.substr(1, text.size() - 2);
  const char* const end = text.data() + text.size();
  if (skip(letter | digit | url_mark, text.data(), end) != end) return false;
  text.remove_prefix(text.rfind('/') + 1);
  for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
    if (!is_identifier(text.substr(0, dot))) return false;
    text.remove_prefix(dot + 1);
  }
  return is_identifier(text);
}

}  // namespace tenon::detail::pbtxt
