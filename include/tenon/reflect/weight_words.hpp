#pragma once

// What a description says of a field's weights: its shape, its sizes, and the entries that make it up.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

namespace tenon {
namespace detail {

/// Deliberately not constexpr: calling it at compile time is an error, and the compiler shows `reason`.
inline void refuse_description([[maybe_unused]] const char* reason) {}

/// A call such as `.shape("a", "b")` becomes one word for the call, and one for each argument.
enum class word_kind : std::uint8_t {
  shape,
  count,
  where,  ///< Its text is the name that it defines.
  joined,
  stacked,
  extent,
  part,
  part_or_zeros,
};

struct weight_word {
  word_kind kind = word_kind::shape;
  std::string_view text{};
  std::size_t number = 0;  ///< An extent without text.
};

using weight_words = std::span<const weight_word>;

constexpr bool has_word(weight_words words, word_kind kind) {
  std::size_t place = 0;
  while (place < words.size() && words[place].kind != kind) ++place;
  return place < words.size();
}

/// The arguments of the call whose word is at `place`.
constexpr weight_words arguments_at(weight_words words, std::size_t place) {
  std::size_t end = place + 1;
  while (end < words.size() && words[end].kind >= word_kind::extent) ++end;
  return words.subspan(place + 1, end - place - 1);
}

/// A name or a number in an extent.
struct extent_factor {
  std::string_view name{};
  std::size_t number = 0;
  bool starts_term = true;
};

constexpr bool is_size_digit(char c) { return c >= '0' && c <= '9'; }

constexpr bool is_size_letter(char c) {
  return is_size_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Takes a name or a number from the start of `text`, with the spaces around it.
constexpr bool take_factor(std::string_view& text, extent_factor& factor) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  std::size_t length = 0;
  while (length < text.size() && is_size_letter(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  while (text.starts_with(' ')) text.remove_prefix(1);
  if (word.empty() || word == "_") return false;
  if (!is_size_digit(word[0])) factor.name = word;
  for (std::size_t i = 0; i < word.size() && factor.name.empty(); ++i) {
    if (!is_size_digit(word[i]) || factor.number >= std::numeric_limits<std::size_t>::max() / 10)
      return false;
    factor.number = factor.number * 10 + static_cast<std::size_t>(word[i] - '0');
  }
  return true;
}

/// Passes on each factor of a sum of products. False if `text` is none.
template <std::invocable<const extent_factor&> Use>
constexpr bool scan_extent(std::string_view text, const Use& use) {
  for (char sign = '+'; sign == '+' || sign == '*'; text.remove_prefix(1)) {
    extent_factor factor{.starts_term = sign == '+'};
    if (!take_factor(text, factor)) return false;
    use(factor);
    if (text.empty()) return true;
    sign = text[0];
  }
  return false;
}

constexpr bool is_size_name(std::string_view text) {
  extent_factor factor;
  const std::string_view whole = text;
  return take_factor(text, factor) && factor.name == whole;
}

/// Stands for any extent.
inline constexpr std::string_view any_extent = "_";

template <class T>
concept extent_argument = std::convertible_to<T, std::string_view> || std::integral<T>;

template <extent_argument T>
consteval weight_word extent_word(const T& extent, bool may_be_any) {
  if constexpr (std::integral<T>) {
    if (static_cast<std::intmax_t>(extent) < 0) refuse_description("tenon: an extent cannot be negative");
    return {word_kind::extent, {}, static_cast<std::size_t>(extent)};
  } else {
    const std::string_view text = extent;
    if (!(may_be_any && text == any_extent) && !scan_extent(text, [](const extent_factor& /*factor*/) {}))
      refuse_description("tenon: an extent is a sum of products of names and integers, as in 2*a + b*c");
    return {word_kind::extent, text};
  }
}

struct part_or_zeros {
  std::string_view name;
};

template <class T>
concept part_argument = std::convertible_to<T, std::string_view> || std::same_as<T, part_or_zeros>;

consteval weight_word part_word(std::string_view name) { return {word_kind::part, name}; }
consteval weight_word part_word(part_or_zeros part) { return {word_kind::part_or_zeros, part.name}; }

/// Where a stack's pattern has the number of an item.
inline constexpr std::string_view item_mark = "{}";

consteval weight_word pattern_word(std::string_view pattern) {
  if (pattern.find(item_mark) == std::string_view::npos ||
      pattern.find(item_mark) != pattern.rfind(item_mark))
    refuse_description("tenon: each pattern of .stacked() needs one {}, for the number");
  return {word_kind::part, pattern};
}

}  // namespace detail

/// A part of `.joined()` that a file may lack. It is then zeros, and the field's `.shape()` gives its extent.
constexpr detail::part_or_zeros or_zeros(std::string_view name) { return {name}; }

}  // namespace tenon
