#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/wording.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {

enum class errc {
  io,                ///< The system refused to open, read or write.
  wrong_format,      ///< Another kind of file: a Git LFS pointer, a web page, UTF-16 text.
  syntax,            ///< The right kind of file, but malformed.
  truncated,         ///< The file ends early.
  unknown_name,      ///< A field, enumerator, class or tensor that the program does not know.
  missing,           ///< Something that the program needs is not in the input.
  duplicate,         ///< Given twice, or with something that excludes it.
  type_mismatch,     ///< A value of another kind or dtype.
  shape_mismatch,    ///< Another shape, length or count.
  out_of_range,      ///< A number that its destination cannot hold.
  cycle,             ///< A graph that has no running order.
  limit,             ///< Past one of `tenon::limits`, or a fixed limit.
  unsupported,       ///< Well formed, but tenon or the format cannot represent it.
  invalid_argument,  ///< The caller's arguments contradict each other or the documentation.
  cancelled,         ///< The progress callback asked to stop.
};

struct location {
  std::string file{};
  std::size_t line = 0;    ///< From 1; 0 when there is none.
  std::size_t column = 0;  ///< From 1, in bytes; 0 when there is none.
  std::string path{};      ///< The field or tensor, as in `layer[2].pool`.

  friend bool operator==(const location&, const location&) = default;
};

/// What every failure throws. `what()` is `file:line:column: path: message`, without the parts that are
/// unknown.
class error : public std::runtime_error {
 public:
  TENON_COLD TENON_DECL error(errc code, std::string message, location where = {});

  // With these two, the code that throws has no string or location to make and destroy.
  TENON_COLD TENON_DECL error(errc code, const char* message);
  TENON_COLD TENON_DECL error(errc code, detail::text_pieces message);

  TENON_COLD TENON_DECL error(errc code, detail::text_pieces message, location where);

  [[nodiscard]] errc code() const noexcept { return parts_->code; }
  [[nodiscard]] const location& where() const noexcept { return parts_->where; }
  /// The message without its location.
  [[nodiscard]] const std::string& message() const noexcept { return parts_->message; }

 private:
  struct parts {
    errc code;
    std::string message;
    location where;
  };

  TENON_COLD TENON_DECL static std::string render(const std::string& message, const location& where);

  std::shared_ptr<const parts> parts_;  // Shared, so that copying an exception cannot throw.
};

namespace detail {

/// Joins the parts of a field path: `a` and `b` give `a.b`; `a` and `[0]` give `a[0]`.
TENON_DECL std::string join_path(std::string_view outer, std::string_view inner);

/// The file and path to add to an error. It only refers to its texts, so it costs nothing until there is an
/// error.
struct error_place {
  static constexpr std::size_t no_index = ~std::size_t{0};

  std::string_view file{};       ///< Used if the error names no file.
  std::string_view path{};       ///< Goes before the error's own. It may be a name from a file.
  std::size_t index = no_index;  ///< Follows `path`, in brackets.
};

/// `failure`, with the file and path of `outer` added. Every error path is built by this function.
TENON_COLD TENON_DECL error relocated(const error& failure, error_place outer);

[[noreturn]] TENON_COLD TENON_DECL void throw_relocated(const error& failure, const error_place& outer);

/// A new error with the file and path of `place`.
TENON_COLD TENON_DECL error error_at(const error_place& place, errc code, text_pieces message);

/// Runs `action`, and adds `outer` to any error from it.
template <std::invocable Action>
decltype(auto) located_in(const error_place& outer, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const error& failure) {
    throw_relocated(failure, outer);
  }
}

}  // namespace detail
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/base/error.ipp>
#endif
