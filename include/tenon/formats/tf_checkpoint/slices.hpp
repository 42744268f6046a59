#pragma once

// A tensor that is stored as several boxes, as a partitioned variable is.

#include <tenon/base/compiler.hpp>
#include <tenon/formats/tf_checkpoint/records.hpp>
#include <tenon/formats/tf_checkpoint/sorted_table.hpp>
#include <tenon/tensor/extents.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::tf_checkpoint {

/// A big-endian number that starts with as many one bits as it has bytes, so that keys sort by it.
inline void append_ordered(std::string& key, std::uint64_t number) {
  if (number == slice_extent::whole) return key.push_back('\x7F');
  const auto size = static_cast<unsigned>(std::min(8, (64 - std::countl_zero(number)) / 7 + 1));
  number |= ((std::uint64_t{1} << size) - 1) << (7 * size);
  for (unsigned i = size; i-- > 0;) key += static_cast<char>(number >> (8 * i) & 0xFFU);
}

/// The key of the record that has the elements of one slice of the tensor `key`.
inline std::string slice_key(std::string_view key, const slice& part) {
  std::string text(1, '\0');
  for (const char c : key) {
    text += c;
    if (c == '\0' || c == '\xFF') text += static_cast<char>(~c);
  }
  text.append({'\0', '\1', part.empty() ? '\0' : '\1'});
  if (!part.empty()) text += static_cast<char>(part.size());
  for (const slice_extent& axis : part) {
    append_ordered(text, axis.start);
    append_ordered(text, axis.length);
  }
  return text;
}

struct box {
  extents start{};
  extents shape{};
};

inline box box_within(const extents& shape, const slice& part) {
  if (part.size() != shape.size()) throw damaged_index("a slice has another rank than its tensor");
  box found;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::uint64_t length = part[axis].length == slice_extent::whole ? shape[axis] : part[axis].length;
    if (length > shape[axis] || part[axis].start > shape[axis] - length)
      throw damaged_index("a slice lies outside its tensor");
    found.start.push_back(part[axis].start);
    found.shape.push_back(length);
  }
  return found;
}

/// A box's volume, if each step along each axis had a random length. Boxes that cover a tensor exactly once
/// add up to its volume under any lengths, and others next to never do. So no pairs of boxes need to be
/// compared.
inline std::uint64_t scrambled_volume(const box& part) {
  std::uint64_t volume = 1;
  for (std::size_t axis = 0; axis < part.shape.size(); ++axis) {
    const auto position = [&](std::uint64_t index) {
      constexpr std::uint64_t odd = 0x9E37'79B9'7F4A'7C15;
      return folded_product(folded_product(index + odd, odd) + axis, odd);
    };
    volume *= position(part.start[axis] + part.shape[axis]) - position(part.start[axis]);
  }
  return volume;
}

}  // namespace tenon::detail::tf_checkpoint
