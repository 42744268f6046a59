#pragma once

// Inserting keys into a `std::map` is several times faster in sorted order.

#include <tenon/base/compiler.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// The first 16 bytes of a key as two numbers, so that sorting need not fetch the key. Keys that are alike so
/// far stay unsorted, which costs only time.
struct key_start {
  std::uint64_t first;
  std::uint64_t second;
  std::size_t position;  ///< The caller's way to find the key again.

  /// `readable` bytes may be read from the key's start, which can be more than it has.
  static key_start of(std::string_view key, std::size_t position, std::size_t readable) {
    std::array<std::uint64_t, 2> words{};
    if (readable >= sizeof words) {
      std::memcpy(words.data(), key.data(), sizeof words);
    } else {
      std::memcpy(words.data(), key.data(), key.size());
    }
    const auto start_of = [](std::uint64_t word, std::size_t bytes) {
      const std::size_t half_shift = 4 * std::min(bytes, sizeof word);
      const std::uint64_t rest = ~std::uint64_t{0} >> half_shift >> half_shift;
      return (std::endian::native == std::endian::little ? reversed_bytes(word) : word) & ~rest;
    };
    return {start_of(words[0], key.size()), start_of(words[1], std::max<std::size_t>(key.size(), 8) - 8),
            position};
  }

  bool operator<(const key_start& other) const {
    return first != other.first ? first < other.first : second < other.second;
  }
};

/// A radix sort, from the byte at `shift` in `first` on. `spare` is as long as `keys`. The result is left in
/// `spare` if `moves` is set.
inline void sort_keys(std::span<key_start> keys, std::span<key_start> spare, int shift, bool moves) {
  constexpr std::size_t worth_counting = 24;
  if (keys.size() < worth_counting || shift < 0) {
    std::sort(keys.begin(), keys.end());
    if (moves) std::copy(keys.begin(), keys.end(), spare.begin());
    return;
  }
  const auto byte_of = [&](const key_start& key) { return static_cast<std::uint8_t>(key.first >> shift); };
  std::array<std::uint32_t, 256> ends{};
  for (const key_start& key : keys) ++ends[byte_of(key)];
  if (ends[byte_of(keys[0])] == keys.size()) return sort_keys(keys, spare, shift - 8, moves);
  std::uint32_t total = 0;
  for (std::uint32_t& end : ends) total += std::exchange(end, total);
  for (const key_start& key : keys) spare[ends[byte_of(key)]++] = key;
  for (std::size_t start = 0; start < keys.size();) {
    const std::size_t size = ends[byte_of(spare[start])] - start;
    sort_keys(spare.subspan(start, size), keys.subspan(start, size), shift - 8, !moves);
    start += size;
  }
}

inline void sort_keys(std::vector<key_start>& keys) {
  if (keys.size() > UINT32_MAX) return;
  std::vector<key_start> spare(keys.size());
  sort_keys(keys, spare, 56, false);
}

}  // namespace tenon::detail
