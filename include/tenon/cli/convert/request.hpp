#pragma once

#include <tenon/cli/support/selection.hpp>
#include <tenon/cli/support/system.hpp>
#include <tenon/identify.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// The command line of `convert`.
struct convert_request {
  std::string input;
  std::string output;
  bool allow_lossy = false;
  bool beyond_ggml = false;
  bool force = false;
  std::optional<tenon::dtype> dtype;
  std::size_t shard_bytes = 0;
  name_selection selection;
  std::vector<std::string> set;
  std::vector<std::string> unset;

  /// Whether it asks for more than a copy.
  [[nodiscard]] bool makes_changes() const {
    return dtype || shard_bytes != 0 || !selection.empty() || !set.empty() || !unset.empty();
  }
};

inline tenon::file_kind kind_named_by(const std::filesystem::path& output) {
  return tenon::detail::format_by_extension(path_text(output)).kind;
}
