#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/io/atomic_file.hpp>
#include <tenon/io/platform/descriptor.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string_view>

namespace tenon::detail {

/// An `atomic_file` that starts with the old file's content, since appending in place could leave half a
/// record. If another writer commits first, what was written goes after that writer's content.
class appending_file {
 public:
  /// Checks the old content, and writes what is to come before the new.
  using keeper = void (*)(std::string_view old, atomic_file& to);

  /// Without `keep`, the file is replaced. It still takes turns with writers that append.
  TENON_DECL appending_file(const std::filesystem::path& path, keeper keep);

  void write(std::string_view bytes) { file_.write(bytes); }

  TENON_DECL void commit();

 private:
  TENON_DECL void keep_old(atomic_file& to);

  std::filesystem::path path_;
  keeper keep_;
  atomic_file file_;
  std::optional<descriptor> old_;  // Kept open, so that no new file can reuse its identity.
  std::size_t old_size_ = 0;
  std::size_t kept_size_ = 0;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/appending_file.ipp>
#endif
