#pragma once

// Verifies checksums from the CRCs of pieces, which threads take in any order while they copy.

#include <tenon/base/memory.hpp>
#include <tenon/params/index/checksums.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/read/file_cursor.hpp>

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// The CRC of some bytes of a file.
struct crc_piece {
  std::uintptr_t start;  ///< An address among the file's bytes, which tells files apart too.
  std::size_t size = 0;
  std::uint32_t crc = 0;

  friend auto operator<=>(const crc_piece&, const crc_piece&) = default;
};

inline bool awaits_verdict(const entry_origin& origin) {
  return origin.checksums != nullptr && !origin.checksums->is_sound(origin.checksum);
}

/// Reads bytes of a file, and notes their CRC. Small ones are left to `verify`, which reads many at once.
class crc_taker {
 public:
  std::vector<crc_piece> pieces;

  void read(file_cursor& cursor, const entry_origin& origin, std::span<const std::byte> from, char* to) {
    const std::size_t offset = origin.file->offset_of(from.data());
    const auto start = reinterpret_cast<std::uintptr_t>(from.data());
    const bool continues = !pieces.empty() && pieces.back().start + pieces.back().size == start &&
                           last_checksum_ == origin.checksum;
    if (!awaits_verdict(origin) || (!continues && from.size() < cached_bytes / 16))
      return cursor.read(*origin.file, offset, {to, from.size()});
    if (!continues) pieces.push_back({start});
    last_checksum_ = origin.checksum;
    for (std::size_t done = 0; done < from.size(); done += cached_bytes) {
      const std::size_t size = std::min(cached_bytes, from.size() - done);
      cursor.read(*origin.file, offset + done, {to + done, size});
      pieces.back().crc = origin.checksums->continued(pieces.back().crc, {to + done, size});
      pieces.back().size += size;
    }
  }

 private:
  std::size_t last_checksum_ = 0;
};

/// Throws if the bytes under the origin's checksum are damaged. It reads those that none of the sorted
/// `pieces` covers.
inline void verify(const entry_origin& origin, std::span<const crc_piece> pieces, file_cursor& cursor,
                   scratch_bytes& buffer) {
  if (!awaits_verdict(origin)) return;
  const checksum_list& sums = *origin.checksums;
  const std::string_view covered = sums.covered(origin.checksum);
  const auto start = reinterpret_cast<std::uintptr_t>(covered.data());
  const std::size_t offset = origin.file->offset_of(covered.data());
  std::uint32_t crc = 0;
  std::size_t done = 0;
  const auto read_up_to = [&](std::size_t end) {
    cursor.expect(*origin.file, offset + done, end - done, read_ahead::onward);
    while (done < end) {
      const std::size_t size = std::min(cached_bytes, end - done);
      char* const bytes = reinterpret_cast<char*>(buffer.at_least(size));
      cursor.read(*origin.file, offset + done, {bytes, size});
      crc = sums.continued(crc, {bytes, size});
      done += size;
    }
  };
  for (auto piece = std::lower_bound(pieces.begin(), pieces.end(), crc_piece{start});
       piece != pieces.end() && piece->start - start + piece->size <= covered.size(); ++piece) {
    if (piece->start - start < done) continue;  // Tensors may share their bytes.
    read_up_to(piece->start - start);
    crc = (done == 0 ? 0 : sums.share(crc, piece->size)) ^ piece->crc;
    done += piece->size;
  }
  read_up_to(covered.size());
  sums.judge(origin.checksum, crc);
  sums.mark_sound(origin.checksum);
}

}  // namespace tenon::detail
