#pragma once

#include <tenon/base/memory.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/index/weight_groups.hpp>
#include <tenon/params/read/crc_pieces.hpp>
#include <tenon/params/read/file_cursor.hpp>
#include <tenon/tensor/quantized/views.hpp>

#include <array>
#include <cstddef>
#include <span>

namespace tenon::detail {

/// Copies of the codes and scales that a piece of a quantized weight is decoded from. Several pieces often
/// need the same rows, so the last copy of each part is kept.
class part_buffers {
 public:
  /// The same values, decoded from the copies. It is valid until the next call.
  stored_view fetched(const entry_origin& whole, const stored_view& from, read_ahead ahead,
                      file_cursor& cursor, crc_taker& crcs) {
    const part_bytes needed = bytes_needed(from);
    part_bytes copies = needed;
    for (std::size_t role = 0; role < needed.size(); ++role) {
      const entry_origin origin = origin_of_part(whole, role);
      const std::span<const std::byte> bytes = needed[role];
      if (bytes.empty() || origin.file == nullptr || !origin.file->is_mapped()) continue;
      std::byte* const copy = buffers_[role].at_least(bytes.size());
      copies[role] = {copy, bytes.size()};
      if (bytes.data() == held_[role].data() && bytes.size() <= held_[role].size()) continue;
      cursor.expect(*origin.file, origin.file->offset_of(bytes.data()), bytes.size(), ahead);
      crcs.read(cursor, origin, bytes, reinterpret_cast<char*>(copy));
      held_[role] = bytes;
    }
    return reading_from(from, needed, copies);
  }

 private:
  std::array<scratch_bytes, quantized_weight::most_parts> buffers_;
  part_bytes held_{};  // What each buffer is a copy of.
};

}  // namespace tenon::detail
