#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/io/atomic_file.hpp>
#include <tenon/io/temporary_file.ipp>

#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>

namespace tenon::detail {

TENON_DECL atomic_file::atomic_file(const std::filesystem::path& path, const std::filesystem::path& like,
                                    const std::optional<file_access>& ceiling)
    : target_(replaceable(path)), temporary_(target_.parent_path(), like) {
  temporary_.limit_access(ceiling);
}

TENON_DECL void atomic_file::write(std::string_view bytes) {
  size_ += bytes.size();
  if (buffer_.size() + bytes.size() > buffer_size) flush();
  if (bytes.size() > buffer_size) {
    temporary_.file().write(bytes);
  } else {
    buffer_ += bytes;
  }
}

TENON_DECL void atomic_file::overwrite(std::uint64_t distance, std::string_view bytes) {
  if (distance > buffer_.size()) return temporary_.file().overwrite(size_ - distance, bytes);
  buffer_.replace(buffer_.size() - static_cast<std::size_t>(distance), bytes.size(), bytes);
}

TENON_DECL const descriptor& atomic_file::written() {
  flush();
  return temporary_.file();
}

TENON_DECL void atomic_file::finish() {
  if (finished_) return;
  temporary_.take_access();
  written().flush_to_disk();
  finished_ = true;
}

TENON_DECL void atomic_file::put_in_place() {
  finish();
  temporary_.rename_to(target_);
}

TENON_DECL void atomic_file::commit() {
  put_in_place();
  flush_folder(target_.parent_path());
}

TENON_DECL std::filesystem::path behind_links(const std::filesystem::path& path) {
  constexpr int most_links = 40;
  std::filesystem::path target = path;
  for (int links = 0; links < most_links; ++links) {
    const std::filesystem::path next = link_target(target);
    if (next.empty()) return target;
    target.replace_filename(next);
  }
  throw system_failure("open", path, std::make_error_code(std::errc::too_many_symbolic_link_levels));
}

/// Hugging Face's cache keeps each file once, in `blobs`, and links to it from each revision in `snapshots`.
inline bool is_in_download_cache(const std::filesystem::path& path) {
  std::error_code unknown;
  std::filesystem::path folder = std::filesystem::canonical(path.parent_path() / ".", unknown);
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    const std::filesystem::path name = folder.filename();
    const std::filesystem::path repository = folder.parent_path();
    if (name == "blobs" && is_directory(repository / "snapshots", unknown)) return true;
    if (name == "snapshots" && path_text(repository.filename()).starts_with("models--")) return true;
  }
  return false;
}

TENON_DECL std::filesystem::path atomic_file::replaceable(const std::filesystem::path& path) {
  std::error_code absent;
  if (const auto old = std::filesystem::status(path, absent); exists(old) && !is_regular_file(old)) {
    throw error_at({.file = path_text(path)}, errc::io, {"cannot replace what is not a regular file"});
  }
  std::filesystem::path target = behind_links(path);
  if (is_in_download_cache(path) || is_in_download_cache(target)) {
    throw error_at({.file = path_text(path)}, errc::io,
                   {"this is in a download cache, whose files other revisions and programs share; save to a "
                    "folder of your own"});
  }
  if (is_read_only(target))
    throw error_at({.file = path_text(path)}, errc::io, {"cannot replace a file that is read-only"});
  return target;
}

TENON_DECL void atomic_file::flush() {
  temporary_.file().write(buffer_);
  buffer_.clear();
}

TENON_DECL void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  atomic_file file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace tenon::detail
