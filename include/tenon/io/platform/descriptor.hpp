#pragma once

#include <tenon/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace tenon::detail {

/// The error for a system call that has just failed. `action` is a verb: "open", "write".
inline error system_failure(std::string_view action, const std::filesystem::path& path, int number = errno) {
  return {errc::io,
          "cannot " + std::string(action) + ": " + std::generic_category().message(number),
          {.file = path.string()}};
}

/// An open POSIX file that reports failures under `path`.
class descriptor {
 public:
  /// Takes over `handle`, the result of `::open`.
  descriptor(int handle, const std::filesystem::path& path) : handle_(handle) {
    if (handle < 0) throw system_failure("open", path);
    path_ = path;
  }
  descriptor(descriptor&& other) noexcept
      : handle_(std::exchange(other.handle_, -1)), path_(std::move(other.path_)) {}
  descriptor& operator=(descriptor&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(path_, other.path_);
    return *this;
  }
  ~descriptor() {
    if (handle_ >= 0) ::close(handle_);
  }

  static descriptor open(const std::filesystem::path& path, int flags) {
    return {::open(path.c_str(), flags | O_CLOEXEC, 0666), path};
  }

  [[nodiscard]] int handle() const { return handle_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  [[nodiscard]] struct ::stat status() const {
    struct ::stat result{};
    if (::fstat(handle_, &result) != 0) throw system_failure("read", path_);
    return result;
  }

  /// Reads what is there, up to the size of `buffer`; 0 at the end of the file.
  [[nodiscard]] std::size_t read_some(std::span<char> buffer) const {
    for (;;) {
      const auto count = ::read(handle_, buffer.data(), buffer.size());
      if (count >= 0) return static_cast<std::size_t>(count);
      if (errno != EINTR) throw system_failure("read", path_);
    }
  }

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const auto count = ::write(handle_, bytes.data(), bytes.size());
      if (count >= 0) {
        bytes.remove_prefix(static_cast<std::size_t>(count));
      } else if (errno != EINTR) {
        throw system_failure("write", path_);
      }
    }
  }

  void flush_to_disk() const {
    if (::fsync(handle_) != 0) throw system_failure("write", path_);
  }

 private:
  int handle_;
  std::filesystem::path path_;
};

}  // namespace tenon::detail
