#pragma once

#include <tenon/base/error.hpp>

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
      parts_(std::make_shared<const parts>(parts{code, std::move(message), std::move(where)})) {}

TENON_DECL error::error(errc code, const char* message) : error(code, std::string(message)) {}

TENON_DECL error::error(errc code, detail::text_pieces message) : error(code, message, {}) {}

TENON_DECL error::error(errc code, detail::text_pieces message, location where)
    : error(code, detail::text_from(message), std::move(where)) {}

TENON_DECL std::string error::render(const std::string& message, const location& where) {
  std::string text = where.file;
  for (const std::size_t number : {where.line, where.column}) {
    if (number == 0) break;
    detail::append_pieces(text, {text.empty() ? "" : ":", number});
  }
  detail::append_pieces(text, {text.empty() ? "" : ": ", where.path, where.path.empty() ? "" : ": "});
  // A list of problems has a line for each.
  return detail::text_from({detail::without_controls(text), detail::without_controls(message, '\n')});
}

namespace detail {

TENON_DECL std::string join_path(std::string_view outer, std::string_view inner) {
  return text_from({outer, outer.empty() || inner.empty() || inner[0] == '[' ? "" : ".", inner});
}

TENON_DECL error relocated(const error& failure, error_place outer) {
  const location& inner = failure.where();
  std::string step = excerpt(outer.path);
  if (outer.index != error_place::no_index) append_pieces(step, {"[", outer.index, "]"});
  return {failure.code(),
          failure.message(),
          {text_from({inner.file.empty() ? outer.file : inner.file}), inner.line, inner.column,
           join_path(step, inner.path)}};
}

TENON_DECL void throw_relocated(const error& failure, const error_place& outer) {
  throw relocated(failure, outer);
}

TENON_DECL error error_at(const error_place& place, errc code, text_pieces message) {
  return relocated(error(code, message), place);
}

}  // namespace detail
}  // namespace tenon
