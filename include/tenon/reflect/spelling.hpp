#pragma once

#include <tenon/base/compiler.hpp>

#include <array>
#include <cstddef>
#include <string_view>

namespace tenon::detail {

template <auto Value>
consteval const char* signature_with() {
  return TENON_SIGNATURE;
}

consteval std::string_view last_word(std::string_view text) {
  const auto in_word = [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '$' || static_cast<unsigned char>(c) >= 0x80;
  };
  if (text.ends_with("(void)")) text.remove_suffix(6);  // Some compilers end with the parameters.
  std::size_t end = text.size();
  while (!in_word(text[end - 1])) --end;
  std::size_t begin = end;
  while (in_word(text[begin - 1])) --begin;
  return text.substr(begin, end - begin);
}

/// A copy, so that the whole signature does not end up in the program.
template <auto Value>
inline constexpr auto spelled_letters = [] {
  constexpr std::string_view word = last_word(signature_with<Value>());
  std::array<char, word.size()> letters{};
  for (std::size_t i = 0; i < word.size(); ++i) letters[i] = word[i];
  return letters;
}();

/// The name in the source of an enumerator, a member pointer or the member at an address.
template <auto Value>
inline constexpr std::string_view spelling{spelled_letters<Value>.data(), spelled_letters<Value>.size()};

static_assert(last_word("f<&probe::name>(void)") == "name");

struct spelling_probe {
  enum class choice { known_value };
  int known_name;
};
static_assert(spelling<&spelling_probe::known_name> == "known_name" &&
                  spelling<spelling_probe::choice::known_value> == "known_value",
              "tenon: this compiler spells names in a way that tenon does not know; use GCC or Clang");

}  // namespace tenon::detail
