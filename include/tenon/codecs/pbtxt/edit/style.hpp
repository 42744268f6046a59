#pragma once

// Makes what the printer wrote look like the file that it goes into.

#include <tenon/codecs/pbtxt/edit/source_tree.hpp>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::pbtxt {

/// Where a piece of text stands.
struct placement {
  std::string indent{};   ///< Of its first line.
  bool one_line = false;  ///< Whether its neighbours share a line, so that it should not break one.
};

inline std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

/// The habits of a file. Where it has several, the first one counts.
class text_style {
 public:
  explicit text_style(const source_value& file) : newline_(newline_of(file.text)) {
    learn(file);
    if (step_.empty()) step_ = "  ";
  }

  static std::string newline_of(std::string_view text) {
    return text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n";
  }

  [[nodiscard]] const std::string& newline() const { return newline_; }
  /// One level of indentation.
  [[nodiscard]] const std::string& step() const { return step_; }

  /// Lays out the printer's fields, or one value. The first line is not indented, nor the last one ended.
  [[nodiscard]] std::string laid_out(std::string_view printed, const placement& at) const {
    std::vector<std::string_view> lines = lines_of(printed);
    for (std::string_view& line : lines) line.remove_prefix(line.find_first_not_of(' '));
    std::string text;
    std::size_t depth = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (lines[i] == "}") --depth;
      if (i != 0) start_line(text, at, depth);
      if (lines[i] == "}") {
        text += angles_ ? '>' : '}';
      } else if (lines[i].ends_with('{')) {
        text += opening(lines[i]);
        ++depth;
      } else {
        i = put_values(text, lines, i);
      }
    }
    return text;
  }

  /// Lays out one value with the quotes, the brackets and the lines of `sibling`.
  [[nodiscard]] std::string laid_out_like(std::string_view printed, const source_value& sibling,
                                          placement at) const {
    if (!sibling.fields.empty()) at.one_line = !has_char(sibling.text, '\n');
    std::string text = laid_out(printed, at);
    // The printer escapes both kinds of quote, so either may enclose its string.
    const bool same_kind =
        spells_message(text) ? spells_message(sibling.text) : text[0] == '"' && sibling.text[0] == '\'';
    if (same_kind) {
      text.front() = sibling.text.front();
      text.back() = spells_message(text) ? sibling.text.back() : text.front();
    }
    return text;
  }

 private:
  void learn_step(const source_value& message) {
    if (message.fields.empty()) return;
    const std::string_view lead = between(message.text.data(), message.fields[0].text.data());
    if (!has_char(lead, '\n')) return;
    const std::string_view inner = lead.substr(lead.rfind('\n') + 1);
    const std::string_view body = without_brackets(message.text);
    const std::string_view outer = body.substr(body.rfind('\n') + 1);
    const bool closes_own_line = outer.find_first_not_of(" \t") == std::string_view::npos;
    if (closes_own_line && inner.starts_with(outer)) step_ = inner.substr(outer.size());
  }

  void learn(const source_value& message) {
    for (const source_field& field : message.fields) {
      if (field.values.empty()) continue;
      if (!spells_message(field.values[0].text)) {
        if (field.is_list) lists_.insert(field.name);
        continue;
      }
      if (!has_message_) {
        has_message_ = true;
        colons_ = field.has_colon && !field.is_list;
        angles_ = field.values[0].text[0] == '<';
      }
      for (const source_value& value : field.values) {
        if (step_.empty()) learn_step(value);
        learn(value);
      }
    }
  }

  void start_line(std::string& text, const placement& at, std::size_t depth) const {
    text += at.one_line ? " " : newline_ + at.indent;
    for (std::size_t level = 0; level < depth && !at.one_line; ++level) text += step_;
  }

  [[nodiscard]] std::string opening(std::string_view line) const {
    std::string text(line.substr(0, line.find_first_of(" {")));
    if (!text.empty()) text += colons_ ? ": " : " ";
    return text + (angles_ ? '<' : '{');
  }

  /// Writes line `first`, and gives the last line that it used. A field that the file writes as a list
  /// becomes one, if it has several values: only then is it sure to be repeated.
  std::size_t put_values(std::string& text, const std::vector<std::string_view>& lines,
                         std::size_t first) const {
    const std::string_view name = lines[first].substr(0, lines[first].find(": "));
    const std::string_view head = lines[first].substr(0, name.size() + 2);
    const auto is_value = [&](std::size_t i) {
      return i < lines.size() && lines[i].starts_with(head) && !lines[i].ends_with(']');
    };
    if (!lists_.contains(name) || !is_value(first) || !is_value(first + 1)) {
      text += lines[first];
      return first;
    }
    std::size_t next = first;
    for (text += head; is_value(next); ++next)
      text.append(next == first ? "[" : ", ").append(lines[next].substr(head.size()));
    text += ']';
    return next - 1;
  }

  std::string newline_;
  std::string step_;
  bool has_message_ = false;
  bool colons_ = false;  ///< Whether a colon stands before a message.
  bool angles_ = false;
  std::set<std::string_view> lists_;  ///< The fields whose scalars stand in square brackets.
};

}  // namespace tenon::detail::pbtxt
