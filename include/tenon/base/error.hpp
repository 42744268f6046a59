#pragma once

#include <tenon/base/wording.hpp>

#include <concepts>
#include <cstddef>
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

/// What every failure throws. `what()` is `file:line:column: path: message`, less the parts that are unknown.
class error : public std::runtime_error {
 public:
  error(errc code, std::string message, location where = {})
      : std::runtime_error(render(message, where)),
        parts_(std::make_shared<const parts>(parts{code, std::move(message), std::move(where)})) {}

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

  static std::string render(const std::string& message, const location& where) {
    std::string text = where.file;
    for (const std::size_t number : {where.line, where.column}) {
      if (number == 0) break;
      if (!text.empty()) text += ':';
      text += std::to_string(number);
    }
    if (!text.empty()) text += ": ";
    if (!where.path.empty()) text += where.path + ": ";
    return text + message;
  }

  std::shared_ptr<const parts> parts_;  // Shared, so that copying an exception cannot throw.
};

namespace detail {

/// Joins the parts of a field path: `a` and `b` give `a.b`; `a` and `[0]` give `a[0]`.
inline std::string join_path(std::string_view outer, std::string_view inner) {
  std::string path(outer);
  if (!outer.empty() && !inner.empty() && !inner.starts_with('[')) path += '.';
  return path.append(inner);
}

/// What lies around an error. It only refers to its texts, so it costs nothing until there is an error.
struct error_place {
  static constexpr std::size_t no_index = ~std::size_t{0};

  std::string_view file{};       ///< For an error that names none.
  std::string_view path{};       ///< Goes before the error's own. It may be a name from a file.
  std::size_t index = no_index;  ///< Follows `path`, in brackets.
};

/// `failure` as seen from `outer`. Every path grows through this function.
inline error relocated(const error& failure, error_place outer) {
  location where = failure.where();
  if (where.file.empty()) where.file = outer.file;
  std::string step = excerpt(outer.path);
  if (outer.index != error_place::no_index) step += '[' + std::to_string(outer.index) + ']';
  where.path = join_path(step, where.path);
  return {failure.code(), failure.message(), std::move(where)};
}

/// Runs `action`, and places an error from it in `outer`.
template <std::invocable Action>
decltype(auto) located_in(const error_place& outer, Action&& action) {
  try {
    return std::forward<Action>(action)();
  } catch (const error& failure) {
    throw relocated(failure, outer);
  }
}

}  // namespace detail
}  // namespace tenon
