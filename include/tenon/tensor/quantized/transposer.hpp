#pragma once

// Decodes a quantized weight into the other memory order. Its codes are small, so reading short runs of them
// costs little. That allows a far taller tile than a plain copy has, whose columns are long runs of the
// target.

#include <tenon/base/vectors.hpp>
#include <tenon/tensor/copy/box.hpp>
#include <tenon/tensor/copy/convert.hpp>
#include <tenon/tensor/copy/line_reader.hpp>
#include <tenon/tensor/copy/tile.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/quantized/decoder.hpp>
#include <tenon/tensor/quantized/fast.hpp>
#include <tenon/tensor/stored_view.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Only for where `fast_decoding::is_available()`. Elsewhere, the plain copy does the same.
class quantized_transposer {
 public:
  quantized_transposer(const stored_view& from, void* to, dtype type)
      : decode_(*from.parts.weight),
        convert_(dtype::float32, type),
        first_(from.parts.first),
        to_(static_cast<std::byte*>(to)),
        type_(type),
        size_(bits_of(type) / 8) {}

  /// The source is contiguous along `read`, and the target along `written`. `rest` has the other axes.
  void operator()(copy_box& rest, const box_axis& read, const box_axis& written) {
    allocate(std::min(most_rows, written.extent), std::min(most_columns, read.extent));
    streams_ = rest.count() * read.extent * written.extent * size_ >= too_large_to_cache;
    do {
      for (std::size_t column = 0; column < read.extent; column += most_columns) {
        const offsets top{rest.place().from + column, rest.place().to + column * read.step.to};
        // The first tile ends where a cache line does, so that those after it write whole ones.
        std::size_t rows =
            most_rows - reinterpret_cast<std::uintptr_t>(to_ + top.to * size_) % cache_line / size_;
        for (std::size_t row = 0; row < written.extent; row += std::exchange(rows, most_rows)) {
          move_tile({top.from + row * written.step.from, top.to + row},
                    {std::min(rows, written.extent - row), written.step},
                    {std::min(most_columns, read.extent - column), read.step});
        }
      }
    } while (rest.advance());
    if (streams_) end_streaming();
  }

 private:
  // A tile fits the second-level cache.
  static constexpr std::size_t most_rows = 256;
  static constexpr std::size_t most_columns = 256;
  static constexpr std::size_t strip = 8;  // The columns that are turned at a time.
  static constexpr std::size_t too_large_to_cache = std::size_t{2} << 20U;

  /// Rows a power of two apart would evict each other from the cache, so each has a spare line.
  static std::size_t pitch_for(std::size_t count) {
    constexpr std::size_t line = cache_line / sizeof(float);
    return ((count + line - 1) / line | 1U) * line;
  }

  void allocate(std::size_t rows, std::size_t columns) {
    pitch_ = pitch_for(columns);
    height_ = pitch_for(rows);
    const std::size_t size = (pitch_ + strip + widest_element / sizeof(float)) * height_;
    floats_.resize(size + cache_line / sizeof(float));
    void* start = floats_.data();
    std::size_t space = floats_.size() * sizeof(float);
    tile_ = static_cast<float*>(std::align(cache_line, size * sizeof(float), start, space));
  }

  void move_tile(offsets corner, const box_axis& rows, const box_axis& columns) {
    constexpr std::size_t ahead = 16;
    for (std::size_t i = 0; i < rows.extent; ++i) {
      const std::size_t first = first_ + corner.from + i * rows.step.from;
      if (i + ahead < rows.extent) decode_.prefetch(first + ahead * rows.step.from, columns.extent);
      decode_(first, columns.extent, tile_ + i * pitch_);
    }
    float* const turned = tile_ + pitch_ * height_;
    for (std::size_t j = 0; j < columns.extent; ++j) {
      if (j % strip == 0) fast_decoding::transpose_strip(tile_ + j, pitch_, rows.extent, turned, height_);
      write(turned + j % strip * height_, rows.extent, to_ + (corner.to + j * columns.step.to) * size_);
    }
  }

  void write(const float* values, std::size_t count, std::byte* to) {
    const std::size_t size = count * size_;
    const std::size_t head = (cache_line - reinterpret_cast<std::uintptr_t>(to) % cache_line) % cache_line;
    if (!streams_ || size < head + cache_line) return convert_(values, to, count);
    const auto* bytes = reinterpret_cast<const std::byte*>(values);
    if (type_ != dtype::float32) {
      auto* const converted = reinterpret_cast<std::byte*>(tile_ + (pitch_ + strip) * height_);
      convert_(values, converted, count);
      bytes = converted;
    }
    const std::size_t end = size - (size - head) % cache_line;
    if (head != 0) std::memcpy(to, bytes, head);
    fast_decoding::stream_lines(bytes + head, end - head, to + head);
    if (end != size) std::memcpy(to + end, bytes + end, size - end);
  }

  quantized_decoder decode_;
  converter convert_;
  std::size_t first_;
  std::byte* to_;
  dtype type_;
  std::size_t size_;
  std::size_t pitch_ = 0;
  std::size_t height_ = 0;
  bool streams_ = false;
  std::vector<float> floats_;
  float* tile_ = nullptr;  // In `floats_`. A turned strip follows it, and then one converted run.
};

}  // namespace tenon::detail
