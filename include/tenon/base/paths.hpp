#pragma once

// Every conversion between a path and text. The standard's own use the ANSI code page on Windows, or throw.

#include <tenon/base/compiler.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace tenon::detail {

/// UTF-8 on Windows; elsewhere the bytes of the name, whatever they are.
TENON_DECL std::string path_text(const std::filesystem::path& path);

/// The reverse of `path_text`, and the way from a name in a file to a path.
TENON_DECL std::filesystem::path path_from(std::string_view text);

/// Whether the system reads `name` as a file or folder of exactly that name. Windows also has drives (`C:x`),
/// streams (`a:b`) and devices (`nul.bin`), and drops a dot or space at the end.
TENON_DECL bool is_plain_name(std::string_view name);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/base/paths.ipp>
#endif
