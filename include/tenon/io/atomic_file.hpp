#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/io/temporary_file.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::detail {

/// Follows `path` for as long as it is a symbolic link. The file at the end need not exist.
TENON_DECL std::filesystem::path behind_links(const std::filesystem::path& path);

/// Writes beside the target and takes its place on `commit()`. Until then the old file stays whole.
class atomic_file {
 public:
  explicit atomic_file(const std::filesystem::path& path) : atomic_file(path, path) {}
  /// Takes its owner and access from the file at `like`, which errors show, but is no more open than
  /// `ceiling`.
  TENON_DECL atomic_file(const std::filesystem::path& path, const std::filesystem::path& like,
                         const std::optional<file_access>& ceiling = {});

  /// The path after following any links.
  [[nodiscard]] const std::filesystem::path& target() const { return target_; }

  /// Whether a kill would leave a temporary file.
  [[nodiscard]] bool is_visible() const { return temporary_.has_name(); }

  /// Small pieces are gathered; large ones go to the system without a copy.
  TENON_DECL void write(std::string_view bytes);

  /// Replaces what one earlier `write` gave, which starts `distance` bytes before the end.
  TENON_DECL void overwrite(std::uint64_t distance, std::string_view bytes);

  /// What has been written so far, to read.
  [[nodiscard]] TENON_DECL const descriptor& written();

  /// Does the slow part of `commit()` ahead of it. Nothing more may be written.
  TENON_DECL void finish();

  /// As `commit()`, but the caller flushes the folder.
  TENON_DECL void put_in_place();

  TENON_DECL void commit();

 private:
  static constexpr std::size_t buffer_size = std::size_t{1} << 16U;

  /// The file behind any links, which is the one that the user means. Throws if it may not be replaced.
  TENON_DECL static std::filesystem::path replaceable(const std::filesystem::path& path);

  TENON_DECL void flush();

  std::filesystem::path target_;
  temporary_file temporary_;
  std::string buffer_;
  std::uint64_t size_ = 0;
  bool finished_ = false;
};

TENON_DECL void replace_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/atomic_file.ipp>
#endif
