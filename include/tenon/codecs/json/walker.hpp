#pragma once

#include <tenon/base/sizes.hpp>
#include <tenon/codecs/json/scanner.hpp>
#include <tenon/error.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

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
    std::uint64_t number = 0;
    if (!in_.take_count(number)) in_.expected("an integer that is not negative");
    return narrowed_size(number);
  }

  bool take_null() {
    if (in_.peek() != 'n') return false;
    in_.skip_bare_value();
    return true;
  }

  /// Steps over a value that nothing will read.
  void skip() {
    pass([](json_scanner& in) { in.skip_bare_value(); });
  }

  /// The same for one that will be read later, whose numbers must therefore fit a double.
  void check() {
    pass([](json_scanner& in) { in.bare_value(); });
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
  void pass(void (*pass_bare_value)(json_scanner&)) {
    const char first = in_.peek();
    if (first == '{') return object([&](const std::string& /*key*/) { pass(pass_bare_value); });
    if (first == '[') return list([&] { pass(pass_bare_value); });
    first == '"' ? static_cast<void>(in_.string()) : pass_bare_value(in_);
  }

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

  std::string key() {
    if (in_.peek() != '"') in_.expected("a key in double quotes");
    std::string text = in_.string();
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
