#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/blocks/format.hpp>
#include <tenon/tensor/copy/convert.hpp>
#include <tenon/tensor/copy/tile.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/handles.hpp>
#include <tenon/tensor/quantized/decoder.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>

namespace tenon::detail {

/// The bytes of the widest dtype that is copied as bytes.
inline constexpr std::size_t widest_element = bits_of(dtype::complex128) / 8;

/// Reads lines of a source's elements as another dtype, which is not packed. Places count elements from
/// `data`, and may lie within a block or a byte.
class line_reader {
 public:
  line_reader(const stored_view& from, dtype to)
      : convert_(from.dtype, to, from.byte_order),
        data_(from.bytes.data()),
        blocks_(from.blocks),
        unit_(unit_of(from.dtype, from.blocks)),
        to_(to),
        to_size_(bits_of(to) / 8),
        decoder_(from.parts ? std::make_unique<quantized_decoder>(*from.parts.weight) : nullptr),
        first_decoded_(from.parts.first) {}

  /// Reads `count` adjacent elements.
  void operator()(std::size_t first, std::size_t count, std::byte* to) const {
    if (decoder_) return read_decoded(first, count, to);
    if (unit_.values == 1) return convert_(data_ + first * unit_.bytes, to, count);
    const std::size_t head = std::min(count, (unit_.values - first % unit_.values) % unit_.values);
    const std::size_t body = (count - head) / unit_.values * unit_.values;
    read_within_unit(first, head, to);
    read_units(first + head, body, to + head * to_size_);
    read_within_unit(first + head + body, count - head - body, to + (head + body) * to_size_);
  }

  /// Reads `count` elements that lie `step` apart.
  void spaced(std::size_t first, std::size_t step, std::size_t count, std::byte* to) const {
    if (decoder_ || unit_.values != 1 || to_ == dtype::string) {
      for (std::size_t i = 0; i < count; ++i) (*this)(first + i * step, 1, to + i * to_size_);
      return;
    }
    std::byte gathered[piece * widest_element];
    for (std::size_t done = 0; done < count; done += piece) {
      const std::size_t length = std::min(piece, count - done);
      for (std::size_t i = 0; i < length; ++i)
        std::memcpy(gathered + i * unit_.bytes, data_ + (first + (done + i) * step) * unit_.bytes,
                    unit_.bytes);
      convert_(gathered, to + done * to_size_, length);
    }
  }

  /// Asks for `count` adjacent elements that will soon be read. Blocks and packed elements are too small to
  /// need it.
  TENON_ALWAYS_INLINE void prefetch(std::size_t first, std::size_t count) const {
    if (decoder_ || unit_.values != 1) return;
    // Start at the end of the first cache line: if the line is shared with earlier elements, it is already
    // loaded.
    for (std::size_t byte = cache_line - 1; byte < count * unit_.bytes; byte += cache_line)
      prefetch_to_level_2(data_ + first * unit_.bytes + byte);
  }

 private:
  static constexpr std::size_t piece = most_block_values;

  [[nodiscard]] const std::byte* unit_at(std::size_t place) const {
    return data_ + place / unit_.values * unit_.bytes;
  }

  void read_units(std::size_t first, std::size_t count, std::byte* to) const {
    if (blocks_ == block_format::none) return convert_(unit_at(first), to, count);
    read_decoded(first, count, to);
  }

  void decode(std::size_t first, std::size_t count, float* to) const {
    if (decoder_) return (*decoder_)(first_decoded_ + first, count, to);
    decode_blocks(blocks_, unit_at(first), count / unit_.values, to);
  }

  void read_decoded(std::size_t first, std::size_t count, std::byte* to) const {
    if (to_ == dtype::float32 && reinterpret_cast<std::uintptr_t>(to) % alignof(float) == 0)
      return decode(first, count, reinterpret_cast<float*>(to));
    float decoded[piece];
    for (std::size_t done = 0; done < count; done += piece) {
      const std::size_t length = std::min(piece, count - done);
      decode(first + done, length, decoded);
      convert_(decoded, to + done * to_size_, length);
    }
  }

  void read_within_unit(std::size_t first, std::size_t count, std::byte* to) const {
    if (count == 0) return;
    alignas(float) std::byte whole[most_block_values * widest_element];
    const std::size_t skipped = first % unit_.values;
    read_units(first - skipped, unit_.values, whole);
    std::memcpy(to, whole + skipped * to_size_, count * to_size_);
  }

  converter convert_;
  const std::byte* data_;
  block_format blocks_;
  storage_unit unit_;
  dtype to_;
  std::size_t to_size_;
  std::unique_ptr<quantized_decoder> decoder_;
  std::size_t first_decoded_;
};

}  // namespace tenon::detail
