#pragma once

// All that tenon asks of the operating system beyond `<filesystem>`.

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>

namespace tenon::detail {

/// `action` is a verb: "open", "write".
TENON_COLD TENON_DECL error system_failure(std::string_view action, const std::filesystem::path& path,
                                           std::error_code cause);

/// An open file that reports failures under `path()`.
class descriptor {
 public:
  TENON_DECL static descriptor open_to_read(const std::filesystem::path& path);

  /// Refuses a pipe, a device or a folder, without waiting for it.
  TENON_DECL static descriptor open_regular(const std::filesystem::path& path);

  /// A new file beside `target` and no more readable than it, whose name is left in `temporary`. Errors show
  /// `shown`.
  TENON_DECL static descriptor create_beside(const std::filesystem::path& target,
                                             std::filesystem::path& temporary,
                                             const std::filesystem::path& shown);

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
  [[nodiscard]] TENON_DECL std::optional<std::size_t> regular_size() const;

  /// Whether `path` leads to this very file.
  [[nodiscard]] TENON_DECL bool is_at(const std::filesystem::path& path) const;

  /// The first `size` bytes, read-only. They outlive the descriptor.
  [[nodiscard]] TENON_DECL std::shared_ptr<const char> map(std::size_t size) const;

  /// Reads what is there, up to the size of `buffer`; 0 at the end of the file.
  [[nodiscard]] TENON_DECL std::size_t read_some(std::span<char> buffer) const;
  /// The same from `offset`. Several threads may call it at once.
  [[nodiscard]] TENON_DECL std::size_t read_some_at(std::size_t offset, std::span<char> buffer) const;

  TENON_DECL void write(std::string_view bytes) const;
  TENON_DECL void flush_to_disk() const;

  /// Takes those of the file at `other`, if there is one.
  TENON_DECL void take_permissions_of(const std::filesystem::path& other) const;

 private:
  /// Takes over the result of the system's call to open a file.
  TENON_DECL descriptor(int handle, const std::filesystem::path& path);

  int handle_;
  std::filesystem::path path_;
};

/// Makes a change of names in `folder` last, where the system can.
TENON_DECL void flush_folder(const std::filesystem::path& folder);

/// Takes a part of what `descriptor::map` gave out of resident memory. It stays readable.
TENON_DECL void drop_pages(std::string_view mapping, std::size_t offset, std::size_t size);

/// A very large block comes fresh from the system, with a fault for each page, where a smaller one is
/// reused memory. Huge pages narrow that gap. It is only a hint: nothing depends on its success.
TENON_DECL void prefer_huge_pages(void* block, std::size_t size);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/platform/posix.ipp>
#endif
