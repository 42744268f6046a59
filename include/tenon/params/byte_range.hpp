#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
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

/// Writers list their tensors in this order already, so `std::sort` is not worth its time to compile.
inline void sort_ranges(std::vector<byte_range>& ranges) {
  if (std::is_sorted(ranges.begin(), ranges.end())) return;
  std::qsort(ranges.data(), ranges.size(), sizeof(byte_range), [](const void* a, const void* b) {
    const byte_range& first = *static_cast<const byte_range*>(a);
    const byte_range& second = *static_cast<const byte_range*>(b);
    return static_cast<int>(second < first) - static_cast<int>(first < second);
  });
}

}  // namespace tenon::detail
