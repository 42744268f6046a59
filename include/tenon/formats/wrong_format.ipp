#pragma once

#include <tenon/base/text.hpp>
#include <tenon/formats/wrong_format.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace tenon::detail {

/// The extensions under which messages are written, so that a reader need not carry the whole table for them.
/// The spare places are empty.
inline constexpr auto message_extensions = [] {
  std::array<std::string_view, 16> found{};
  std::size_t count = 0;
  for (const file_format& format : file_formats) {
    for (const std::string_view& extension : format.extensions) {
      if (format.encoding && !extension.empty()) found.at(count++) = extension;
    }
  }
  return found;
}();

inline bool is_file_name(std::string_view text) {
  for (const char c : text) {
    if (is_control(c) || std::string_view("\n\"'{:").find(c) != std::string_view::npos) return false;
  }
  const std::size_t dot = text.rfind('.');
  return dot != std::string_view::npos &&
         std::count(message_extensions.begin(), message_extensions.end(), lower_case(text.substr(dot))) != 0;
}

TENON_COLD inline error wrong_format(const format_signature& found, const error_place& place) {
  return error_at(place, errc::wrong_format,
                  {"this is ", found.name, found.advice.empty() ? "" : "; ", found.advice});
}

TENON_DECL error wrong_format(const file_format& found, const error_place& place) {
  return wrong_format(signature_of(found), place);
}

TENON_DECL void reject_foreign_file(std::string_view bytes, const error_place& place, file_kind own) {
  if (has_signature_of(own, bytes) || (own == file_kind::onnx && is_saved_model(bytes))) return;
  if (const auto row = row_by_signature(bytes)) throw wrong_format(format_signatures[*row], place);
  constexpr std::size_t longest_name = 256;
  if (bytes.size() <= longest_name && is_file_name(bytes)) {
    throw error_at(place, errc::wrong_format,
                   {"this is the name of a file, not its contents; `read` takes a path"});
  }
}

TENON_DECL void reject_foreign_text(std::string_view bytes, const error_place& place) {
  reject_foreign_file(bytes, place);
  const auto wide_ascii = [&](std::size_t low) {
    return bytes.size() >= 4 && bytes[low] != 0 && bytes[low + 2] != 0 && bytes[1 - low] == 0 &&
           bytes[3 - low] == 0;
  };
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || wide_ascii(0) || wide_ascii(1)) {
    throw error_at(place, errc::wrong_format, {"this is UTF-16 text; save it as UTF-8"});
  }
}

TENON_DECL void reject_other_than_json(std::string_view bytes) {
  reject_foreign_text(bytes);
  if (looks_binary(bytes)) throw error(errc::wrong_format, "this is a binary file, not JSON");
}

}  // namespace tenon::detail
