#pragma once

#include <tenon/base/error.hpp>
#include <tenon/base/sizes.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/crc32.hpp>
#include <tenon/io/zip/records.hpp>
#include <tenon/io/zip/writer.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

namespace tenon::detail {
namespace zip {

struct field {
  std::uint64_t value;
  std::size_t width;
};

inline std::string bytes_of(std::string_view start, std::initializer_list<field> fields) {
  std::string bytes(start);
  for (const field& each : fields) append_little_endian(bytes, each.value, each.width);
  return bytes;
}

/// The version of the format that brought Zip64.
inline constexpr field version{45, 2};

/// Above this, Python switches to Zip64, because some readers treat the four bytes as signed.
inline constexpr std::uint64_t largest_narrow = 0x7FFF'FFFF;

/// The fields from "version needed" to "extra field length", which both headers of a member have.
inline std::string shared_fields(const zip_member& member, std::uint64_t size, std::string_view extra) {
  std::uint64_t flags = 0;
  for (const char byte : member.name) {
    if (static_cast<unsigned char>(byte) >= 0x80) flags = 0x800;  // The name is UTF-8.
  }
  constexpr field start_of_1980{0x0021'0000, 4};
  return bytes_of({}, {version,
                       {flags, 2},
                       {stored, 2},
                       start_of_1980,
                       {member.crc, 4},
                       {size, 4},
                       {size, 4},
                       {member.name.size(), 2},
                       {extra.size(), 2}});
}

inline std::string local_header_of(const zip_member& member, std::size_t alignment) {
  std::string extra = bytes_of({}, {{zip64_extra, 2}, {16, 2}, {member.size, 8}, {member.size, 8}});
  if (alignment > 1) {
    const std::size_t unpadded = member.header_at + local_header.size + member.name.size() + extra.size() + 4;
    const std::size_t padding = (alignment - unpadded % alignment) % alignment;
    extra += bytes_of("FB", {{padding, 2}}).append(padding, '\0');  // The field that PyTorch pads with.
  }
  return std::string(local_header.signature)
      .append(shared_fields(member, in_zip64, extra))
      .append(member.name)
      .append(extra);
}

inline std::string directory_entry_of(const zip_member& member) {
  const bool large = member.size > largest_narrow;
  const bool far = member.header_at > largest_narrow;
  std::string extra;
  if (large) extra += bytes_of({}, {{member.size, 8}, {member.size, 8}});
  if (far) extra += bytes_of({}, {{member.header_at, 8}});
  if (!extra.empty()) extra.insert(0, bytes_of({}, {{zip64_extra, 2}, {extra.size(), 2}}));
  constexpr field made_on_unix{0x0300 | version.value, 2};
  constexpr field no_comment_disk_or_flags{0, 6};
  constexpr field owner_reads_and_writes{0600U << 16U, 4};
  return bytes_of(directory_entry.signature, {made_on_unix})
      .append(shared_fields(member, large ? in_zip64 : member.size, extra))
      .append(bytes_of(
          {}, {no_comment_disk_or_flags, owner_reads_and_writes, {far ? in_zip64 : member.header_at, 4}}))
      .append(member.name)
      .append(extra);
}

/// What follows a directory of `size` bytes at `offset`.
inline std::string end_records(std::uint64_t members, std::uint64_t size, std::uint64_t offset) {
  const field count{std::min<std::uint64_t>(members, 0xFFFF), 2};
  std::string bytes;
  if (members > count.value || size > largest_narrow || offset > largest_narrow) {
    const field length_of_the_rest{zip64_end.size - 12, 8};
    bytes = bytes_of(
        zip64_end.signature,
        {length_of_the_rest, version, version, {0, 8}, {members, 8}, {members, 8}, {size, 8}, {offset, 8}});
    bytes += bytes_of(zip64_locator.signature, {{0, 4}, {offset + size, 8}, {1, 4}});
  }
  return bytes += bytes_of(
             end.signature,
             {{0, 4}, count, count, {std::min(size, in_zip64), 4}, {std::min(offset, in_zip64), 4}, {0, 2}});
}

}  // namespace zip

TENON_DECL void zip_writer::add(std::string_view name, const std::function<void(const sink&)>& produce) {
  if (name.size() > 0xFFFF) throw error(errc::limit, "a name in a zip archive has at most 65535 bytes");
  zip_member member{.name = name, .header_at = narrowed_size(written_)};
  file_.write(zip::local_header_of(member, alignment_));
  produce([&](std::string_view piece) {
    member.size = narrowed_size(std::uint64_t{member.size} + piece.size());
    member.crc = crc32_of(piece, member.crc);
    file_.write(piece);
  });
  // Only now are the size and the CRC known.
  const std::string header = zip::local_header_of(member, alignment_);
  const std::uint64_t length = std::uint64_t{header.size()} + member.size;
  file_.overwrite(length, header);
  written_ += length;
  directory_ += zip::directory_entry_of(member);
  ++members_;
}

TENON_DECL void zip_writer::commit() {
  file_.write(directory_);
  file_.write(zip::end_records(members_, directory_.size(), written_));
  file_.commit();
}

}  // namespace tenon::detail
