#pragma once

// The text between two items: which comments belong to an item, and what is left when the item goes.

#include <tenon/base/utf8.hpp>
#include <tenon/codecs/pbtxt/edit/source_tree.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

namespace tenon::detail::pbtxt {

inline constexpr std::string_view line_blanks = " \t\r\v\f";

/// What follows the last line break.
constexpr std::string_view last_line(std::string_view text) { return text.substr(text.rfind('\n') + 1); }

constexpr bool is_blank_line(std::string_view line) {
  return line.find_first_not_of(line_blanks) == std::string_view::npos;
}

/// Whether `gap` ends with a whole line that is blank.
constexpr bool ends_with_blank_line(std::string_view gap) {
  if (!gap.ends_with('\n')) return false;
  gap.remove_suffix(1);
  return has_char(gap, '\n') && is_blank_line(last_line(gap));
}

/// `lines` without the last one, which a line break ends.
constexpr std::string_view without_last_line(std::string_view lines) {
  lines.remove_suffix(1);
  return lines.substr(0, lines.rfind('\n') + 1);
}

/// The lines of comments with which `gap` ends. Its first line is the rest of a line that has other text.
constexpr std::string_view comments_ending(std::string_view gap) {
  std::string_view rest = gap;
  while (!rest.empty() && !without_last_line(rest).empty() && !ends_with_blank_line(rest))
    rest = without_last_line(rest);
  return gap.substr(rest.size());
}

/// Whether the comments that open a file are about the file, and not about its first field.
inline bool is_file_header(std::string_view comments) {
  const std::string words = lower_case(comments);
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"copyright", "spdx-", "proto-file:", "proto-message:"},
      [&](std::string_view mark) { return words.find(mark) != std::string::npos; });
}

/// The comment that starts on the first line of `text`, if any, without its last line break. It goes on in
/// lines whose comments are indented by more than `indent`.
inline std::string_view remark_starting(std::string_view text, std::size_t indent) {
  std::size_t size = 0;
  for (std::size_t start = 0; start < text.size(); start = size + 1) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    const std::size_t mark = line.find_first_not_of(line_blanks);
    if (mark == std::string_view::npos || line[mark] != '#' || (start != 0 && mark <= indent)) break;
    size = start + line.size();
  }
  return text.substr(0, text.substr(0, size).ends_with('\r') ? size - 1 : size);
}

/// Joins the gaps around an item that had its own lines, and leaves no more blank lines than either had.
/// `is_first` and `is_last` say where the item stood.
inline std::string joined_gaps(std::string_view before, std::string_view after, bool is_first, bool is_last) {
  after.remove_prefix(after.find('\n') + 1);
  if (is_last && !has_char(after, '#')) {
    while (ends_with_blank_line(before)) before = without_last_line(before);
  } else if (ends_with_blank_line(before) || (is_first && !has_char(before, '#'))) {
    while (has_char(after, '\n') && is_blank_line(after.substr(0, after.find('\n'))))
      after.remove_prefix(after.find('\n') + 1);
  }
  return std::string(before).append(after);
}

}  // namespace tenon::detail::pbtxt
