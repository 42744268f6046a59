#pragma once

// All that tenon asks of the operating system beyond `<filesystem>`.

#include <tenon/base/compiler.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/error.hpp>
#include <tenon/io/platform/file_access.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace tenon::detail {

#ifdef _WIN32
using native_file = std::intptr_t;
#else
using native_file = int;
#endif

/// `action` is a verb: "open", "write".
TENON_COLD TENON_DECL error system_failure(std::string_view action, const std::filesystem::path& path,
                                           std::error_code cause);

/// Which file this is, and what shows that it has changed.
struct file_stamp {
  std::uint64_t device = 0;
  std::uint64_t number = 0;
  std::uint64_t size = 0;
  std::uint64_t modified = 0;  ///< In the system's own unit.
  bool is_regular = false;     ///< Not for a pipe, a device or a folder.

  [[nodiscard]] bool is_same_file(const file_stamp& other) const {
    return device == other.device && number == other.number;
  }
  friend bool operator==(const file_stamp&, const file_stamp&) = default;
};

/// A read past the page cache needs an offset, a size and a buffer that are multiples of this.
inline constexpr std::size_t direct_alignment = 4096;

/// An open file that reports failures under `path()`.
class descriptor {
 public:
  TENON_DECL static descriptor open_to_read(const std::filesystem::path& path);

  /// Refuses a pipe, a device or a folder, without waiting for it.
  TENON_DECL static descriptor open_regular(const std::filesystem::path& path);

  /// Opens a file for `read_some_at`, past the page cache if `direct` is set. Nothing if the system refuses.
  TENON_DECL static std::optional<descriptor> try_open(const std::filesystem::path& path, bool direct);

  // These two make a file to write and read. If there is a file at `like`, the new one is no more readable
  // than that, and is meant for `set_access`. Errors show `like`.

  /// A file in `folder` that vanishes with its process until `give_name`. Nothing if the system has no such
  /// files.
  TENON_DECL static std::optional<descriptor> create_unnamed(const std::filesystem::path& folder,
                                                             const std::filesystem::path& like);
  /// Nothing if the name is taken.
  TENON_DECL static std::optional<descriptor> create_new(const std::filesystem::path& path,
                                                         const std::filesystem::path& like);

  /// Opens a regular file, not through a link, so that it can be locked and read. Nothing if that fails.
  TENON_DECL static std::optional<descriptor> open_to_lock(const std::filesystem::path& path);

  descriptor(descriptor&& other) noexcept
      : handle_(std::exchange(other.handle_, -1)), path_(std::move(other.path_)) {}
  descriptor& operator=(descriptor&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(path_, other.path_);
    return *this;
  }
  TENON_DECL ~descriptor();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Nothing for a pipe, a device or a folder.
  [[nodiscard]] std::optional<std::size_t> regular_size() const { return regular_size(stamp()); }
  [[nodiscard]] std::optional<std::size_t> regular_size(const file_stamp& known) const {
    if (!known.is_regular) return std::nullopt;
    // A file is seen as one range of memory, and the distance between its ends must fit a `ptrdiff_t`.
    if (sizeof(std::size_t) == sizeof known.size || known.size <= PTRDIFF_MAX)
      return static_cast<std::size_t>(known.size);
    throw error_at(
        {.file = path_text(path_)}, errc::limit,
        {"the file has ", known.size, " bytes, and a 32-bit program reads only files below 2 GiB"});
  }

  [[nodiscard]] TENON_DECL file_stamp stamp() const;

  /// Whether `path` leads to this very file.
  [[nodiscard]] TENON_DECL bool is_at(const std::filesystem::path& path) const;

  /// The first `size` bytes, read-only. They outlive the descriptor.
  [[nodiscard]] TENON_DECL std::shared_ptr<const char> map(std::size_t size) const;

  /// Reads what is there, up to the size of `buffer`; 0 at the end of the file.
  [[nodiscard]] TENON_DECL std::size_t read_some(std::span<char> buffer) const;
  /// The same from `offset`. Several threads may call it at once.
  [[nodiscard]] TENON_DECL std::size_t read_some_at(std::size_t offset, std::span<char> buffer) const;

  /// A hint that reads will go through the file in order, so that the system reads further ahead.
  TENON_DECL void expect_reads_in_order() const;
  /// A hint to start reading these bytes, and no others.
  TENON_DECL void expect_read(std::size_t offset, std::size_t size) const;

  /// Adds to the end.
  TENON_DECL void write(std::string_view bytes) const;
  /// Replaces bytes that have been written.
  TENON_DECL void overwrite(std::uint64_t offset, std::string_view bytes) const;
  TENON_DECL void flush_to_disk() const;

  /// If a part cannot be set, the file gets fewer rights, never more.
  TENON_DECL void set_access(file_access access) const;

  /// For a file from `create_unnamed`. It fails with `file_exists` if the name is taken.
  [[nodiscard]] TENON_DECL std::error_code give_name(const std::filesystem::path& path) const;

  // A lock excludes other descriptors, in this process too, and ends when the process does.

  /// Waits for the lock. Does nothing on a file system without locks.
  TENON_DECL void lock() const;
  [[nodiscard]] TENON_DECL bool try_lock() const;
  TENON_DECL void unlock() const;

 private:
  /// Takes over the result of the system's call to open a file.
  TENON_DECL descriptor(native_file handle, const std::filesystem::path& path);

  native_file handle_;
  std::filesystem::path path_;
};

/// Nothing if there is no such file.
[[nodiscard]] TENON_DECL std::optional<file_stamp> stamp_of(const std::filesystem::path& path);

/// Those who have the old file at `to` open or mapped keep its content.
[[nodiscard]] TENON_DECL std::error_code rename_over(const std::filesystem::path& from,
                                                     const std::filesystem::path& to);

/// Nothing if there is no such file, and on Windows, where `create_new` copies the access list.
[[nodiscard]] TENON_DECL std::optional<file_access> access_of(const std::filesystem::path& path);

/// Whether there is a file at `path` that this user may not write, or that no one may.
[[nodiscard]] TENON_DECL bool is_read_only(const std::filesystem::path& path);

/// Ignores failure: a leftover file is no reason to fail the save.
TENON_DECL void discard_file(const std::filesystem::path& path);

/// Where a symbolic link leads, from its folder. Empty if `path` is no link.
TENON_DECL std::filesystem::path link_target(const std::filesystem::path& path);

/// Makes renames in `folder` survive a power cut, if the system can.
TENON_DECL void flush_folder(const std::filesystem::path& folder);

TENON_DECL std::string machine_name();

TENON_DECL std::uint64_t random_bits();

/// Loads a part of a mapping into memory, faster than page faults would. False if the system can tell that
/// the file no longer has that part.
[[nodiscard]] TENON_DECL bool fetch_pages(std::string_view mapping, std::size_t offset, std::size_t size);

/// Takes a part of what `descriptor::map` gave out of resident memory. It stays readable.
TENON_DECL void drop_pages(std::string_view mapping, std::size_t offset, std::size_t size);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/platform/system.ipp>
#endif
