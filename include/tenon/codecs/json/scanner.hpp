#pragma once

#include <tenon/base/read_real.hpp>
#include <tenon/base/text.hpp>
#include <tenon/base/utf8.hpp>
#include <tenon/error.hpp>
#include <tenon/tensor/float16.hpp>

#include <algorithm>
#include <bit>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <system_error>
#include <variant>

namespace tenon::detail {

/// A number or a word. An integer is signed only if it is negative.
using json_atom = std::variant<std::nullptr_t, bool, std::uint64_t, std::int64_t, double>;

/// The tokens of RFC 8259, and Python's `NaN`, `Infinity` and `-Infinity`.
class json_scanner {
 public:
  explicit json_scanner(std::string_view text) : text_(text) {}

  [[nodiscard]] std::size_t offset() const { return at_; }
  [[nodiscard]] std::size_t size() const { return text_.size(); }
  [[nodiscard]] location where(std::size_t offset) const { return locate(text_, offset); }

  /// The first byte of the next token; 0 at the end.
  char peek() {
    char c = here();
    for (; c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = here()) ++at_;
    return c;
  }

  bool take(char token) {
    if (peek() != token) return false;
    ++at_;
    return true;
  }

  [[noreturn]] TENON_COLD void expected(std::string_view what) const {
    const std::string start = text_from({"expected ", what, ", found "});
    if (at_ == text_.size()) throw_error(errc::truncated, {start, "the end of the text"}, where(at_));
    const std::string_view rest = text_.substr(at_, 20);
    throw_error(errc::syntax, {start, in_quotes(rest.substr(0, rest.find_first_of(" \t\r\n,:]}", 1)))},
                where(at_));
  }

  /// Reads a string, starting at its opening quote.
  std::string string() {
    std::size_t start = ++at_;
    skip_plain_characters();
    if (take_word("\"")) return std::string(text_.substr(start, at_ - 1 - start));
    std::string result;
    for (;; skip_plain_characters()) {
      const auto c = static_cast<unsigned char>(here());
      if (c == '"' || c == '\\') {
        result.append(text_.substr(start, at_++ - start));
        if (c == '"') return result;
        unescape(result);
        start = at_;
      } else if (c >= 0x80) {
        const std::size_t length = multibyte_length(text_.substr(at_));
        if (length == 0) throw_error(errc::syntax, "this string is not UTF-8", where(at_));
        at_ += length;
      } else if (at_ == text_.size()) {
        expected("a closing quote");
      } else {
        throw_error(errc::syntax, "a line break or control character in a string must be escaped",
                    where(at_));
      }
    }
  }

  /// A number or a word.
  json_atom bare_value() {
    using real = ieee<double>;  // By their bits, which -ffast-math leaves alone.
    if (is_digit(here()) || (here() == '-' && !text_.substr(at_).starts_with("-I"))) return number();
    if (take_word("null")) return nullptr;
    if (take_word("true")) return true;
    if (take_word("false")) return false;
    if (take_word("NaN")) return std::bit_cast<double>(real::infinity | real::unit >> 1U);
    if (take_word("Infinity")) return std::bit_cast<double>(real::infinity);
    if (take_word("-Infinity")) return std::bit_cast<double>(real::infinity | real::sign);
    expected("a value");
  }

 private:
  static constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
  [[nodiscard]] char here() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  bool take_word(std::string_view word) {
    if (here() != word.front() || !text_.substr(at_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  /// Skips the ASCII characters that need no escape.
  void skip_plain_characters() {
    const auto plain = [](unsigned char c) { return c >= ' ' && c < 0x80 && c != '"' && c != '\\'; };
    std::size_t end = at_;
    while (end < text_.size() && plain(static_cast<unsigned char>(text_[end]))) ++end;
    at_ = end;
  }

  void digits() {
    if (!is_digit(here())) expected("a digit");
    while (is_digit(here())) ++at_;
  }

  template <std::integral Integer>
  bool convert(std::size_t start, Integer& number) const {
    return std::from_chars(text_.data() + start, text_.data() + at_, number).ec == std::errc();
  }

  json_atom number() {
    const std::size_t start = at_;
    const bool negative = take_word("-");
    if (!take_word("0")) digits();
    const std::size_t integer_end = at_;
    if (take_word(".")) digits();
    if (take_word("e") || take_word("E")) {
      if (!take_word("-")) take_word("+");
      digits();
    }
    if (at_ == integer_end) {
      if (std::uint64_t whole = 0; !negative && convert(start, whole)) return whole;
      // Only a float can keep the sign of -0.
      if (std::int64_t whole = 0; negative && convert(start, whole) && whole != 0) return whole;
    }
    const auto real = read_real<double>(text_.substr(start, at_ - start));
    if (!real.too_large && !real.too_small) return real.value();
    throw_error(errc::out_of_range, {excerpt(text_.substr(start, at_ - start)), " does not fit a double"},
                where(start));
  }

  std::uint32_t code_unit() {
    const std::string_view hex = text_.substr(at_, 4);
    std::uint32_t unit = 0;
    const auto length = std::from_chars(hex.data(), hex.data() + hex.size(), unit, 16).ptr - hex.data();
    at_ += static_cast<std::size_t>(length);
    if (length != 4) expected("four hexadecimal digits");
    return unit;
  }

  /// After the backslash.
  void unescape(std::string& result) {
    const std::size_t start = at_ - 1;
    if (!take_word("u")) {
      const std::size_t which = std::string_view("\"\\/bfnrt").find(here());
      if (which == std::string_view::npos) expected("an escape such as \\n or \\\\");
      result += "\"\\/\b\f\n\r\t"[which];
      ++at_;
      return;
    }
    std::uint32_t code = code_unit();
    if (code >= 0xD800 && code <= 0xDFFF) {
      const std::uint32_t low = code < 0xDC00 && take_word("\\u") ? code_unit() : 0;
      if (low < 0xDC00 || low > 0xDFFF) throw_error(errc::syntax, "half of a surrogate pair", where(start));
      code = joined_surrogates(code, low);
    }
    put_utf8(std::back_inserter(result), code);
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace tenon::detail
