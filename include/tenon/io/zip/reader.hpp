#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/io/byte_window.hpp>
#include <tenon/io/zip/archive.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace tenon::detail {

class inflater;

/// Gives a member's contents from start to end, in pieces. The archive must outlive it.
class zip_reader {
 public:
  zip_reader(const zip_archive& archive, const zip_member& member)
      : zip_reader(member, archive.packed(member), {}) {}

  /// `packed` is what `zip_archive::packed` gave.
  TENON_DECL zip_reader(const zip_member& member, std::string_view packed, const byte_copier& copy);

  /// The next `size` bytes. Asking for more than the member has left is an error.
  TENON_DECL void read(char* to, std::size_t size);

  TENON_DECL void skip(std::size_t size);

  /// Reads what is left. Throws unless the member ends where the directory says, and has its CRC.
  TENON_DECL void finish();

  /// Reads the whole member, and finishes.
  [[nodiscard]] TENON_DECL std::string contents() &&;

 private:
  const zip_member& member_;
  byte_window stored_;
  std::shared_ptr<inflater> inflater_;  // Null for a stored member.
  std::size_t done_ = 0;
  std::uint32_t crc_ = 0;
};

/// A member's contents: in place if it is stored, and otherwise inflated into `buffer`. Either way its CRC is
/// checked.
TENON_DECL std::string_view zip_contents(const zip_archive& archive, const zip_member& member,
                                         std::string& buffer);

/// The error for a member whose contents do not have its CRC.
TENON_COLD TENON_DECL error crc_failure(const zip_member& member);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/zip/reader.ipp>
#endif
