#pragma once

// Finding comments, and the declaration that each belongs to.

#include <tenon/codecs/pbtxt/scan.hpp>
#include <tenon/codecs/proto/syntax_tree.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::proto {

using pbtxt::between;

/// The length of the comment that starts `text`, or 0. A line's comment leaves out the line break.
inline std::size_t comment_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (!text.starts_with("/*")) return 0;
  const std::size_t close = text.find("*/", 2);
  if (close == std::string_view::npos)
    pbtxt::fail(text.data(), "the text ends inside this comment", errc::truncated);
  return close + 2;
}

/// White space and comments.
inline const char* skip_blanks(const char* at, const char* end) {
  for (std::size_t length = 1; length != 0; at += length) {
    at = pbtxt::skip(pbtxt::blank, at, end);
    length = comment_length(between(at, end));
    if (at + length == end && length != 0 && *(at + 1) == '/' &&
        pbtxt::skip(pbtxt::blank, pbtxt::find('\r', at, end), end) != end)
      pbtxt::fail(at, "lines end in CR alone, so this comment would hide the rest of the file");
  }
  return at;
}

/// Comments with no blank line between them.
struct paragraph {
  std::size_t breaks_before = 0;  ///< Line breaks since the token or paragraph before it.
  std::size_t breaks_after = 0;
  std::vector<std::string> lines{};
};

/// Adds the lines of one comment, without its marks.
inline void add_comment_lines(std::string_view comment, std::vector<std::string>& lines) {
  const bool is_block = comment[1] == '*';
  comment = comment.substr(2, comment.size() - (is_block ? 4 : 2));
  for (std::size_t start = 0; start <= comment.size();) {
    const std::size_t end = std::min(comment.find('\n', start), comment.size());
    std::string_view line = comment.substr(start, end - start);
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    if (is_block) line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    line.remove_prefix(std::min(line.find_first_not_of(is_block ? '*' : '/'), line.size()));
    if (line.starts_with(' ')) line.remove_prefix(1);
    const bool is_edge = is_block && (start == 0 || end == comment.size());
    if (!line.empty() || !is_edge) lines.emplace_back(line);
    start = end + 1;
  }
}

/// A comment on the line of the token before `gap` is a paragraph of its own.
inline std::vector<paragraph> paragraphs_in(std::string_view gap, bool starts_file) {
  std::vector<paragraph> all;
  std::size_t breaks = starts_file ? 2 : 0;
  while (!gap.empty()) {
    const std::size_t length = comment_length(gap);
    if (length == 0) {
      if (gap[0] == '\n') ++breaks;
    } else {
      if (all.empty() || breaks > 1 || (breaks == 1 && all.back().breaks_before == 0))
        all.push_back({breaks});
      add_comment_lines(gap.substr(0, length), all.back().lines);
      breaks = 0;
    }
    if (!all.empty()) all.back().breaks_after = breaks;
    gap.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return all;
}

/// The lines directly above a declaration, and then those that follow it: on its line, or directly below it
/// with a blank line after them. `text` is the whole file.
inline std::vector<std::string> comment_of(const syntax_node& declared, std::string_view text) {
  std::vector<std::string> lines;
  const std::vector<paragraph> above = paragraphs_in(declared.lead, declared.lead.data() == text.data());
  if (!above.empty() && above.back().breaks_before != 0 && above.back().breaks_after < 2)
    lines = above.back().lines;
  const std::vector<paragraph> below = paragraphs_in(declared.trail, false);
  if (!below.empty() &&
      (below[0].breaks_before == 0 || (below[0].breaks_before == 1 && below[0].breaks_after > 1)))
    lines.insert(lines.end(), below[0].lines.begin(), below[0].lines.end());
  return lines;
}

}  // namespace tenon::detail::proto
