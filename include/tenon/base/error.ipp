#pragma once

#include <tenon/base/error.hpp>
#include <tenon/base/new_shared.hpp>

#include <cstddef>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {

TENON_DECL error::error(errc code, std::string message, location where)
    : std::runtime_error(render(message, where)),
      parts_(detail::new_shared<const parts>(parts{code, std::move(message), std::move(where)})) {}

TENON_DECL std::string error::render(const std::string& message, const location& where) {
  std::string text = where.file;
  for (const std::size_t number : {where.line, where.column}) {
    if (number == 0) break;
    text += detail::text_from({text.empty() ? "" : ":", number});
  }
  if (!text.empty()) text += ": ";
  if (!where.path.empty()) text.append(where.path).append(": ");
  // A list of problems has a line for each.
  return detail::without_controls(text).append(detail::without_controls(message, '\n'));
}

namespace detail {

TENON_DECL void throw_error(errc code, std::string_view message) { throw_error(code, message, {}); }

TENON_DECL void throw_error(errc code, std::string_view message, location where) {
  throw error(code, std::string(message), std::move(where));
}

TENON_DECL void throw_error(errc code, text_pieces message) { throw_error(code, text_from(message)); }

TENON_DECL void throw_error(errc code, text_pieces message, location where) {
  throw_error(code, text_from(message), std::move(where));
}

TENON_DECL std::string join_path(std::string_view outer, std::string_view inner) {
  std::string path(outer);
  if (!outer.empty() && !inner.empty() && !inner.starts_with('[')) path += '.';
  return path.append(inner);
}

TENON_DECL error relocated(const error& failure, error_place outer) {
  location where = failure.where();
  if (where.file.empty()) where.file = outer.file;
  std::string step = excerpt(outer.path);
  if (outer.index != error_place::no_index) step += text_from({"[", outer.index, "]"});
  where.path = join_path(step, where.path);
  return {failure.code(), failure.message(), std::move(where)};
}

TENON_DECL void throw_relocated(const error& failure, const error_place& outer) {
  throw relocated(failure, outer);
}

}  // namespace detail
}  // namespace tenon
