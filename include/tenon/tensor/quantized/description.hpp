#pragma once

// Says how a quantized weight's values follow from its parts. One formula serves every scheme:
//
//   value = scale * (code - zero) + offset
//
// Each term is a part: numbers that are laid over the weight, each shared by one value or by a block of them.

#include <tenon/tensor/dtype.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace tenon::detail {

/// The order of numbers that take less than a byte.
enum class packing {
  low_first,     ///< A little-endian stream of bits along the last axis.
  high_first,    ///< The same for four bits, with the halves of each byte swapped.
  evens_first,   ///< The same for four bits, where a 32-bit word holds the numbers 0, 2, 4, 6, 1, 3, 5 and 7.
  down_columns,  ///< Each column of a matrix of 32-bit words is a stream.
};

/// As `part_axis::shared`, says that the numbers do not change along the axis.
inline constexpr std::size_t whole_axis = ~std::size_t{0};

struct part_axis {
  std::uint64_t step = 0;  ///< In bits, from one number to the next. Down columns, from one word to the next.
  std::size_t shared = 1;  ///< How many of the weight's indices have the same number.

  friend bool operator==(const part_axis&, const part_axis&) = default;
};

/// The offsets from `first` up to `end`.
struct byte_interval {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// Where the numbers along the last axis start.
struct part_row {
  std::uint64_t bit = 0;
  /// If they cross from one row of words into the next, how many of their bits are in the first. Otherwise 0.
  unsigned split = 0;
};

struct quantized_part {
  dtype type = dtype::float32;  ///< Integers of fewer than 8 bits are given as `uint8` or `int8`.
  unsigned bits = 0;            ///< Of one number. It is 0 for a part that the weight lacks.
  packing order = packing::low_first;
  unsigned increment = 0;  ///< Added to each integer of up to 8 bits. The sum wraps around.
  std::endian byte_order = std::endian::little;
  /// One for each axis of the weight. A table of levels has none, and nor has an index of groups.
  std::vector<part_axis> axes{};
  std::span<const std::byte> bytes{};
  std::uint64_t skipped = 0;  ///< The part's bytes before `bytes`, if that is a copy of just some of them.

  [[nodiscard]] bool present() const { return bits != 0; }

  /// `numbers` counts this part's numbers along each axis. Its last item is not used.
  [[nodiscard]] part_row row_at(const std::size_t* numbers) const {
    if (order == packing::down_columns) {
      const std::uint64_t down = std::uint64_t{numbers[0]} * bits;
      const auto shift = static_cast<unsigned>(down % 32);
      return {down / 32 * axes[0].step + shift, shift + bits > 32 ? 32 - shift : 0};
    }
    part_row row;
    for (std::size_t axis = 0; axis + 1 < axes.size(); ++axis) row.bit += numbers[axis] * axes[axis].step;
    return row;
  }

  /// The place of a number among those of its row.
  [[nodiscard]] std::size_t place_of(std::size_t number) const {
    if (order == packing::high_first) return number ^ 1U;
    return order == packing::evens_first ? number / 8 * 8 + number % 8 / 2 + number % 2 * 4 : number;
  }

  /// The bytes that hold the numbers from `first` to `last`, both included, along each axis.
  [[nodiscard]] byte_interval bytes_between(const std::size_t* first, const std::size_t* last) const {
    const std::size_t shuffled = order == packing::evens_first ? 7 : order == packing::high_first ? 1 : 0;
    const std::size_t inner = axes.size() - 1;
    const std::uint64_t from = row_at(first).bit + (first[inner] & ~shuffled) * axes[inner].step;
    const part_row row = row_at(last);
    const std::uint64_t to = row.bit + (last[inner] | shuffled) * axes[inner].step;
    if (order != packing::down_columns) return {from / 8, (to + bits + 7) / 8};
    return {from / 32 * 4, (to + (row.split == 0 ? 0 : axes[0].step)) / 32 * 4 + 4};
  }

  [[nodiscard]] const std::byte* byte_at(std::uint64_t bit) const {
    return bytes.data() + static_cast<std::size_t>(bit / 8 - skipped);
  }
};

struct quantized_weight {
  /// The parts. Only `codes` and `scales` are required. `zeros` and `offsets` are shared as `scales` are.
  enum role : std::size_t {
    codes,
    levels,  ///< The number that each code stands for.
    scales,
    zeros,
    offsets,
    groups,        ///< For each index along `group_axis`, the one at which its scales, zeros and offsets are.
    scale_levels,  ///< The number that each stored scale stands for.
    scale_scales,  ///< Multiplies whole blocks of scales.
  };
  static constexpr std::size_t most_parts = scale_scales + 1;

  /// The weight's axes, in the order in which its codes are stored. There is at least one. A view counts
  /// places in this shape, in row-major order.
  std::vector<std::size_t> shape{};
  std::array<quantized_part, most_parts> parts = std::array<quantized_part, most_parts>();
  float zero = 0;  ///< Where there is no part `zeros`.

  bool scale_scales_divide = false;
  float scale_offset = 0;   ///< Added to each scale after `scale_scales`.
  float scale_divisor = 1;  ///< Divides each scale after that.

  std::size_t group_axis = 0;
  std::size_t group_count = 0;

  std::shared_ptr<const void> owner{};  ///< Keeps the bytes of parts that are not in a file.

  /// Whether `groups` chooses the part's numbers along `axis`.
  [[nodiscard]] bool is_indexed(std::size_t part, std::size_t axis) const {
    return parts[groups].present() && axis == group_axis && part >= scales && part <= offsets;
  }
};

/// A part whose numbers lie in row-major order without gaps. `counts` has their number along each axis, and
/// `shared` how many of the weight's indices have the same one.
inline quantized_part dense_part(dtype type, std::span<const std::byte> bytes,
                                 std::span<const std::size_t> counts, std::span<const std::size_t> shared) {
  quantized_part part{.type = type, .bits = static_cast<unsigned>(bits_of(type)), .bytes = bytes};
  part.axes.resize(counts.size());
  std::uint64_t step = part.bits;
  for (std::size_t axis = counts.size(); axis-- > 0;) {
    part.axes[axis] = {step, std::max(shared[axis], std::size_t{1})};
    step *= counts[axis];
  }
  return part;
}

}  // namespace tenon::detail
