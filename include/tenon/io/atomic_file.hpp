#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/io/platform/descriptor.hpp>

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>

namespace tenon::detail {

/// Follows `path` for as long as it is a symbolic link. The file at the end need not exist.
TENON_DECL std::filesystem::path behind_links(const std::filesystem::path& path);

/// Writes beside the target and takes its place on `commit()`. Until then the old file stays whole.
class atomic_file {
 public:
  TENON_DECL explicit atomic_file(const std::filesystem::path& path);
  atomic_file(const atomic_file&) = delete;
  atomic_file& operator=(const atomic_file&) = delete;
  TENON_DECL ~atomic_file();

  /// Small pieces are gathered; large ones go to the system without a copy.
  TENON_DECL void write(std::string_view bytes);

  TENON_DECL void commit();

 private:
  static constexpr std::size_t buffer_size = std::size_t{1} << 16U;

  TENON_DECL descriptor create(const std::filesystem::path& path);

  TENON_DECL void flush();

  std::filesystem::path target_;
  std::filesystem::path temporary_;  // Set by create(), so declared before file_.
  descriptor file_;
  std::string buffer_;
};

TENON_DECL void replace_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/atomic_file.ipp>
#endif
