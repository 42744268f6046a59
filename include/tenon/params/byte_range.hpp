#pragma once

#include <tenon/base/sorting.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tenon::detail {

/// The bytes of one tensor, counted from the start of a file's data.
struct byte_range {
  std::uint64_t offset = 0;
  std::size_t size = 0;
  std::size_t entry = 0;

  bool operator<(const byte_range& other) const {
    if (offset != other.offset) return offset < other.offset;
    return size != other.size ? size < other.size : entry < other.entry;
  }
};

/// Writers list their tensors in this order already.
inline void sort_ranges(std::vector<byte_range>& ranges) {
  if (!std::is_sorted(ranges.begin(), ranges.end())) sort_plainly<byte_range>(ranges);
}

}  // namespace tenon::detail
