#pragma once

// The half of descriptor.hpp that creates, writes and locks files.

#include <tenon/base/paths.hpp>
#include <tenon/io/platform/descriptor.hpp>
#include <tenon/io/platform/posix_errors.ipp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail {

/// A file that replaces another starts private, since it may inherit a group and an access list from its
/// folder.
inline ::mode_t first_mode(const std::filesystem::path& like) {
  struct ::stat old{};
  return ::stat(like.c_str(), &old) == 0 ? 0600U : 0666U;
}

inline bool reaches_disk(int handle) {
#ifdef F_FULLFSYNC
  // Apple's `fsync` leaves the data in the drive's cache. Some network file systems offer nothing more.
  if (uninterrupted([&] { return ::fcntl(handle, F_FULLFSYNC); }) == 0) return true;
  if (errno != ENOTSUP && errno != ENOTTY && errno != EINVAL) return false;
#endif
  return uninterrupted([&] { return ::fsync(handle); }) == 0;
}

/// The way to an unnamed file that needs no privilege.
inline constexpr const char* open_files_folder = "/proc/self/fd/";

TENON_DECL std::optional<descriptor> descriptor::create_unnamed(
    [[maybe_unused]] const std::filesystem::path& folder,
    [[maybe_unused]] const std::filesystem::path& like) {
#ifdef O_TMPFILE
  if (::access(open_files_folder, X_OK) != 0) return std::nullopt;
  const int handle = open_handle(folder / path_from("."), O_TMPFILE | O_RDWR, first_mode(like));
  if (handle >= 0) return descriptor(handle, like);
#endif
  return std::nullopt;
}

TENON_DECL std::optional<descriptor> descriptor::create_new(const std::filesystem::path& path,
                                                            const std::filesystem::path& like) {
  const int handle = open_handle(path, O_RDWR | O_CREAT | O_EXCL, first_mode(like));
  if (handle < 0 && errno == EEXIST) return std::nullopt;
  return descriptor(handle, like);
}

TENON_DECL std::optional<descriptor> descriptor::open_to_lock(const std::filesystem::path& path) {
  // NFS locks only what is open for writing. Other file systems also lock a file that is read-only.
  constexpr int flags = O_NOFOLLOW | O_NONBLOCK;
  int handle = open_handle(path, O_RDWR | flags);
  if (handle < 0 && errno == EACCES) handle = open_handle(path, O_RDONLY | flags);
  if (handle < 0) return std::nullopt;
  descriptor file(handle, path);
  if (!file.stamp().is_regular) return std::nullopt;
  return file;
}

TENON_DECL void descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    bytes.remove_prefix(bytes_moved("write", path_, uninterrupted([&] {
                                      return ::write(handle_, bytes.data(), one_call(bytes.size()));
                                    })));
  }
}

TENON_DECL void descriptor::overwrite(std::uint64_t offset, std::string_view bytes) const {
  for (std::size_t count = 0; !bytes.empty(); bytes.remove_prefix(count), offset += count) {
    count = bytes_moved("write", path_, uninterrupted([&] {
                          return ::pwrite(handle_, bytes.data(), one_call(bytes.size()),
                                          static_cast<::off_t>(offset));
                        }));
  }
}

TENON_DECL void descriptor::flush_to_disk() const {
  if (!reaches_disk(handle_)) throw system_failure("write", path_, last_system_error());
}

TENON_DECL std::error_code descriptor::give_name(const std::filesystem::path& path) const {
  const std::string own = text_from({open_files_folder, handle_});
  if (::linkat(AT_FDCWD, own.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0) return {};
  return last_system_error();
}

TENON_DECL void descriptor::lock() const {
  uninterrupted([&] { return ::flock(handle_, LOCK_EX); });
}

TENON_DECL bool descriptor::try_lock() const { return ::flock(handle_, LOCK_EX | LOCK_NB) == 0; }

TENON_DECL void descriptor::unlock() const { ::flock(handle_, LOCK_UN); }

TENON_DECL std::error_code rename_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code failure;
  std::filesystem::rename(from, to, failure);
  return failure;
}

TENON_DECL void discard_file(const std::filesystem::path& path) {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
}

TENON_DECL std::filesystem::path link_target(const std::filesystem::path& path) {
  std::error_code not_a_link;
  return std::filesystem::read_symlink(path, not_a_link);
}

TENON_DECL void flush_folder(const std::filesystem::path& folder) {
  if (const int handle = open_handle(folder / path_from("."), O_RDONLY); handle >= 0) {
    reaches_disk(handle);
    ::close(handle);
  }
}

TENON_DECL std::string machine_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

TENON_DECL std::uint64_t random_bits() {
  std::uint64_t bits = 0;
  if (::getentropy(&bits, sizeof bits) != 0)
    throw system_failure("get random bytes", {}, last_system_error());
  return bits;
}

}  // namespace tenon::detail
