#pragma once

// Finds the members of a tar archive.

#include <tenon/base/error.hpp>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <system_error>

namespace tenon::detail {

/// The size in a member's header: in octal digits or, after the byte 0x80, big-endian.
inline std::uint64_t tar_member_size(std::string_view header) {
  const std::string_view field = header.substr(124, 12);
  std::uint64_t size = 0;
  if (field[0] == '\x80') {
    for (const char byte : field.substr(4)) size = size << 8U | static_cast<unsigned char>(byte);
    return size;
  }
  const std::size_t first = field.find_first_not_of(' ');
  if (first == std::string_view::npos ||
      std::from_chars(field.data() + first, field.data() + field.size(), size, 8).ec != std::errc())
    throw error(errc::syntax, "a header of the tar archive is damaged");
  return size;
}

/// The contents of the file `name`; nothing if the archive has none. Extended headers are passed over.
inline std::optional<std::string_view> tar_member(std::string_view archive, std::string_view name) {
  constexpr std::size_t block = 512;
  const auto cut_short = [] {
    return error(errc::truncated,
                 "the file is truncated, as by a download that stopped: it ends within its tar archive");
  };
  for (std::size_t at = 0;;) {
    if (at > archive.size() || archive.size() - at < block) throw cut_short();
    const std::string_view header = archive.substr(at, block);
    if (header[0] == '\0') return std::nullopt;
    at += block;
    const std::uint64_t size = tar_member_size(header);
    if (size > archive.size() - at) throw cut_short();
    const std::string_view contents = archive.substr(at, static_cast<std::size_t>(size));
    const bool is_file = header[156] == '0' || header[156] == '\0';
    if (is_file && header.substr(0, header.find('\0')) == name) return contents;
    at += (contents.size() + block - 1) / block * block;
  }
}

}  // namespace tenon::detail
