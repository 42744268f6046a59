#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/io/atomic_file.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace tenon::detail {

/// Writes an archive of stored members. Without alignment, its bytes are those of Python's `zipfile` as NumPy
/// calls it. The file appears on `commit()`.
class zip_writer {
 public:
  using sink = std::function<void(std::string_view)>;

  /// Each member's contents start at a multiple of `alignment` in the file.
  explicit zip_writer(const std::filesystem::path& path, std::size_t alignment = 1)
      : file_(path), alignment_(alignment) {}

  /// `produce` passes the contents to its argument, in pieces.
  TENON_DECL void add(std::string_view name, const std::function<void(const sink&)>& produce);

  TENON_DECL void commit();

 private:
  atomic_file file_;
  std::size_t alignment_;
  std::string directory_;
  std::uint64_t members_ = 0;
  std::uint64_t written_ = 0;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/zip/writer.ipp>
#endif
