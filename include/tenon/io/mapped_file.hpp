#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/io/platform/descriptor.hpp>

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// The bytes of a file, which stay at one address while this object, or one it was moved to, lives.
class mapped_file {
 public:
  explicit mapped_file(const std::filesystem::path& path) : mapped_file(descriptor::open_to_read(path)) {}
  TENON_DECL explicit mapped_file(descriptor file);

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] const std::filesystem::path& path() const { return file_.path(); }
  [[nodiscard]] const descriptor& file() const { return file_; }

  /// As the file was before any byte was read.
  [[nodiscard]] const file_stamp& stamp() const { return stamp_; }

  /// If false, the bytes are a copy.
  [[nodiscard]] bool is_mapped() const { return mapping_ != nullptr; }

  /// The bytes outlive the descriptor; `path()` does not.
  [[nodiscard]] descriptor take_descriptor() { return std::move(file_); }

 private:
  /// Reads the file instead of mapping it. A pipe cannot be mapped, and reading a small file is faster.
  TENON_DECL void drain(std::size_t expected);

  descriptor file_;
  file_stamp stamp_;
  std::shared_ptr<const char> mapping_;
  std::vector<char> drained_;
  std::string_view bytes_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/mapped_file.ipp>
#endif
