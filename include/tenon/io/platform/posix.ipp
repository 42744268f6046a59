#pragma once

#include <tenon/io/platform/descriptor.hpp>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail {

inline constexpr std::size_t huge_page = std::size_t{1} << 21U;

TENON_DECL error system_failure(std::string_view action, const std::filesystem::path& path,
                                std::error_code cause) {
  return {errc::io, "cannot " + std::string(action) + ": " + cause.message(), {.file = path.string()}};
}

inline std::error_code last_system_error() { return {errno, std::generic_category()}; }

/// Repeats a read or a write that a signal interrupts.
template <std::invocable Call>
std::size_t bytes_moved(std::string_view action, const std::filesystem::path& path, const Call& call) {
  for (;;) {
    if (const auto count = call(); count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) throw system_failure(action, path, last_system_error());
  }
}

TENON_DECL descriptor::descriptor(int handle, const std::filesystem::path& path) : handle_(handle) {
  if (handle < 0) throw system_failure("open", path, last_system_error());
  path_ = path;
}

TENON_DECL descriptor::~descriptor() {
  if (handle_ >= 0) ::close(handle_);
}

TENON_DECL descriptor descriptor::open_to_read(const std::filesystem::path& path) {
  return {::open(path.c_str(), O_RDONLY | O_CLOEXEC), path};
}

TENON_DECL descriptor descriptor::open_regular(const std::filesystem::path& path) {
  descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path);
  if (!file.regular_size()) throw error(errc::io, "this is not a regular file", {.file = path.string()});
  return file;
}

TENON_DECL descriptor descriptor::create_beside(const std::filesystem::path& target,
                                                std::filesystem::path& temporary,
                                                const std::filesystem::path& shown) {
  struct ::stat old{};
  const ::mode_t mode = ::stat(target.c_str(), &old) == 0 ? old.st_mode & 0777U : 0666U;
  const std::string prefix = ".tenon-" + std::to_string(::getpid()) + '-';
  for (std::size_t attempt = 0;; ++attempt) {
    temporary = target.parent_path() / (prefix + std::to_string(attempt) + ".tmp");
    const int handle = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (handle >= 0 || errno != EEXIST) return {handle, shown};
  }
}

TENON_DECL std::optional<std::size_t> descriptor::regular_size() const {
  struct ::stat status{};
  if (::fstat(handle_, &status) != 0) throw system_failure("read", path_, last_system_error());
  return S_ISREG(status.st_mode) ? std::optional(static_cast<std::size_t>(status.st_size)) : std::nullopt;
}

TENON_DECL bool descriptor::is_at(const std::filesystem::path& path) const {
  struct ::stat own{};
  struct ::stat named{};
  return ::fstat(handle_, &own) == 0 && ::stat(path.c_str(), &named) == 0 && own.st_dev == named.st_dev &&
         own.st_ino == named.st_ino;
}

TENON_DECL std::shared_ptr<const char> descriptor::map(std::size_t size) const {
  void* const address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, handle_, 0);
  if (address == MAP_FAILED) throw system_failure("map", path_, last_system_error());
  return {static_cast<char*>(address), [size](char* start) { ::munmap(start, size); }};
}

TENON_DECL std::size_t descriptor::read_some(std::span<char> buffer) const {
  return bytes_moved("read", path_, [&] { return ::read(handle_, buffer.data(), buffer.size()); });
}

TENON_DECL std::size_t descriptor::read_some_at(std::size_t offset, std::span<char> buffer) const {
  return bytes_moved("read", path_, [&] {
    return ::pread(handle_, buffer.data(), buffer.size(), static_cast<::off_t>(offset));
  });
}

TENON_DECL void descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        bytes_moved("write", path_, [&] { return ::write(handle_, bytes.data(), bytes.size()); }));
  }
}

TENON_DECL void descriptor::flush_to_disk() const {
  if (::fsync(handle_) != 0) throw system_failure("write", path_, last_system_error());
}

TENON_DECL void descriptor::take_permissions_of(const std::filesystem::path& other) const {
  if (struct ::stat old{}; ::stat(other.c_str(), &old) == 0) ::fchmod(handle_, old.st_mode & 0777U);
}

TENON_DECL void flush_folder(const std::filesystem::path& folder) {
  if (const int handle = ::open((folder / ".").c_str(), O_RDONLY | O_CLOEXEC); handle >= 0) {
    ::fsync(handle);
    ::close(handle);
  }
}

TENON_DECL void drop_pages(std::string_view mapping, std::size_t offset, std::size_t size) {
  // A fault also maps the pages around it, up to a huge page.
  const std::size_t first = offset / huge_page * huge_page;
  const std::size_t end = std::min(offset + size + huge_page, mapping.size());
  ::madvise(const_cast<char*>(mapping.data()) + first, end - first, MADV_DONTNEED);
}

TENON_DECL void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  if (size >= 16 * huge_page && std::align(huge_page, huge_page, block, size) != nullptr) {
    ::madvise(block, size / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace tenon::detail
