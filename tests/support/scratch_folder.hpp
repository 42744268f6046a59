#pragma once

#ifdef _WIN32
#include <process.h>
#endif

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace testing {

inline void write_file(const std::filesystem::path& path, std::string_view content) {
  std::ofstream(path, std::ios::binary) << content;
}

/// An empty folder that is removed with this object.
class scratch_folder {
 public:
  scratch_folder() {
#ifdef _WIN32
    // No ANSI code page has all of these characters, so every test of a file also tests its path.
    for (unsigned number = 0; path_.empty() || !std::filesystem::create_directory(path_); ++number) {
      path_ = std::filesystem::temp_directory_path() /
              (L"tenon-é模😀-" + std::to_wstring(::_getpid()) + L'-' + std::to_wstring(number));
    }
#else
    std::string name = std::filesystem::temp_directory_path() / "tenon-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
    path_ = name;
#endif
  }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  /// Creates a file and gives its path.
  [[nodiscard]] std::filesystem::path file(const std::filesystem::path& name,
                                           std::string_view content) const {
    write_file(path_ / name, content);
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace testing
