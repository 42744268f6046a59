#pragma once

#include <tenon/base/error.hpp>
#include <tenon/formats/hdf5/fields.hpp>
#include <tenon/formats/hdf5/signature.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/params/index/stored_file.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::detail::h5 {

struct superblock {
  std::string_view bytes;  ///< The bytes that addresses refer to.
  std::uint64_t root;      ///< The address of the root group's header.
};

inline superblock read_superblock(std::string_view file, bool skip_checksums) {
  const std::optional<std::size_t> offset = superblock_offset(file);
  if (!offset && !magic.starts_with(file)) {
    reject_foreign_file(file, {}, file_kind::hdf5);
    throw error(errc::wrong_format, "this is not an HDF5 file: it does not start with \\x89HDF");
  }
  file.remove_prefix(offset.value_or(0));
  const unsigned version = file.size() > magic.size() ? static_cast<unsigned char>(file[magic.size()]) : 0U;
  if (version > 3) {
    throw error(errc::unsupported, {"this HDF5 file has a superblock of version ", version,
                                    ", and tenon reads versions 0 to 3", rewrite_advice});
  }
  const bool is_old = version < 2;
  const std::size_t addresses_at = is_old ? 24 + 4 * version : 12;
  const std::size_t size = addresses_at + (is_old ? 72 : 36);
  if (file.size() < size) throw truncation("its HDF5 superblock", size, file.size());
  if (file.substr(is_old ? 13 : 9, 2) != "\x08\x08") {
    throw error(errc::unsupported,
                {"the addresses or lengths in this HDF5 file are not 8 bytes wide", rewrite_advice});
  }
  if (!is_old) address_space(file, {}, skip_checksums).visit_checked(0, size - 4, magic, "the superblock");
  fields addresses(file.substr(addresses_at), "the superblock");
  const std::uint64_t base = addresses.number(8);
  addresses.bytes(8);  // Free space, or the superblock's extension.
  const std::uint64_t end = addresses.number(8);
  if (is_old && addresses.number(8) != no_address) {
    throw error(errc::unsupported,
                {"this HDF5 file is one of several that a file driver split it into", rewrite_advice});
  }
  if (end < base) throw damage("its end", "comes before its start");
  const std::uint64_t length = end - base;
  if (length > file.size()) throw truncation("its HDF5 data", length, file.size());
  if (is_old) addresses.bytes(8);  // The root's name.
  return {file.substr(0, static_cast<std::size_t>(length)), addresses.number(8)};
}

}  // namespace tenon::detail::h5
