#pragma once

#include <tenon/error/wording.hpp>
#include <tenon/pbtxt/scan.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tenon::detail::pbtxt {

/// Decodes the inside of a string. No escape is shorter than its meaning, so `out` needs no more room than
/// it.
class unescaper {
 public:
  unescaper(std::string_view text, char* out) : at_(text.data()), end_(at_ + text.size()), out_(out) {}

  /// Gives the end of the output.
  char* run() {
    for (copy_common(); at_ != end_; copy_common()) {
      if (*at_ == '\\') {
        escape();
      } else {
        *out_++ = *at_++;
      }
    }
    return out_;
  }

 private:
  /// Plain bytes and three-digit octal escapes, which alternate at random in a tensor: no branch tells them
  /// apart.
  void copy_common() {
    const char* at = at_;
    char* out = out_;
    while (end_ - at >= 4) {
      const auto byte = [&](int i) -> std::uint32_t { return static_cast<unsigned char>(at[i]); };
      const std::uint32_t word = byte(0) | byte(1) << 8U | byte(2) << 16U | byte(3) << 24U;
      const std::uint32_t escaped = byte(0) == '\\' ? ~0U : 0U;
      if ((escaped & ((word & 0xf8f8f800U) ^ 0x30303000U)) != 0) break;
      const std::uint32_t octal = (word >> 2U & 0xc0U) | (word >> 13U & 0x38U) | (word >> 24U & 7U);
      *out++ = static_cast<char>((octal & escaped) | (word & ~escaped));
      at += 1 + (escaped & 3U);
    }
    at_ = at;
    out_ = out;
  }

  void escape() {
    constexpr std::string_view letters = R"(abfnrtv?\'")";
    constexpr std::string_view meanings = "\a\b\f\n\r\t\v?\\'\"";
    const char* const start = at_++;
    if (const auto octal = number(8, 1, 3)) return put(*octal);
    const char kind = *at_++;
    if (const std::size_t simple = letters.find(kind); simple != std::string_view::npos) {
      *out_++ = meanings[simple];
    } else if (kind == 'x' || kind == 'X') {
      put(hexadecimal(start, 1, 2));
    } else if (kind == 'u' || kind == 'U') {
      const std::ptrdiff_t digits = kind == 'u' ? 4 : 8;
      code_point(start, hexadecimal(start, digits, digits));
    } else {
      fail(start, "unknown escape " + excerpt({start, 2}) + R"(; write a backslash as \\)");
    }
  }

  std::optional<std::uint32_t> number(int base, std::ptrdiff_t fewest, std::ptrdiff_t most) {
    std::uint32_t value = 0;
    const char* const stop = std::from_chars(at_, at_ + std::min(most, end_ - at_), value, base).ptr;
    if (stop - at_ < fewest) return std::nullopt;
    at_ = stop;
    return value;
  }

  std::uint32_t hexadecimal(const char* start, std::ptrdiff_t fewest, std::ptrdiff_t most) {
    if (const auto value = number(16, fewest, most)) return *value;
    fail(start, "too few hexadecimal digits after " + excerpt({start, 2}) + R"(; write a backslash as \\)");
  }

  /// As libprotobuf: a surrogate pair is joined, a lone half is encoded, and just past Unicode stays text.
  void code_point(const char* start, std::uint32_t value) {
    if (value > 0x1fffff) fail(start, "this escape is beyond Unicode");
    if (value > 0x10ffff) {
      out_ = std::to_chars(std::copy_n(start, 4, out_), out_ + 10, value, 16).ptr;
      return;
    }
    if (value >> 10U == 0xd800 >> 10U && between(at_, end_).starts_with("\\u")) {
      const char* const next = at_;
      at_ += 2;
      if (const std::uint32_t low = hexadecimal(next, 4, 4); low >> 10U == 0xdc00 >> 10U) {
        value = 0x10000 + ((value & 0x3ffU) << 10U | (low & 0x3ffU));
      } else {
        at_ = next;
      }
    }
    put_utf8(value);
  }

  void put_utf8(std::uint32_t value) {
    if (value < 0x80) return put(value);
    unsigned trailing = value < 0x800 ? 1 : (value < 0x10000 ? 2 : 3);
    put(0xff80U >> trailing | value >> (6 * trailing));
    while (trailing-- > 0) put(0x80U | (value >> (6 * trailing) & 0x3fU));
  }

  void put(std::uint32_t byte) { *out_++ = static_cast<char>(byte); }

  const char* at_;
  const char* end_;
  char* out_;
};

}  // namespace tenon::detail::pbtxt
