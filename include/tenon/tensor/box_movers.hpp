#pragma once

#include <tenon/tensor/box.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/handles.hpp>
#include <tenon/tensor/line_reader.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>

namespace tenon::detail {

/// Moves boxes of elements to a target whose dtype is not packed, converting them.
class box_mover {
 public:
  box_mover(const tensor_source& from, const tensor_target& to)
      : read_(from, to.type),
        to_(static_cast<std::byte*>(to.data)),
        size_(bits_of(to.type) / 8),
        strings_(to.type == dtype::string) {}

  void operator()(box rest) const {
    const box_axis line = rest.take_read_axis();
    if (line.step.to != 1 && !strings_) return move_by_tiles(rest, line);
    do {
      move_line(rest.place(), line);
    } while (rest.advance());
  }

 private:
  static constexpr std::size_t tile_lines = 32;
  static constexpr std::size_t tile_line_bytes = 1024;
  using tile = std::byte[tile_lines][tile_line_bytes];

  void read(std::size_t first, std::size_t step, std::size_t count, std::byte* to) const {
    step == 1 ? read_(first, count, to) : read_.spaced(first, step, count, to);
  }

  void move_line(offsets start, const box_axis& line) const {
    if (line.step.to == 1) return read(start.from, line.step.from, line.extent, to_ + start.to * size_);
    for (std::size_t i = 0; i < line.extent; ++i)
      read_(start.from + i * line.step.from, 1, to_ + (start.to + i * line.step.to) * size_);
  }

  /// Takes together the lines that start side by side in the target.
  void move_by_tiles(box& rest, const box_axis& line) const {
    std::array<std::size_t, tile_lines> starts{};
    for (bool more = true; more;) {
      const std::size_t to = rest.place().to;
      std::size_t count = 0;
      for (; more && count < starts.size() && rest.place().to == to + count; more = rest.advance())
        starts[count++] = rest.place().from;
      move_band(std::span(starts).first(count), line, to_ + to * size_);
    }
  }

  /// Goes through a buffer, since lines a power of two apart would evict each other from the cache.
  void move_band(std::span<const std::size_t> starts, const box_axis& line, std::byte* to) const {
    alignas(64) tile buffer;
    const std::size_t most = tile_line_bytes / size_;
    const std::size_t pitch = line.step.to * size_;
    for (std::size_t done = 0; done < line.extent; done += most) {
      const std::size_t width = std::min(most, line.extent - done);
      for (std::size_t i = 0; i < starts.size(); ++i)
        read(starts[i] + done * line.step.from, line.step.from, width, buffer[i]);
      write_columns(buffer, starts.size(), width, to + done * pitch, pitch);
    }
  }

  void write_columns(const tile& from, std::size_t height, std::size_t width, std::byte* to,
                     std::size_t pitch) const {
    switch (size_) {
      case 1:
        return write_columns_of<1>(from, height, width, to, pitch);
      case 2:
        return write_columns_of<2>(from, height, width, to, pitch);
      case 4:
        return write_columns_of<4>(from, height, width, to, pitch);
      case 8:
        return write_columns_of<8>(from, height, width, to, pitch);
      default:
        return write_columns_of<widest_element>(from, height, width, to, pitch);
    }
  }

  template <std::size_t Size>
  static void write_columns_of(const tile& from, std::size_t height, std::size_t width, std::byte* to,
                               std::size_t pitch) {
    for (std::size_t j = 0; j < width; ++j) {
      for (std::size_t i = 0; i < height; ++i)
        std::memcpy(to + j * pitch + i * Size, from[i] + j * Size, Size);
    }
  }

  line_reader read_;
  std::byte* to_;
  std::size_t size_;
  bool strings_;
};

/// Moves boxes of packed elements to a dense target of the same dtype, which must be filled from its start.
/// The spare bits of its last byte become zeros.
class packed_mover {
 public:
  packed_mover(const tensor_source& from, const tensor_target& to)
      : from_(static_cast<const std::byte*>(from.data)),
        to_(static_cast<std::byte*>(to.data)),
        bits_(bits_of(to.type)) {}

  void operator()(box rest) const {
    const box_axis line = rest.take_written_axis();
    const std::size_t adjacent = line.step.from == 1 ? line.extent : 1;
    do {
      for (std::size_t i = 0; i < line.extent; i += adjacent)
        move_bits((rest.place().from + i * line.step.from) * bits_, (rest.place().to + i) * bits_,
                  adjacent * bits_);
    } while (rest.advance());
  }

 private:
  void move_bits(std::size_t from, std::size_t to, std::size_t count) const {
    std::size_t done = 0;
    if (from % 8 == 0 && to % 8 == 0) {
      std::memcpy(to_ + to / 8, from_ + from / 8, count / 8);
      done = count / 8 * 8;
    }
    for (; done < count; ++done) {
      const std::byte bit = from_[(from + done) / 8] >> (from + done) % 8 & std::byte{1};
      const std::size_t shift = (to + done) % 8;
      std::byte& written = to_[(to + done) / 8];
      written = shift == 0 ? bit : written | bit << shift;
    }
  }

  const std::byte* from_;
  std::byte* to_;
  std::size_t bits_;
};

}  // namespace tenon::detail
