#pragma once

#include <tenon/base/memory.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/io/platform/descriptor.hpp>
#include <tenon/io/platform/posix_access.ipp>
#include <tenon/io/platform/posix_errors.ipp>
#include <tenon/io/platform/posix_saving.ipp>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail {

TENON_DECL error system_failure(std::string_view action, const std::filesystem::path& path,
                                std::error_code cause) {
  return {errc::io, text_from({"cannot ", action, ": ", cause.message()}), {.file = path_text(path)}};
}

TENON_DECL descriptor::descriptor(native_file handle, const std::filesystem::path& path) : handle_(handle) {
  if (handle < 0) throw system_failure("open", path, last_system_error());
  path_ = path;
}

TENON_DECL descriptor::~descriptor() {
  if (handle_ >= 0) ::close(handle_);
}

TENON_DECL descriptor descriptor::open_to_read(const std::filesystem::path& path) {
  return {open_handle(path, O_RDONLY), path};
}

TENON_DECL descriptor descriptor::open_regular(const std::filesystem::path& path) {
  if (struct ::stat status{}; ::stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
    throw error_at({.file = path_text(path)}, errc::io, {"this is not a regular file"});
  return {open_handle(path, O_RDONLY), path};
}

TENON_DECL std::optional<descriptor> descriptor::try_open(const std::filesystem::path& path,
                                                          [[maybe_unused]] bool direct) {
  int flags = O_RDONLY | O_NONBLOCK;  // A pipe may have taken the file's name.
#ifdef O_DIRECT
  if (direct) flags |= O_DIRECT;
#endif
  const int handle = open_handle(path, flags);
  if (handle < 0) return std::nullopt;
#ifdef F_NOCACHE
  if (direct) ::fcntl(handle, F_NOCACHE, 1);
#endif
  return descriptor(handle, path);
}

inline file_stamp stamp_from(const struct ::stat& status) {
#ifdef __APPLE__
  const ::timespec time = status.st_mtimespec;
#else
  const ::timespec time = status.st_mtim;
#endif
  return {static_cast<std::uint64_t>(status.st_dev), static_cast<std::uint64_t>(status.st_ino),
          static_cast<std::uint64_t>(status.st_size),
          static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(time.tv_nsec),
          S_ISREG(status.st_mode)};
}

TENON_DECL file_stamp descriptor::stamp() const {
  struct ::stat status{};
  if (::fstat(handle_, &status) != 0) throw system_failure("read", path_, last_system_error());
  return stamp_from(status);
}

TENON_DECL std::optional<file_stamp> stamp_of(const std::filesystem::path& path) {
  struct ::stat status{};
  return ::stat(path.c_str(), &status) == 0 ? std::optional(stamp_from(status)) : std::nullopt;
}

TENON_DECL bool descriptor::is_at(const std::filesystem::path& path) const {
  const std::optional<file_stamp> named = stamp_of(path);
  return named && named->is_same_file(stamp());
}

struct posix_mapping {
  explicit posix_mapping(std::size_t bytes) : size(bytes) {}
  posix_mapping(const posix_mapping&) = delete;
  posix_mapping& operator=(const posix_mapping&) = delete;
  ~posix_mapping() {
    if (address != MAP_FAILED) ::munmap(address, size);
  }

  void* address = MAP_FAILED;
  std::size_t size;
};

TENON_DECL std::shared_ptr<const char> descriptor::map(std::size_t size) const {
  const auto owner = std::make_shared<posix_mapping>(size);
  owner->address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, handle_, 0);
  if (owner->address == MAP_FAILED) throw system_failure("map", path_, last_system_error());
  return {owner, static_cast<char*>(owner->address)};
}

TENON_DECL std::size_t descriptor::read_some(std::span<char> buffer) const {
  return bytes_moved("read", path_,
                     uninterrupted([&] { return ::read(handle_, buffer.data(), one_call(buffer.size())); }));
}

TENON_DECL std::size_t descriptor::read_some_at(std::size_t offset, std::span<char> buffer) const {
  const auto start = static_cast<::off_t>(offset);
  return bytes_moved("read", path_, uninterrupted([&] {
                       return ::pread(handle_, buffer.data(), one_call(buffer.size()), start);
                     }));
}

TENON_DECL void descriptor::expect_reads_in_order() const {
#ifdef POSIX_FADV_SEQUENTIAL
  ::posix_fadvise(handle_, 0, 0, POSIX_FADV_SEQUENTIAL);
#endif
}

TENON_DECL void descriptor::expect_read([[maybe_unused]] std::size_t offset,
                                        [[maybe_unused]] std::size_t size) const {
#ifdef POSIX_FADV_WILLNEED
  // Linux reads no more for one hint than the disk takes in one request.
  constexpr std::size_t step = std::size_t{1} << 19U;
  for (std::size_t done = 0; done < size; done += step) {
    ::posix_fadvise(handle_, static_cast<::off_t>(offset + done),
                    static_cast<::off_t>(std::min(step, size - done)), POSIX_FADV_WILLNEED);
  }
#endif
}

TENON_DECL bool fetch_pages([[maybe_unused]] std::string_view mapping, [[maybe_unused]] std::size_t offset,
                            [[maybe_unused]] std::size_t size) {
#ifdef MADV_POPULATE_READ
  const std::size_t before = offset % static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  return ::madvise(const_cast<char*>(mapping.data()) + offset - before, before + size, MADV_POPULATE_READ) ==
             0 ||
         errno != EFAULT;
#else
  return true;
#endif
}

TENON_DECL void drop_pages(std::string_view mapping, std::size_t offset, std::size_t size) {
  // A fault also maps the pages around it, up to a huge page.
  const std::size_t first = offset / huge_page * huge_page;
  const std::size_t end = std::min(offset + size + huge_page, mapping.size());
  ::madvise(const_cast<char*>(mapping.data()) + first, end - first, MADV_DONTNEED);
}

}  // namespace tenon::detail
