#pragma once

#include <tenon/io/platform/descriptor.hpp>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail {

/// Writes beside the target and takes its place on `commit()`. Until then the old file stays whole.
class atomic_file {
 public:
  explicit atomic_file(const std::filesystem::path& path)
      : target_(behind_links(path)), file_(create(path)) {}
  atomic_file(const atomic_file&) = delete;
  atomic_file& operator=(const atomic_file&) = delete;
  ~atomic_file() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
  }

  /// Small pieces are gathered; large ones go to the system without a copy.
  void write(std::string_view bytes) {
    if (buffer_.size() + bytes.size() > buffer_size) flush();
    if (bytes.size() > buffer_size) {
      file_.write(bytes);
    } else {
      buffer_ += bytes;
    }
  }

  void commit() {
    flush();
    if (struct ::stat old{}; ::stat(target_.c_str(), &old) == 0)
      ::fchmod(file_.handle(), old.st_mode & 0777U);
    file_.flush_to_disk();
    if (std::rename(temporary_.c_str(), target_.c_str()) != 0) throw system_failure("replace", file_.path());
    temporary_.clear();
    // The new file is in place, so a folder that cannot be flushed is no failure of the write.
    if (const int folder = ::open((target_.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
      ::fsync(folder);
      ::close(folder);
    }
  }

 private:
  static constexpr std::size_t buffer_size = std::size_t{1} << 16U;

  /// Renaming onto a link would replace the link, not the file that the user means.
  static std::filesystem::path behind_links(const std::filesystem::path& path) {
    constexpr int most_links = 40;
    std::filesystem::path target = path;
    for (int links = 0; links < most_links; ++links) {
      std::error_code not_a_link;
      const std::filesystem::path next = std::filesystem::read_symlink(target, not_a_link);
      if (not_a_link) return target;
      target = target.parent_path() / next;
    }
    throw system_failure("open", path, ELOOP);
  }

  descriptor create(const std::filesystem::path& path) {
    struct ::stat old{};
    const bool replaces = ::stat(path.c_str(), &old) == 0;
    if (replaces && !S_ISREG(old.st_mode)) {
      throw error(errc::io, "cannot replace what is not a regular file", {.file = path.string()});
    }
    const std::string prefix = ".tenon-" + std::to_string(::getpid()) + '-';
    for (std::size_t attempt = 0;; ++attempt) {
      temporary_ = target_.parent_path() / (prefix + std::to_string(attempt) + ".tmp");
      const int handle = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                replaces ? old.st_mode & 0777U : 0666U);
      if (handle >= 0 || errno != EEXIST) return {handle, path};
    }
  }

  void flush() {
    file_.write(buffer_);
    buffer_.clear();
  }

  std::filesystem::path target_;
  std::filesystem::path temporary_;  // Set by create(), so declared before file_.
  descriptor file_;
  std::string buffer_;
};

inline void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  atomic_file file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace tenon::detail
