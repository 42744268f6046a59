#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/utf8.hpp>
#include <tenon/error.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace tenon::detail {

constexpr std::string_view without_bom(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

/// `text` without a leading byte order mark and white space.
constexpr std::string_view without_leading_blanks(std::string_view text) {
  text = without_bom(text);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return text.substr(first == std::string_view::npos ? text.size() : first);
}

constexpr bool starts_like_json(std::string_view text) {
  return without_leading_blanks(text).substr(0, 1).find_first_of("[{") == 0;
}

/// Whether `word` is one of `words`, which have a space between them.
constexpr bool is_among(std::string_view word, std::string_view words) {
  for (std::size_t end = words.find(' '); end != std::string_view::npos; end = words.find(' ')) {
    if (words.substr(0, end) == word) return true;
    words.remove_prefix(end + 1);
  }
  return words == word;
}

/// A control byte other than white space.
constexpr bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' && (c < '\t' || c > '\r'); }

/// Binary protobuf has a control byte in nearly every tag; text may hold a stray one in a string.
constexpr bool looks_binary(std::string_view bytes) {
  std::size_t controls = 0;
  for (const char c : bytes.substr(0, 256)) controls += is_control(c) ? 1U : 0U;
  return controls > 2;
}

/// A binary file may start with a bracket by chance.
constexpr bool is_json_text(std::string_view bytes) {
  return starts_like_json(bytes) && !looks_binary(bytes);
}

/// Empty unless `text` starts as protobuf text does.
constexpr std::string_view first_field_name(std::string_view text) {
  for (text = without_leading_blanks(text); text.starts_with('#'); text = without_leading_blanks(text)) {
    text.remove_prefix(text.substr(0, text.find('\n')).size());
  }
  const std::string_view name = text.substr(
      0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"));
  const bool has_value =
      without_leading_blanks(text.substr(name.size())).substr(0, 1).find_first_of(":{<") == 0;
  return has_value ? name : std::string_view();
}

/// Finds lines and columns for offsets that never decrease, in one pass over the text.
class line_counter {
 public:
  explicit line_counter(std::string_view text) : text_(text) {}

  [[nodiscard]] location at(std::size_t offset) {
    const std::string_view before = text_.substr(0, offset);
    for (std::size_t end = before.find('\n', scanned_); end != std::string_view::npos;
         end = before.find('\n', line_start_)) {
      ++line_;
      line_start_ = end + 1;
    }
    scanned_ = offset;
    return {.line = line_, .column = offset - line_start_ + 1};
  }

 private:
  std::string_view text_;
  std::size_t scanned_ = 0;
  std::size_t line_ = 1;
  std::size_t line_start_ = 0;
};

inline location locate(std::string_view text, std::size_t offset) { return line_counter(text).at(offset); }

/// With its dot, in lower case.
inline std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path_text(path.extension()));
}

}  // namespace tenon::detail
