#pragma once

// What the grammar tells a sink. A position is a pointer into the text, and becomes a line and a column only
// if there is an error.

#include <tenon/error.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace tenon::detail::pbtxt {

enum class token_kind : std::uint8_t { identifier, string, decimal, hexadecimal, octal, real };

struct token {
  token_kind kind;
  bool negative;
  /// The spelling after any minus sign, or a string's decoded bytes. Valid until the next event.
  std::string_view text;
  const char* at;

  [[nodiscard]] std::string signed_text() const { return (negative ? "-" : "") + std::string(text); }
};

class sink {
 public:
  /// Starts a field, whose values follow. `name` is valid until the parse ends.
  virtual void name(std::string_view name, const char* at) = 0;
  /// A shortcut past `name`. If the identifier at `at` is one that the sink expects, this starts that field
  /// and gives the identifier's end. Otherwise it gives null.
  virtual const char* expected_name(const char* /*at*/, const char* /*end*/) { return nullptr; }
  virtual void scalar(const token& value) = 0;
  virtual void open(const char* at) = 0;
  /// Ends a message. The last call ends the text itself.
  virtual void close() = 0;
  virtual void open_list(const char* at, bool empty) = 0;
  /// Ends the field, so that a later error does not name it.
  virtual void end_field() = 0;
  /// The path of the field being read, for an error.
  [[nodiscard]] virtual std::string path() const = 0;

 protected:
  ~sink() = default;
};

/// Thrown inside the parse, which turns it into a located `tenon::error`.
struct failure {
  errc code;
  std::string message;
  const char* at;
};

[[noreturn]] TENON_COLD inline void fail(const char* at, std::string_view message, errc code = errc::syntax) {
  throw failure{code, std::string(message), at};
}

}  // namespace tenon::detail::pbtxt
