#pragma once

#include <tenon/base/read_real.hpp>
#include <tenon/base/text.hpp>
#include <tenon/base/utf8.hpp>
#include <tenon/base/vectors.hpp>
#include <tenon/error.hpp>
#include <tenon/tensor/float16.hpp>

#include <algorithm>
#include <array>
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
  TENON_HOT_INLINE char peek() {
    if (const char c = here(); static_cast<unsigned char>(c) > ' ') return c;
#ifdef TENON_VECTORS
    // What printers put between tokens is a space, or a new line with its indentation.
    if (text_.size() - at_ > 16 && (text_[at_] == '\n' || text_[at_] == ' ')) {
      if (const marked_bytes others(vector_at(&text_[at_ + 1]) != ' '); others.any())
        at_ += 1 + others.first();
      if (static_cast<unsigned char>(text_[at_]) > ' ') return text_[at_];
    }
#endif
    return peek_slowly();
  }

  TENON_HOT_INLINE bool take(char token) {
    if (peek() != token) return false;
    ++at_;
    return true;
  }

  void move_to(std::size_t offset) { at_ = offset; }

  [[noreturn]] TENON_COLD void expected(std::string_view what) const {
    if (at_ == text_.size()) fail(at_, errc::truncated, {"expected ", what, ", found the end of the text"});
    const std::string_view rest = text_.substr(at_, 20);
    fail(at_, errc::syntax,
         {"expected ", what, ", found ", quote(rest.substr(0, rest.find_first_of(" \t\r\n,:]}", 1)))});
  }

  /// Reads a string, starting at its opening quote.
  std::string string() {
    std::string decoded;
    const std::string_view content = string_view(decoded);
    if (decoded.empty()) return std::string(content);
    return decoded;
  }

  /// The same as a view: of the text, or of `decoded` if the string has an escape.
  TENON_HOT_INLINE std::string_view string_view(std::string& decoded) {
    const std::size_t start = ++at_;
    skip_plain_characters();
    if (take_here('"')) return {text_.data() + start, at_ - 1 - start};
    decoded.assign(text_.data() + start, at_ - start);
    append_rest(decoded);
    return decoded;
  }

  /// Takes a number, if it is an integer that is not negative and fits.
  bool take_count(std::uint64_t& count) {
    if (!is_digit(peek())) return false;
    if (take_short_count(count)) return true;
    const std::size_t start = at_;
    if (skip_number() && convert(start, count)) return true;
    at_ = start;
    return false;
  }

  /// Steps over a number or a word, without asking whether a double can hold it.
  TENON_NOINLINE void skip_bare_value() {
    sees_number() ? static_cast<void>(skip_number()) : static_cast<void>(word());
  }

  /// A number or a word.
  json_atom bare_value() {
    using real = ieee<double>;  // By their bits, which -ffast-math leaves alone.
    if (sees_number()) return number();
    const std::string_view found = word();
    if (found == "null") return nullptr;
    if (found == "true" || found == "false") return found == "true";
    if (found == "NaN") return std::bit_cast<double>(real::infinity | real::unit >> 1U);
    return std::bit_cast<double>(found == "Infinity" ? real::infinity : real::infinity | real::sign);
  }

 private:
  static constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
  [[nodiscard]] char here() const { return at_ < text_.size() ? text_[at_] : '\0'; }

  [[noreturn]] TENON_COLD void fail(std::size_t offset, errc code, text_pieces message) const {
    throw error(code, message, where(offset));
  }

  TENON_NOINLINE char peek_slowly() {
    char c = here();
    for (; c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = here()) ++at_;
    return c;
  }

  /// Unlike `take`, it skips no white space.
  bool take_here(char c) {
    if (here() != c) return false;
    ++at_;
    return true;
  }

  std::string_view word() {
    static constexpr std::array<std::string_view, 6> words{"null", "true",     "false",
                                                           "NaN",  "Infinity", "-Infinity"};
    for (const std::string_view word : words) {
      if (here() != word.front() || !text_.substr(at_).starts_with(word)) continue;
      at_ += word.size();
      return word;
    }
    expected("a value");
  }

  TENON_NOINLINE static void append(std::string& text, const char* more, std::size_t size) {
    text.append(more, size);
  }

  /// The part of a string from the first byte that `skip_plain_characters` leaves.
  TENON_NOINLINE void append_rest(std::string& result) {
    for (std::size_t start = at_;; skip_plain_characters()) {
      const auto c = static_cast<unsigned char>(here());
      if (c == '"' || c == '\\') {
        append(result, text_.data() + start, at_++ - start);
        if (c == '"') return;
        unescape(result);
        start = at_;
      } else if (c >= 0x80) {
        const std::size_t length = multibyte_length(text_.substr(at_));
        if (length == 0) fail(at_, errc::syntax, {"this string is not UTF-8"});
        at_ += length;
      } else if (at_ == text_.size()) {
        expected("a closing quote");
      } else {
        fail(at_, errc::syntax, {"a line break or control character in a string must be escaped"});
      }
    }
  }

  /// Skips characters that need no escape. It may stop at one beyond ASCII.
  TENON_HOT_INLINE void skip_plain_characters() {
    std::size_t end = at_;
#ifdef TENON_VECTORS
    while (text_.size() - end >= 16) {
      const byte_vector bytes = vector_at(&text_[end]);
      // The comparison is signed, so bytes beyond ASCII stop it too.
      const marked_bytes stops((bytes == '"') | (bytes == '\\') | (bytes < ' '));
      end += stops.any() ? stops.first() : 16;
      if (!stops.any()) continue;
      const std::size_t length = text_[end] == '"' ? 0 : multibyte_length({&text_[end], text_.size() - end});
      if (length == 0) {
        at_ = end;
        return;
      }
      end += length;
    }
#endif
    const auto plain = [](unsigned char c) { return c >= ' ' && c < 0x80 && c != '"' && c != '\\'; };
    while (end < text_.size() && plain(static_cast<unsigned char>(text_[end]))) ++end;
    at_ = end;
  }

  /// Most counts have few digits, and cannot overflow.
  bool take_short_count(std::uint64_t& count) {
    constexpr std::size_t most_digits = 9;
    if (text_.size() - at_ <= most_digits || here() == '0') return false;
    std::size_t number = 0;
    std::size_t end = at_;
    for (; is_digit(text_[end]) && end - at_ < most_digits; ++end)
      number = number * 10 + static_cast<std::size_t>(text_[end] - '0');
    if (is_digit(text_[end]) || text_[end] == '.' || (text_[end] | 0x20) == 'e') return false;
    count = number;
    at_ = end;
    return true;
  }

  void digits() {
    if (!is_digit(here())) expected("a digit");
    std::size_t end = at_;
    while (end < text_.size() && is_digit(text_[end])) ++end;
    at_ = end;
  }

  template <std::integral Integer>
  bool convert(std::size_t start, Integer& number) const {
    return std::from_chars(text_.data() + start, text_.data() + at_, number).ec == std::errc();
  }

  [[nodiscard]] bool sees_number() const {
    return is_digit(here()) || (here() == '-' && !text_.substr(at_ + 1).starts_with('I'));
  }

  /// Gives whether it is spelled as an integer.
  bool skip_number() {
    take_here('-');
    if (!take_here('0')) digits();
    const std::size_t integer_end = at_;
    if (take_here('.')) digits();
    if (take_here('e') || take_here('E')) {
      if (!take_here('-')) take_here('+');
      digits();
    }
    return at_ == integer_end;
  }

  json_atom number() {
    const std::size_t start = at_;
    const bool negative = here() == '-';
    if (skip_number()) {
      if (std::uint64_t whole = 0; !negative && convert(start, whole)) return whole;
      // Only a float can keep the sign of -0.
      if (std::int64_t whole = 0; negative && convert(start, whole) && whole != 0) return whole;
    }
    const auto real = read_real<double>(text_.substr(start, at_ - start));
    if (!real.too_large && !real.too_small) return real.value();
    fail(start, errc::out_of_range, {excerpt(text_.substr(start, at_ - start)), " does not fit a double"});
  }

  std::uint32_t code_unit() {
    std::uint32_t unit = 0;
    for (int i = 0; i < 4; ++i, ++at_) {
      const int lower = here() | 0x20;
      if (!is_digit(here()) && (lower < 'a' || lower > 'f')) expected("four hexadecimal digits");
      unit = unit * 16 + static_cast<std::uint32_t>(lower < 'a' ? lower - '0' : lower - 'a' + 10);
    }
    return unit;
  }

  /// After the backslash.
  void unescape(std::string& result) {
    const std::size_t start = at_ - 1;
    if (!take_here('u')) {
      const std::size_t which = std::string_view("\"\\/bfnrt").find(here());
      if (which == std::string_view::npos) expected("an escape such as \\n or \\\\");
      append(result, &"\"\\/\b\f\n\r\t"[which], 1);
      ++at_;
      return;
    }
    std::uint32_t code = code_unit();
    if (code >= 0xD800 && code <= 0xDFFF) {
      const std::uint32_t low = code < 0xDC00 && take_here('\\') && take_here('u') ? code_unit() : 0;
      if (low < 0xDC00 || low > 0xDFFF) fail(start, errc::syntax, {"half of a surrogate pair"});
      code = joined_surrogates(code, low);
    }
    std::array<char, 4> bytes{};
    append(result, bytes.data(), static_cast<std::size_t>(put_utf8(bytes.data(), code) - bytes.data()));
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace tenon::detail
