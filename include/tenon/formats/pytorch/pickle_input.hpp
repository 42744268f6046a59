#pragma once

// The bytes of a pickle, and the literals in them.

#include <tenon/base/limits.hpp>
#include <tenon/base/sizes.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pytorch/pickle_object.hpp>
#include <tenon/io/zip/records.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail::pickle {

struct integer {
  pickle::kind kind;
  std::uint64_t bits = 0;
};

/// Little-endian two's complement, of any length.
inline integer binary_integer(std::string_view bytes) {
  const bool negative = !bytes.empty() && static_cast<unsigned char>(bytes.back()) >= 0x80;
  while (bytes.ends_with(negative ? '\xFF' : '\0')) bytes.remove_suffix(1);
  if (bytes.size() > 8) return {kind::huge_integer};
  std::uint64_t bits = little_endian_at(bytes, 0, bytes.size());
  if (negative && bytes.size() < 8) bits |= ~std::uint64_t{0} << (8 * bytes.size());
  if ((bits >> 63U != 0) == negative) return {kind::integer, bits};
  return {negative ? kind::huge_integer : kind::large_integer, bits};
}

class input {
 public:
  input(std::string_view bytes, const limits& bounds) : most_(capped_size(bounds.header_bytes)) {
    restart(bytes);
  }

  void restart(std::string_view bytes) {
    whole_size_ = bytes.size();
    allowed_ = bytes.substr(0, most_);
    position_ = 0;
  }

  [[nodiscard]] std::size_t position() const { return position_; }

  std::string_view take(std::uint64_t size) {
    if (size > allowed_.size() - position_) throw lacking(size);
    const std::string_view taken(allowed_.data() + position_, static_cast<std::size_t>(size));
    position_ += taken.size();
    return taken;
  }

  std::uint64_t number(std::size_t width) { return little_endian_at(take(width), 0, width); }

  /// Bytes that follow their count.
  std::string_view counted(std::size_t width) { return take(number(width)); }

  std::uint64_t big_endian_number() {
    std::uint64_t bits = 0;
    for (const char byte : take(8)) bits = bits << 8U | static_cast<unsigned char>(byte);
    return bits;
  }

  /// Python 2 on Windows ended lines with CRLF, if the file was open for text.
  std::string_view line() {
    const std::string_view text = whole_line();
    has_crlf_ = text.ends_with('\r');
    return text.substr(0, text.size() - (has_crlf_ ? 1 : 0));
  }

  /// Such a text may itself end with a carriage return, so the line before it tells how lines end.
  std::string_view unicode_line() {
    const std::string_view text = whole_line();
    return text.substr(0, text.size() - (has_crlf_ && text.ends_with('\r') ? 1 : 0));
  }

  integer decimal_integer() {
    std::string_view digits = line();
    if (digits == "00" || digits == "01") return {kind::boolean, digits == "01" ? 1U : 0U};
    if (digits.ends_with('L')) digits.remove_suffix(1);
    const bool negative = digits.starts_with('-');
    if (negative) digits.remove_prefix(1);
    std::uint64_t size = 0;
    const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), size);
    if (digits.empty() || end != digits.data() + digits.size()) throw malformed("has a malformed integer");
    constexpr std::uint64_t half = std::uint64_t{1} << 63U;
    if (failure != std::errc() || (negative && size > half)) return {kind::huge_integer};
    if (negative) return {kind::integer, 0 - size};
    return {size < half ? kind::integer : kind::large_integer, size};
  }

  [[nodiscard]] TENON_COLD error malformed(std::string_view complaint, errc code = errc::syntax) const {
    return {code, text_from({"the pickle ", complaint, ", before its byte ", position_})};
  }

 private:
  std::string_view whole_line() {
    const std::size_t end = allowed_.find('\n', position_);
    if (end == std::string_view::npos) throw lacking(allowed_.size() - position_ + 1);
    const std::string_view text = take(end - position_);
    ++position_;
    return text;
  }

  [[nodiscard]] TENON_COLD error lacking(std::uint64_t size) const {
    if (size <= whole_size_ - position_)
      return past_limit("the pickle's size", "header_bytes", allowed_.size());
    return {errc::truncated,
            text_from({"the pickle is truncated: it ends after ", whole_size_, " bytes, without its STOP"})};
  }

  std::size_t most_;
  std::size_t whole_size_ = 0;
  std::string_view allowed_;
  std::size_t position_ = 0;
  bool has_crlf_ = false;
};

}  // namespace tenon::detail::pickle
