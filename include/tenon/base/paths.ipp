#pragma once

#include <tenon/base/paths.hpp>

#include <filesystem>
#include <string>
#include <string_view>

#ifdef _WIN32
#include <tenon/base/windows_names.hpp>
#endif

namespace tenon::detail {

#ifdef _WIN32

TENON_DECL std::string path_text(const std::filesystem::path& path) { return utf8_from(path.native()); }

TENON_DECL std::filesystem::path path_from(std::string_view text) { return utf16_from(text); }

TENON_DECL bool is_plain_name(std::string_view name) {
  constexpr std::string_view special("/\\:\0", 4);
  return name.find_first_of(special) == std::string_view::npos && !name.ends_with('.') &&
         !name.ends_with(' ') && !is_device_name(name);
}

#else

TENON_DECL std::string path_text(const std::filesystem::path& path) { return path.native(); }

TENON_DECL std::filesystem::path path_from(std::string_view text) { return std::string(text); }

TENON_DECL bool is_plain_name(std::string_view name) {
  return name.find('/') == std::string_view::npos && name.find('\0') == std::string_view::npos;
}

#endif

}  // namespace tenon::detail
