#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/io/platform/descriptor.hpp>
#include <tenon/params/index/names.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <system_error>

namespace tenon::detail {

/// False too if the system cannot tell. Opening the path will then say why.
inline bool is_folder(const std::filesystem::path& path) {
  std::error_code unknown;
  return std::filesystem::is_directory(path, unknown);
}

inline bool is_present(const std::filesystem::path& path) {
  std::error_code unknown;
  return std::filesystem::exists(path, unknown);
}

/// The names in a folder.
struct folder_contents {
  /// A broken link is among them, so that an error names it and no other file is loaded in its place.
  string_set files{};
  string_set folders{};
};

inline folder_contents contents_of_folder(const std::filesystem::path& folder) {
  folder_contents found;
  std::error_code failure;
  for (std::filesystem::directory_iterator at(folder, failure), end; !failure && at != end;
       at.increment(failure))
    (is_folder(at->path()) ? found.folders : found.files).insert(path_text(at->path().filename()));
  if (failure) throw system_failure("read", folder, failure);
  return found;
}

/// For a message: `"a", "b" and 3 more`.
inline std::string quoted_names(const string_set& names) {
  constexpr std::size_t most = 20;
  std::string text;
  std::size_t shown = 0;
  for (const std::string& name : names) {
    if (shown == most) return text_from({text, " and ", names.size() - most, " more"});
    append_pieces(text, {shown++ == 0 ? "" : ", ", quote(name)});
  }
  return text;
}

}  // namespace tenon::detail
