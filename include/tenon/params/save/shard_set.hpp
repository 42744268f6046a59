#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/io/atomic_file.hpp>
#include <tenon/io/temporary_file.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/names.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tenon::detail {

/// Saves shards and the manifest that names them as if they were one file.
///
/// Each save gives its shards new names, so the only file that it replaces is the manifest, and that comes
/// last. It then removes the previous save's shards. Meanwhile, a journal lists the shards that would be
/// orphaned if the process were killed. The next save into the folder finds the journal, and removes those
/// that their manifest does not name.
class shard_set {
 public:
  /// There is a shard for each of `endings`, such as "shard1of3.bin". They end in .data, or in the
  /// extension of a parameter file.
  TENON_DECL shard_set(const std::filesystem::path& manifest, std::vector<std::string> endings);
  shard_set(const shard_set&) = delete;
  shard_set& operator=(const shard_set&) = delete;
  TENON_DECL ~shard_set();

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// Ends a shard and starts the next.
  TENON_DECL atomic_file& next();

  /// The new manifest still names this shard of the old one.
  void keep(const std::string& name) { kept_.insert(name); }

  [[nodiscard]] atomic_file& manifest() { return manifest_; }

  TENON_DECL void commit();

 private:
  TENON_DECL void note_at_risk(const std::vector<std::string>& shards);

  TENON_DECL void place_waiting_shards();

  /// Other programs look for shards beside a link to the manifest, as in a download cache.
  TENON_DECL void link_shards();

  [[nodiscard]] TENON_DECL string_set old_shards() const;

  /// The rights that all of them grant.
  [[nodiscard]] TENON_DECL std::optional<file_access> access_of_old_shards() const;

  std::filesystem::path path_;  // As given. It may be a link.
  atomic_file manifest_;
  std::filesystem::path folder_;
  temporary_file journal_;
  std::vector<std::string> names_;
  std::optional<file_access> old_access_;
  string_set kept_;
  std::vector<std::shared_ptr<atomic_file>> waiting_;
  std::size_t placed_ = 0;
  // Files to remove: the new ones until the commit, then the old.
  std::vector<std::filesystem::path> garbage_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/save/shard_set.ipp>
#endif
