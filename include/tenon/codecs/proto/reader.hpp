#pragma once

#include <tenon/codecs/pbtxt/diagnosis.hpp>
#include <tenon/codecs/pbtxt/scan.hpp>
#include <tenon/codecs/pbtxt/unescape.hpp>
#include <tenon/codecs/proto/comments.hpp>
#include <tenon/codecs/proto/syntax_tree.hpp>
#include <tenon/error.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::proto {

/// The terminals of the grammar, and the tree that it builds. `at` is always the end of a token. A terminal
/// that does not match leaves it alone. Names, numbers and strings are those of protobuf text.
class reader {
 public:
  reader(std::string_view text, std::size_t depth) : end_(text.data() + text.size()), depth_(depth) {
    open_.push_back({part::file, text.data(), {}, {}, {}, {}});
  }

  /// A keyword or a punctuation mark.
  bool literal(const char*& at, std::string_view wanted) {
    const char* const start = next_token(at);
    const bool is_word = pbtxt::is(pbtxt::letter, wanted[0]);
    if (is_word ? word_at(start) != wanted : !between(start, end_).starts_with(wanted)) return false;
    return take(at, {start, wanted.size()});
  }

  bool identifier(const char*& at) {
    const char* const start = next_token(at);
    return start != end_ && pbtxt::is(pbtxt::letter, *start) && take(at, word_at(start));
  }

  bool number(const char*& at) {
    const char* const start = next_token(at);
    return pbtxt::starts_number(start, end_) && take(at, between(start, pbtxt::scan_number(start, end_).end));
  }

  bool string(const char*& at) {
    const char* const start = next_token(at);
    if (start == end_ || (*start != '"' && *start != '\'')) return false;
    const std::string_view inside = between(start + 1, pbtxt::scan_string(start, end_));
    std::string decoded(inside.size(), ' ');
    spelled_ += between(decoded.data(), pbtxt::unescaper(inside, decoded.data()).run());
    at = start + inside.size() + 2;
    return true;
  }

  /// Anything between matching braces: a service, or an option's value.
  bool braced(const char*& at) {
    if (!literal(at, "{")) return false;
    for (std::size_t depth = 1; depth != 0;) {
      if (string(at)) continue;
      at = next_token(at);
      if (at == end_) pbtxt::fail_expecting(R"("}")", at, end_);
      if (*at == '{') ++depth;
      if (*at++ == '}') --depth;
    }
    return true;
  }

  bool end(const char*& at) { return next_token(at) == end_; }

  [[noreturn]] void fail_expecting(const char* at, std::string_view wanted) {
    pbtxt::fail_expecting(wanted, next_token(at), end_);
  }

  void open(part kind, const char* at) {
    const char* const start = next_token(at);
    open_.push_back({kind, start, between(at, start), {}, {}, {}});
    spelled_.clear();
  }

  /// Called at each body, because a node that is only tried does not count as a level.
  bool within_depth(const char*& /*at*/) {
    if (open_.size() - 1 > depth_)
      pbtxt::fail(open_.back().at, past_limit("nesting", "depth", depth_).message(), errc::limit);
    return true;
  }

  /// Ends the node that was opened last, and keeps it if it `matched`.
  bool close(bool matched, const char* at) {
    syntax_node node = std::move(open_.back());
    open_.pop_back();
    if (!matched) return false;
    node.trail = between(at, next_token(at));
    if (node.children.empty()) node.value = spelled_;
    open_.back().children.push_back(std::move(node));
    return true;
  }

  [[nodiscard]] syntax_node take_tree() { return std::move(open_.back()); }

 private:
  /// Each alternative asks this of the same place, so the last answer is kept.
  const char* next_token(const char* at) {
    if (at != skipped_from_) skipped_to_ = skip_blanks(skipped_from_ = at, end_);
    return skipped_to_;
  }

  [[nodiscard]] std::string_view word_at(const char* start) const {
    return between(start, pbtxt::skip(pbtxt::letter | pbtxt::digit, start, end_));
  }

  bool take(const char*& at, std::string_view token) {
    spelled_ += token;
    at = token.data() + token.size();
    return true;
  }

  const char* end_;
  std::size_t depth_;
  const char* skipped_from_ = nullptr;
  const char* skipped_to_ = nullptr;
  std::string spelled_;  ///< The tokens since a node was last opened.
  std::vector<syntax_node> open_;
};

}  // namespace tenon::detail::proto
