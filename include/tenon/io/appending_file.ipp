#pragma once

#include <tenon/io/appending_file.hpp>
#include <tenon/io/mapped_file.hpp>
#include <tenon/io/temporary_file.hpp>

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <system_error>

namespace tenon::detail {

inline bool is_absent(const std::filesystem::path& path) {
  std::error_code unknown;
  return std::filesystem::status(path, unknown).type() == std::filesystem::file_type::not_found;
}

TENON_DECL appending_file::appending_file(const std::filesystem::path& path, keeper keep)
    : path_(path), keep_(keep), file_(path) {
  if (keep_ == nullptr) return;
  keep_old(file_);
  kept_size_ = *file_.written().regular_size();
}

TENON_DECL void appending_file::commit() {
  file_.finish();
  const folder_lock lock(file_.target().parent_path(), path_);
  const bool unchanged =
      old_ ? old_->is_at(file_.target()) && old_->regular_size() == old_size_ : is_absent(file_.target());
  if (keep_ == nullptr || unchanged) return file_.commit();

  atomic_file merged(file_.target(), path_);
  keep_old(merged);
  if (const std::size_t size = *file_.written().regular_size(); size != kept_size_)
    merged.write({file_.written().map(size).get() + kept_size_, size - kept_size_});
  merged.commit();
}

TENON_DECL void appending_file::keep_old(atomic_file& to) {
  if (is_absent(to.target())) return;
  mapped_file old(to.target());
  keep_(old.bytes(), to);
  old_size_ = old.bytes().size();
  old_ = old.take_descriptor();
}

}  // namespace tenon::detail
