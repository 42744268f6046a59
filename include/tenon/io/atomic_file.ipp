#pragma once

#include <tenon/io/atomic_file.hpp>

#include <filesystem>
#include <string_view>
#include <system_error>

namespace tenon::detail {

TENON_DECL atomic_file::atomic_file(const std::filesystem::path& path)
    : target_(behind_links(path)), file_(create(path)) {}

TENON_DECL atomic_file::~atomic_file() {
  if (std::error_code ignored; !temporary_.empty()) std::filesystem::remove(temporary_, ignored);
}

TENON_DECL void atomic_file::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > buffer_size) flush();
  if (bytes.size() > buffer_size) {
    file_.write(bytes);
  } else {
    buffer_ += bytes;
  }
}

TENON_DECL void atomic_file::commit() {
  flush();
  file_.take_permissions_of(target_);
  file_.flush_to_disk();
  std::error_code failure;
  std::filesystem::rename(temporary_, target_, failure);
  if (failure) throw system_failure("replace", file_.path(), failure);
  temporary_.clear();
  flush_folder(target_.parent_path());
}

TENON_DECL std::filesystem::path behind_links(const std::filesystem::path& path) {
  constexpr int most_links = 40;
  std::filesystem::path target = path;
  for (int links = 0; links < most_links; ++links) {
    std::error_code not_a_link;
    const std::filesystem::path next = std::filesystem::read_symlink(target, not_a_link);
    if (not_a_link) return target;
    target = target.parent_path() / next;
  }
  throw system_failure("open", path, std::make_error_code(std::errc::too_many_symbolic_link_levels));
}

TENON_DECL descriptor atomic_file::create(const std::filesystem::path& path) {
  std::error_code absent;
  if (const auto old = std::filesystem::status(path, absent); exists(old) && !is_regular_file(old)) {
    throw error(errc::io, "cannot replace what is not a regular file", {.file = path.string()});
  }
  return descriptor::create_beside(target_, temporary_, path);
}

TENON_DECL void atomic_file::flush() {
  file_.write(buffer_);
  buffer_.clear();
}

TENON_DECL void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  atomic_file file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace tenon::detail
