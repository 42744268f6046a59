#pragma once

#include <tenon/base/text.hpp>
#include <tenon/codecs/json/scanner.hpp>
#include <tenon/codecs/json/walker.hpp>
#include <tenon/error.hpp>
#include <tenon/io/foreign_file.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace tenon::detail {

/// One value in a text that is known to be JSON. It is taken apart only as far as it is asked for, and needs
/// no JSON library.
class json_view {
 public:
  /// For a text that a parser has accepted.
  static json_view of_parsed(std::string_view text) { return json_view(without_leading_blanks(text)); }

  /// Checks the whole text first.
  static json_view of(std::string_view text, const limits& bounds) {
    try {
      json_walker in(without_bom(text), bounds);
      in.skip();
      in.finish();
    } catch (const error&) {
      reject_other_than_json(text);
      throw;
    }
    return of_parsed(text);
  }

  [[nodiscard]] bool is_object() const { return text_[0] == '{'; }
  [[nodiscard]] bool is_list() const { return text_[0] == '['; }
  [[nodiscard]] bool is_string() const { return text_[0] == '"'; }
  [[nodiscard]] bool is_null() const { return text_[0] == 'n'; }
  [[nodiscard]] bool is_number() const {
    return std::string_view("{[\"ntf").find(text_[0]) == std::string_view::npos;
  }

  /// As it is spelled.
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] std::string string() const { return json_scanner(text_).string(); }
  /// Of a number or a word.
  [[nodiscard]] json_atom atom() const { return json_scanner(text_).bare_value(); }

  /// The items of a list; of an object, its keys and values in turn.
  [[nodiscard]] std::vector<json_view> parts() const {
    constexpr std::size_t usual = 8;
    std::vector<json_view> found;
    found.reserve(usual);
    for (std::size_t at = 1;;) {
      while (is_separator(text_[at])) ++at;
      if (text_[at] == ']' || text_[at] == '}') return found;
      const std::size_t start = std::exchange(at, end_of_value(at));
      found.push_back(json_view(text_.substr(start, at - start)));
    }
  }

  [[nodiscard]] error unexpected(std::string_view wanted) const {
    const std::string found = is_string()   ? in_quotes(string())
                              : is_list()   ? "a list of " + std::to_string(parts().size())
                              : is_object() ? "an object"
                                            : excerpt(text_.substr(0, text_.find_first_of(blanks)));
    return {errc::type_mismatch, "expected " + std::string(wanted) + ", found " + found};
  }

 private:
  static constexpr std::string_view blanks = " \t\r\n";

  explicit json_view(std::string_view text) : text_(text) {}

  static bool is_separator(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == ',' || c == ':';
  }

  [[nodiscard]] std::size_t end_of_value(std::size_t at) const {
    for (std::size_t depth = 0;; ++at) {
      const char c = text_[at];
      if (depth == 0 && (is_separator(c) || c == ']' || c == '}')) return at;
      if (c == '"') {
        for (++at; text_[at] != '"'; ++at) at += text_[at] == '\\' ? 1U : 0U;
      } else if (c == '[' || c == '{') {
        ++depth;
      } else if (c == ']' || c == '}') {
        --depth;
      }
    }
  }

  std::string_view text_;
};

/// The members of a `json_view`, by key.
class json_object {
 public:
  explicit json_object(json_view object) {
    if (!object.is_object()) throw object.unexpected("an object");
    parts_ = object.parts();
  }

  /// Nothing if the key is absent. It may not repeat.
  [[nodiscard]] std::optional<json_view> find(std::string_view key) const {
    std::optional<json_view> found;
    for (std::size_t i = 0; i < parts_.size(); i += 2) {
      const std::string_view spelled = parts_[i].text().substr(1, parts_[i].text().size() - 2);
      if (spelled != key && (spelled.find('\\') == std::string_view::npos || parts_[i].string() != key))
        continue;
      if (found) throw error(errc::duplicate, "the key " + in_quotes(key) + " is given twice");
      found = parts_[i + 1];
    }
    return found;
  }

  [[nodiscard]] std::vector<json_view> list(std::string_view key) const {
    return at(key, &json_view::is_list, "a list").parts();
  }

  [[nodiscard]] std::string string(std::string_view key) const {
    return at(key, &json_view::is_string, "a string").string();
  }

  [[nodiscard]] double number(std::string_view key) const {
    const json_atom atom = at(key, &json_view::is_number, "a number").atom();
    if (const auto* whole = std::get_if<std::uint64_t>(&atom)) return static_cast<double>(*whole);
    if (const auto* negative = std::get_if<std::int64_t>(&atom)) return static_cast<double>(*negative);
    return std::get<double>(atom);
  }

 private:
  [[nodiscard]] json_view at(std::string_view key, bool (json_view::*is_wanted)() const,
                             std::string_view wanted) const {
    const std::optional<json_view> found = find(key);
    if (!found) throw error(errc::missing, "missing field " + in_quotes(key));
    if (!(*found.*is_wanted)()) throw found->unexpected(std::string(wanted) + " for " + in_quotes(key));
    return *found;
  }

  std::vector<json_view> parts_;
};

}  // namespace tenon::detail
