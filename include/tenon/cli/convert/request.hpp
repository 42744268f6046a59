#pragma once

#include <tenon/cli/support/system.hpp>
#include <tenon/identify.hpp>

#include <filesystem>
#include <string>

/// The command line of `convert`.
struct convert_request {
  std::string input;
  std::string output;
  bool allow_lossy = false;
  bool beyond_ggml = false;
  bool force = false;
};

inline tenon::file_kind kind_named_by(const std::filesystem::path& output) {
  return tenon::detail::format_by_extension(path_text(output)).kind;
}
