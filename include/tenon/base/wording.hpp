#pragma once

#include <tenon/base/compiler.hpp>

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace tenon::detail {

/// A text, which it only refers to, or an integer.
class text_piece {
 public:
  text_piece(const char* text) : text_piece(std::string_view(text)) {}
  text_piece(const std::string& text) : text_(text.data()), value_(text.size()) {}
  text_piece(std::string_view text) : text_(text.data()), value_(text.size()) {}
  text_piece(char) = delete;  // It could mean a character or its code.
  template <std::integral Integer>
  text_piece(Integer number)
      : value_(static_cast<std::uint64_t>(+number)),
        kind_(std::signed_integral<Integer> ? kind::signed_number : kind::unsigned_number) {}

  TENON_DECL void append_to(std::string& text) const;

 private:
  enum class kind { text, signed_number, unsigned_number };

  const char* text_ = nullptr;
  std::uint64_t value_;  ///< The length of the text, or the number.
  kind kind_ = kind::text;
};

using text_pieces = std::initializer_list<text_piece>;

/// Concatenates the pieces. A chain of `+` would compile to far more code in each caller.
TENON_NOINLINE inline std::string text_from(text_pieces pieces) {
  std::string text;
  for (const text_piece& piece : pieces) piece.append_to(text);
  return text;
}

/// `text` with a question mark for each control character except `kept`.
TENON_DECL std::string without_controls(std::string_view text, char kept = ' ');

/// Text from a file, made fit for a message: cut short, with control bytes replaced.
TENON_DECL std::string excerpt(std::string_view text);

/// Not called `quoted`, because argument-dependent look-up would find `std::quoted`.
TENON_COLD TENON_DECL std::string in_quotes(std::string_view text);

/// `; did you mean "stride"?` for the nearest of `known`, or nothing when none is near.
TENON_COLD TENON_DECL std::string suggestion(std::string_view name, std::span<const std::string_view> known);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/base/wording.ipp>
#endif
