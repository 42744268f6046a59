#pragma once

#include <tenon/codecs/json/scanner.hpp>
#include <tenon/error.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace tenon::detail {

/// Steps through JSON without building it, for tables too long to be a config.
class json_walker {
 public:
  json_walker(std::string_view text, const limits& bounds) : json_walker(json_scanner(text), bounds) {}
  /// `depth` counts the lists and objects that are open there.
  json_walker(const json_scanner& from, const limits& bounds, std::size_t depth = 0)
      : in_(from), most_depth_(bounds.depth), depth_(depth) {}

  [[nodiscard]] const json_scanner& scanner() const { return in_; }

  /// Calls `take(key)`, which must consume the value, for each member of an object.
  template <std::invocable<std::string> Take>
  void object(const Take& take) {
    for (bool more = enter('{', '}', "an object"); more; more = next('}')) take(key());
  }

  /// Calls `take()`, which must consume it, for each item of a list.
  template <std::invocable Take>
  void list(const Take& take) {
    for (bool more = enter('[', ']', "a list"); more; more = next(']')) take();
  }

  std::string string() {
    if (in_.peek() != '"') in_.expected("a string");
    return in_.string();
  }

  std::size_t count() {
    const char first = in_.peek();
    const json_scanner before = in_;
    const json_atom number = first >= '0' && first <= '9' ? in_.bare_value() : nullptr;
    if (const auto* whole = std::get_if<std::uint64_t>(&number)) return *whole;
    before.expected("an integer that is not negative");
  }

  bool take_null() { return in_.peek() == 'n' && std::holds_alternative<std::nullptr_t>(in_.bare_value()); }

  TENON_NOINLINE void skip() {
    const char first = in_.peek();
    if (first == '{') return object([&](const std::string& /*key*/) { skip(); });
    if (first == '[') return list([&] { skip(); });
    first == '"' ? static_cast<void>(in_.string()) : static_cast<void>(in_.bare_value());
  }

  /// At a key, steps over `count` members. Gives the offset of the next key, unless the object ends first.
  std::optional<std::size_t> key_after(std::size_t count) {
    for (++depth_; count != 0; --count) {
      key();
      skip();
      if (!next('}')) return std::nullopt;
    }
    in_.peek();
    return in_.offset();
  }

  void finish() {
    in_.peek();
    if (in_.offset() != in_.size()) in_.expected("the end of the JSON");
  }

 private:
  /// Whether a first item follows.
  bool enter(char open, char close, std::string_view what) {
    if (!in_.take(open)) in_.expected(what);
    if (depth_ >= most_depth_) refuse_depth();
    if (in_.take(close)) return false;
    ++depth_;
    return true;
  }

  /// Whether another item follows.
  bool next(char close) {
    if (in_.take(',')) return true;
    if (!in_.take(close)) in_.expected(close == '}' ? R"("," or "}")" : R"("," or "]")");
    --depth_;
    return false;
  }

  TENON_NOINLINE std::string key() {
    std::string text = string();
    if (!in_.take(':')) in_.expected(R"(":")");
    return text;
  }

  [[noreturn]] TENON_COLD void refuse_depth() const {
    throw past_limit("nesting", "depth", most_depth_, in_.where(in_.offset()));
  }

  json_scanner in_;
  std::size_t most_depth_;
  std::size_t depth_;
};

}  // namespace tenon::detail
