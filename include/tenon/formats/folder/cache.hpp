#pragma once

// A model's folder in Hugging Face's cache. `snapshots/COMMIT/` holds the files of each revision, and the
// file `refs/NAME` gives the commit of a branch or a tag.

#include <tenon/base/paths.hpp>
#include <tenon/base/text.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/folder/listing.hpp>
#include <tenon/io/mapped_file.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail {

inline constexpr std::string_view default_revision = "main";

inline bool is_model_cache(const std::filesystem::path& folder) {
  return is_folder(folder / "snapshots") && (is_folder(folder / "refs") || is_folder(folder / "blobs") ||
                                             path_text(folder.filename()).starts_with("models--"));
}

/// `path` if it is a cache's folder. For a path that does not exist, such as `models--org--name/unet`, the
/// cache's folder that it starts with. Otherwise empty.
inline std::filesystem::path cache_of(std::filesystem::path path) {
  while (!is_present(path) && path.has_relative_path()) path = path.parent_path();
  return !path.empty() && is_model_cache(path) ? path : std::filesystem::path();
}

class model_cache {
 public:
  explicit model_cache(const std::filesystem::path& folder)
      : folder_(folder), commits_(contents_of_folder(folder / "snapshots").folders) {
    std::error_code unknown;
    const std::filesystem::path refs = folder / "refs";
    // A branch's name may have slashes.
    for (std::filesystem::recursive_directory_iterator at(refs, unknown), end; !unknown && at != end;
         at.increment(unknown)) {
      std::string name;
      for (const std::filesystem::path& step : at->path().lexically_relative(refs))
        append_pieces(name, {name.empty() ? "" : "/", path_text(step)});
      if (!is_folder(at->path())) refs_.insert(name);
    }
  }

  /// `revision` is a branch, a tag or a commit. An empty one means `main`, or else the only snapshot.
  [[nodiscard]] std::filesystem::path snapshot(std::string_view revision) const {
    if (revision.empty() && !refs_.contains(default_revision) && commits_.size() == 1)
      revision = *commits_.begin();
    if (revision.empty()) revision = default_revision;
    const std::string commit = refs_.contains(revision) ? commit_of(revision) : std::string(revision);
    if (commits_.contains(commit)) return folder_ / "snapshots" / path_from(commit);
    string_set present = commits_;
    for (const std::string& name : refs_) {
      if (commits_.contains(commit_of(name))) present.insert(name);
    }
    throw error_at({.file = path_text(folder_)}, errc::missing,
                   {"this cache has no snapshot of the revision ", quote(revision),
                    present.empty() ? "" : "; it has ", quoted_names(present)});
  }

 private:
  [[nodiscard]] std::string commit_of(std::string_view ref) const {
    const mapped_file file(descriptor::open_regular(folder_ / "refs" / path_from(ref)));
    const std::string_view text = without_leading_blanks(file.bytes().substr(0, 256));
    return std::string(text.substr(0, text.find_first_of(" \t\r\n")));
  }

  std::filesystem::path folder_;
  string_set commits_;
  string_set refs_;
};

}  // namespace tenon::detail
