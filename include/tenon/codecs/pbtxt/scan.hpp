#pragma once

// The lexical rules. Each function takes the start of a token and gives its end.

#include <tenon/base/compiler.hpp>
#include <tenon/base/vectors.hpp>
#include <tenon/codecs/pbtxt/characters.hpp>
#include <tenon/codecs/pbtxt/events.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace tenon::detail::pbtxt {

inline const char* find(char wanted, const char* at, const char* end) {
  const void* found = std::memchr(at, wanted, static_cast<std::size_t>(end - at));
  return found != nullptr ? static_cast<const char*>(found) : end;
}

inline const char* skip_comment(const char* at, const char* end) {
  const char* const line_end = find('\n', at, end);
  if (const char* nul = find('\0', at, line_end); nul != line_end) fail(nul, "a comment holds a NUL byte");
  if (line_end == end && skip(blank, find('\r', at, end), end) != end) {
    fail(at,
         "lines end in CR alone, so this comment would hide the rest of the file; save it with LF or CRLF");
  }
  return line_end;
}

/// Eight bytes, the first in the lowest bits.
inline std::uint64_t little_endian_word(const char* at) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return std::endian::native == std::endian::little ? word : reversed_bytes(word);
}

/// Times a byte, this gives a word of eight such bytes.
inline constexpr std::uint64_t each_byte = 0x0101010101010101U;

/// The same as `skip(digit, at, end)`, with no branch on the number of digits, which varies at random.
inline const char* skip_digits(const char* at, const char* end) {
#ifdef TENON_VECTORS
  if (end - at >= 16) {
    if (const marked_bytes others(~within(vector_at(at), '0', '9')); others.any()) return at + others.first();
  }
#endif
  return skip(digit, at, end);
}

/// Skips up to sixteen spaces, and reads as many bytes.
TENON_ALWAYS_INLINE inline const char* skip_indentation(const char* at) {
  std::uint64_t others = little_endian_word(at) ^ (' ' * each_byte);
  if (others == 0) {
    at += 8;
    others = little_endian_word(at) ^ (' ' * each_byte);
  }
  return at + static_cast<unsigned>(std::countr_zero(others)) / 8;
}

/// White space and comments.
TENON_NOINLINE inline const char* skip_any_blanks(const char* at, const char* end) {
  at = skip(blank, at, end);
  while (at != end && *at == '#') at = skip(blank, skip_comment(at, end), end);
  return at;
}

/// The same, but quick for what printers put between tokens: nothing, a space, or a new line with its
/// indentation. It is inlined so that the processor learns which of them each place in the grammar has.
TENON_ALWAYS_INLINE inline const char* skip_blanks(const char* at, const char* end) {
  if (end - at > 17) {
    if (*at == '\n') {
      at = skip_indentation(at + 1);
    } else if (*at == ' ') {
      ++at;
    }
    if (!is(blank | comment_mark, *at)) return at;
  }
  return skip_any_blanks(at, end);
}

constexpr bool starts_number(const char* at, const char* end) {
  return at != end && (is(digit, *at) || (*at == '.' && end - at > 1 && is(digit, at[1])));
}

struct scanned_number {
  const char* end;
  token_kind kind;
};

TENON_ALWAYS_INLINE inline scanned_number scan_decimal(const char* at, const char* end) {
  const auto take = [&](char lower, char upper) {
    const bool found = at != end && (*at == lower || *at == upper);
    if (found) ++at;
    return found;
  };
  const char* const integer_end = at = skip(digit, at, end);
  if (take('.', '.')) at = skip_digits(at, end);
  if (take('e', 'E')) {
    take('+', '-');
    if (at == end || !is(digit, *at)) fail(at, "expected the digits of an exponent");
    at = skip(digit, at, end);
  }
  take('f', 'F');
  return {at, at == integer_end ? token_kind::decimal : token_kind::real};
}

[[noreturn]] TENON_COLD inline void fail_after(scanned_number number) {
  if (number.kind == token_kind::octal) {
    fail(number.end, "a number that starts with 0 is an octal integer, with digits up to 7");
  }
  fail(number.end, text_from({"a number cannot go on with \"", std::string_view(number.end, 1), "\""}));
}

/// Call it only where `starts_number`.
inline scanned_number scan_number(const char* at, const char* end) {
  scanned_number number{};
  const char after_zero = *at == '0' && end - at > 1 ? at[1] : ' ';
  if (after_zero == 'x' || after_zero == 'X') {
    number = {skip(hex_digit, at + 2, end), token_kind::hexadecimal};
    if (number.end == at + 2) fail(number.end, "expected hexadecimal digits after 0x");
  } else if (is(digit, after_zero)) {
    number = {skip(octal_digit, at, end), token_kind::octal};
  } else {
    number = scan_decimal(at, end);
  }
  if (number.end != end && (is(letter | digit, *number.end) || *number.end == '.')) fail_after(number);
  return number;
}

/// The closing quote of a string that needs no decoding, as most do. For any other string, or near the end of
/// the text, it gives null, and `scan_string` must be used.
template <char Quote>
const char* scan_plain_string(const char* at, const char* end) {
#ifdef TENON_VECTORS
  for (++at; end - at >= 16; at += 16) {
    const byte_vector bytes = vector_at(at);
    // The comparison is signed, so bytes beyond ASCII stop it too.
    const marked_bytes stops((bytes == static_cast<signed char>(Quote)) | (bytes == '\\') | (bytes < ' '));
    if (stops.any()) {
      at += stops.first();
      return *at == Quote ? at : nullptr;
    }
  }
#else
  for (++at; at != end && *at != '\\' && static_cast<signed char>(*at) >= ' '; ++at) {
    if (*at == Quote) return at;
  }
#endif
  return nullptr;
}

/// The closing quote of the string that opens at `at`. Escapes are checked later, as they are decoded.
inline const char* scan_string(const char* at, const char* end) {
  const auto is_escaped = [](const char* quote) {
    const char* run = quote;
    while (run[-1] == '\\') --run;
    return (quote - run) % 2 != 0;
  };
  const char* close = find(*at, at + 1, end);
  while (close != end && is_escaped(close)) close = find(*at, close + 1, end);
  if (find('\n', at, close) != close) fail(at, "this string is not closed on its line");
  if (close == end) fail(at, "the text ends inside this string", errc::truncated);
  if (const char* nul = find('\0', at, close); nul != close)
    fail(nul, R"(a string holds a NUL byte; write it as \0)");
  return close;
}

}  // namespace tenon::detail::pbtxt
