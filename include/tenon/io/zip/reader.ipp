#pragma once

#include <tenon/base/error.hpp>
#include <tenon/base/memory.hpp>
#include <tenon/io/zip/crc32.hpp>
#include <tenon/io/zip/inflater.hpp>
#include <tenon/io/zip/reader.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace tenon::detail {

TENON_DECL error crc_failure(const zip_member& member) {
  return zip_failure(errc::syntax, member,
                     "is damaged: it fails its CRC check; .skip_checksums reads it anyway");
}

TENON_DECL zip_reader::zip_reader(const zip_member& member, std::string_view packed, const byte_copier& copy)
    : member_(member), stored_(packed, copy) {
  if (!member.is_stored())
    inflater_ = std::make_shared<inflater>(packed, text_from({"the member ", quote(member.name)}), copy);
}

TENON_DECL void zip_reader::read(char* to, std::size_t size) {
  if (size > member_.size - done_) throw zip_failure(errc::truncated, member_, "ends early");
  while (size > 0) {
    const std::size_t piece = std::min(size, cached_bytes);
    if (inflater_) {
      inflater_->read(to, piece);
    } else {
      stored_.take(piece).copy(to, piece);
    }
    if (member_.crc != 0) crc_ = crc32_of({to, piece}, crc_);
    done_ += piece;
    to += piece;
    size -= piece;
  }
}

TENON_DECL void zip_reader::skip(std::size_t size) {
  char skipped[4096];
  for (; size > sizeof skipped; size -= sizeof skipped) read(skipped, sizeof skipped);
  read(skipped, size);
}

TENON_DECL void zip_reader::finish() {
  skip(member_.size - done_);
  if (inflater_) inflater_->expect_end();
  if (crc_ != member_.crc) throw crc_failure(member_);
}

TENON_DECL std::string zip_reader::contents() && {
  std::string bytes(member_.size, '\0');
  read(bytes.data(), bytes.size());
  finish();
  return bytes;
}

TENON_DECL std::string_view zip_contents(const zip_archive& archive, const zip_member& member,
                                         std::string& buffer) {
  if (member.is_stored()) {
    const std::string_view contents = archive.packed(member);
    if (member.crc != 0 && crc32_of(contents) != member.crc) throw crc_failure(member);
    return contents;
  }
  buffer = zip_reader(archive, member).contents();
  return buffer;
}

}  // namespace tenon::detail
