#pragma once

#include <tenon/base/text.hpp>
#include <tenon/io/foreign_file.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

inline bool is_file_name(std::string_view text) {
  const std::string extension = extension_of(text);
  return text.find_first_of("\n\"'{:") == std::string_view::npos && std::ranges::none_of(text, is_control) &&
         (extension == ".pbtxt" || extension == ".prototxt" || extension == ".pb" || extension == ".json");
}

TENON_DECL bool looks_binary(std::string_view bytes) {
  return std::ranges::count_if(bytes.substr(0, 256), is_control) > 2;
}

/// What people get in place of a model, with the remedy; empty if `bytes` is none of these.
inline std::string_view foreign_kind(std::string_view bytes) {
  constexpr std::size_t enough = 256;
  std::string_view head = without_bom(bytes).substr(0, enough);
  if (head.starts_with("\x1F\x8B\x08")) return "a gzip archive; unpack it first";
  if (head.starts_with("PK\x03\x04")) {
    return head.find("data.pkl") != std::string_view::npos
               ? "a PyTorch pickle; save the weights as safetensors"
               : "a ZIP archive; unpack it first";
  }
  if (head.starts_with("\x89HDF")) return "an HDF5 file, which tenon does not read";
  head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n"), head.size()));
  if (head.starts_with("version https://git-lfs"))
    return "a Git LFS pointer; fetch the file with `git lfs pull`";
  const std::string lower = lower_case(head);
  if (lower.starts_with("<!doctype html") || lower.starts_with("<html")) {
    return "an HTML page; download the raw file, not the page that shows it";
  }
  if (bytes.size() <= enough && is_file_name(bytes))
    return "the name of a file, not its contents; `read` takes a path";
  return {};
}

TENON_DECL void reject_foreign_file(std::string_view bytes, location where) {
  if (const std::string_view kind = foreign_kind(bytes); !kind.empty()) {
    throw error(errc::wrong_format, "this is " + std::string(kind), std::move(where));
  }
}

TENON_DECL void reject_foreign_text(std::string_view bytes, location where) {
  reject_foreign_file(bytes, where);
  const auto wide_ascii = [&](std::size_t low) {
    return bytes.size() >= 4 && bytes[low] != 0 && bytes[low + 2] != 0 && bytes[1 - low] == 0 &&
           bytes[3 - low] == 0;
  };
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") || wide_ascii(0) || wide_ascii(1)) {
    throw error(errc::wrong_format, "this is UTF-16 text; save it as UTF-8", std::move(where));
  }
}

TENON_DECL void reject_other_than_json(std::string_view bytes) {
  reject_foreign_text(bytes);
  if (looks_binary(bytes)) throw error(errc::wrong_format, "this is a binary file, not JSON");
}

}  // namespace tenon::detail
