#pragma once

#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string>

namespace report {

inline void require(bool condition, const char* what) {
  if (!condition) throw std::runtime_error(what);
}

inline void at_least(const char* what, double ratio, double target) {
  std::printf("%-58s %7.1fx   target at least %g   %s\n", what, ratio, target,
              ratio >= target ? "met" : "MISSED");
}

inline void at_most(const char* what, double ratio, double target) {
  std::printf("%-58s %7.2fx   target at most %g   %s\n", what, ratio, target,
              ratio <= target ? "met" : "MISSED");
}

/// A path for a file that is removed with this object.
struct scratch_file {
  explicit scratch_file(const std::string& name)
      : path(std::filesystem::temp_directory_path() / ("tenon-" + std::to_string(::getpid()) + '-' + name)) {}
  scratch_file(const scratch_file&) = delete;
  scratch_file& operator=(const scratch_file&) = delete;
  ~scratch_file() { ::unlink(path.c_str()); }

  std::filesystem::path path;
};

}  // namespace report
