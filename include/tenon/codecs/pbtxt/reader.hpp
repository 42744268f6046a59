#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/pbtxt/diagnosis.hpp>
#include <tenon/codecs/pbtxt/events.hpp>
#include <tenon/codecs/pbtxt/scan.hpp>
#include <tenon/codecs/pbtxt/unescape.hpp>
#include <tenon/reflect/read_options.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <string>
#include <string_view>

namespace tenon::detail::pbtxt {

/// The terminals of the grammar. One that matches tells the sink, and moves `at` past its token and the
/// blanks after it. One that does not match returns false and leaves `at` alone.
class reader {
 public:
  reader(std::string_view text, sink& events, const read_options& options)
      : begin_(text.data()), end_(begin_ + text.size()), events_(events), options_(options) {}

  bool start(const char*& at) {
    if (options_.progress) report_progress(at);
    return advance(at, at);
  }

  bool finish(const char*& at) {
    if (at != end_) return false;
    events_.close();
    if (options_.progress) report_progress(at);
    return true;
  }

  template <char Symbol>
  bool symbol(const char*& at) {
    return sees(at, Symbol) && advance(at, at + 1);
  }

  TENON_ALWAYS_INLINE bool identifier_name(const char*& at) {
    if (at == end_ || !is(letter, *at)) return false;
    const char* const stop = events_.expected_name(at, end_);
    return advance(at, stop != nullptr ? stop : take_identifier(at));
  }

  bool bracketed_name(const char*& at) { return sees(at, '[') && take_bracketed_name(at); }

  bool end_field(const char*& /*at*/) {
    events_.end_field();
    return true;
  }

  /// A number or an identifier, with an optional minus sign.
  bool word(const char*& at) {
    if (at == end_) return false;
    const bool negative = *at == '-';
    // Half of all weights are negative, so the sign is passed over without a branch.
    const char* start = at + static_cast<int>(negative);
    if (start != end_ && is(blank | comment_mark, *start)) start = skip_any_blanks(start, end_);
    scanned_number found{};
    if (starts_number(start, end_)) {
      found = scan_number(start, end_);
    } else if (start != end_ && is(letter, *start)) {
      found = {skip(letter | digit, start, end_), token_kind::identifier};
    } else if (start != at) {
      fail_expecting("a number", start, end_);
    } else {
      return false;
    }
    emit({found.kind, negative, between(start, found.end), at});
    return advance(at, found.end);
  }

  /// Adjacent strings are joined into one.
  bool strings(const char*& at) { return sees_quote(at) && take_strings(at); }

  template <char Symbol>
  bool open(const char*& at) {
    return sees(at, Symbol) && take_open(at);
  }

  template <char Symbol>
  bool close(const char*& at) {
    if (!sees(at, Symbol)) return false;
    --depth_;
    events_.close();
    return advance(at, at + 1);
  }

  bool open_list(const char*& at) {
    const char* const start = at;
    if (!symbol<'['>(at)) return false;
    events_.open_list(start, sees(at, ']'));
    return true;
  }

 private:
  [[nodiscard]] bool sees(const char* at, char wanted) const { return at != end_ && *at == wanted; }
  [[nodiscard]] bool sees_quote(const char* at) const { return sees(at, '"') || sees(at, '\''); }

  TENON_ALWAYS_INLINE bool advance(const char*& at, const char* token_end) const {
    at = skip_blanks(token_end, end_);
    return true;
  }

  // A terminal that does not match should cost only a comparison, so the rest of its work is out of line.

  TENON_NOINLINE const char* take_identifier(const char* at) {
    const char* const stop = skip(letter | digit, at, end_);
    events_.name(between(at, stop), at);
    return stop;
  }

  /// Blanks and comments may stand around its dots and slashes.
  TENON_NOINLINE bool take_bracketed_name(const char*& at) {
    std::string& name = bracketed_names_.emplace_front("[");
    const char* next = skip_any_blanks(at + 1, end_);
    while (!sees(next, ']')) {
      const char* const stop = skip(letter | digit | url_mark, next, end_);
      if (stop == next || (is(letter | digit, name.back()) && is(letter | digit, *next))) {
        fail_expecting("\"]\"", next, end_);
      }
      name += between(next, stop);
      next = skip_any_blanks(stop, end_);
    }
    name += ']';
    if (!is_field_name(name)) fail(at, "expected an extension or a type URL, found " + excerpt(name));
    events_.name(name, at);
    return advance(at, next + 1);
  }

  TENON_NOINLINE bool take_strings(const char*& at) {
    const char* const start = at;
    const char* const plain_end =
        *start == '"' ? scan_plain_string<'"'>(start, end_) : scan_plain_string<'\''>(start, end_);
    std::string_view text;
    if (plain_end != nullptr && advance(at, plain_end + 1) && !sees_quote(at)) {
      text = between(start + 1, plain_end);
    } else {
      text = decode_strings(at = start);
    }
    emit({token_kind::string, false, text, start});
    return true;
  }

  TENON_NOINLINE bool take_open(const char*& at) {
    if (++depth_ > options_.limits.depth) fail_too_deep(at);
    events_.open(at);
    if (at > next_report_) report_progress(at);
    return advance(at, at + 1);
  }

  [[noreturn]] TENON_COLD TENON_NOINLINE void fail_too_deep(const char* at) const {
    fail(at, past_limit("nesting", "depth", options_.limits.depth).message(), errc::limit);
  }

  void emit(const token& value) {
    events_.scalar(value);
    if (value.at > next_report_) report_progress(value.at);
  }

  TENON_NOINLINE std::string_view decode_strings(const char*& at) {
    std::size_t size = 0;
    while (sees_quote(at)) {
      const char* const close = scan_string(at, end_);
      const std::string_view text = between(at + 1, close);
      if (decoded_.size() < size + text.size()) decoded_.resize(size + text.size());
      size = between(decoded_.data(), unescaper(text, decoded_.data() + size).run()).size();
      advance(at, close + 1);
    }
    return {decoded_.data(), size};
  }

  TENON_NOINLINE void report_progress(const char* at) {
    constexpr std::ptrdiff_t interval = 1 << 18;
    next_report_ = at + std::min(interval, end_ - at);
    options_.progress(
        {"parse", static_cast<std::uint64_t>(at - begin_), static_cast<std::uint64_t>(end_ - begin_)});
  }

  const char* begin_;
  const char* end_;
  const char* next_report_ = end_;
  sink& events_;
  const read_options& options_;
  std::size_t depth_ = 0;
  std::string decoded_;
  std::forward_list<std::string> bracketed_names_;
};

}  // namespace tenon::detail::pbtxt
