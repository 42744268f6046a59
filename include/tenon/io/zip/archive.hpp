#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/limits.hpp>
#include <tenon/base/name_table.hpp>
#include <tenon/io/zip/directory.hpp>
#include <tenon/io/zip/records.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

inline constexpr std::size_t greatest_deflate_ratio = 1032;

/// What data inflates to beyond this many times its size counts against `limits.constant_bytes`.
inline constexpr std::size_t ordinary_deflate_ratio = 16;

/// The directory of an archive. It refers to the bytes, which must outlive it.
class zip_archive {
 public:
  /// Reads nothing but the directory. It refuses a repeated name, and sizes that the bytes cannot hold. What
  /// members inflate to beyond 16 times their packed size counts against `bounds.constant_bytes`.
  TENON_DECL zip_archive(std::string_view bytes, const limits& bounds);

  [[nodiscard]] const std::vector<zip_member>& members() const { return members_; }

  /// From now on no member has a CRC to check.
  void forget_crcs() {
    for (zip_member& member : members_) member.crc = 0;
  }

  /// Null if there is none.
  [[nodiscard]] TENON_DECL const zip_member* find(std::string_view name) const;

  /// The member's bytes as they lie in the archive. At least the directory follows them. Throws unless they
  /// are stored or deflated.
  [[nodiscard]] std::string_view packed(const zip_member& member) const {
    return packed(member, header_of(member));
  }

  /// The bytes that `packed` must read to find the member.
  [[nodiscard]] std::string_view header_of(const zip_member& member) const {
    return before_directory_.substr(member.header_at, zip::local_header.size + member.name.size() + 1);
  }

  /// `packed`, for a caller that has a copy of `header_of(member)`.
  [[nodiscard]] TENON_DECL std::string_view packed(const zip_member& member, std::string_view header) const;

 private:
  std::string_view before_directory_;
  // The members' names point into this copy, so that they can be read even if a mapped file has shrunk.
  std::shared_ptr<const std::string> directory_;
  std::vector<zip_member> members_;
  name_table names_;  // Of the members.
};

/// Why the member cannot be read; empty if it can.
TENON_DECL std::string zip_obstacle(const zip_member& member);

/// "the member NAME", then `complaint`.
TENON_COLD TENON_DECL error zip_failure(errc code, const zip_member& member, std::string_view complaint);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/zip/archive.ipp>
#endif
