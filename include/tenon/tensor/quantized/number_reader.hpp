#pragma once

#include <tenon/tensor/copy/convert.hpp>
#include <tenon/tensor/copy/widen.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/quantized/description.hpp>
#include <tenon/tensor/quantized/fast.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace tenon::detail {

/// Reads runs of one part's numbers as floats.
class number_reader {
 public:
  /// If `levels` is present, the part's numbers are indices into it. `fast` allows the vector loops.
  number_reader(const quantized_part& part, bool fast, const quantized_part& levels = {})
      : part_(part),
        convert_(is_narrow() ? dtype::float32 : part.type, dtype::float32, part.byte_order),
        fast_(fast) {
    if (!part.present() || !is_narrow()) return;
    const unsigned count = 1U << part.bits;
    if (levels.present()) {
      converter(levels.type, dtype::float32, levels.byte_order)(levels.bytes.data(), values_.data(), count);
    } else {
      for (unsigned code = 0; code < count; ++code) values_[code] = value_of(code);
    }
    unpacking_.values = values_.data();
    unpacking_.is_looked_up = levels.present();
    for (std::size_t i = 0; i < 8; ++i) {
      const std::size_t bit = part.place_of(i) * part.bits;
      unpacking_.picks[4 * i] = static_cast<std::uint8_t>(bit / 8);
      unpacking_.picks[4 * i + 1] = static_cast<std::uint8_t>(bit / 8 + 1);
      unpacking_.shifts[i] = static_cast<std::uint32_t>(bit % 8);
    }
  }
  number_reader(const number_reader&) = delete;
  number_reader& operator=(const number_reader&) = delete;

  /// Reads `count` numbers of a row, from the one with the index `first`.
  void operator()(part_row row, std::size_t first, std::size_t count, float* to) const {
    const std::uint64_t step = part_.axes.back().step;
    if (is_narrow()) {
      std::size_t done = 0;
      for (; done < count && (!fast_ || (first + done) % 8 != 0); ++done)
        to[done] = values_[code_at(row, first + done)];
      if (count - done >= 8)
        done += fast_decoding::unpack(part_, unpacking_, row, first + done, count - done, to + done);
      for (; done < count; ++done) to[done] = values_[code_at(row, first + done)];
    } else if (step == part_.bits) {
      convert_(part_.byte_at(row.bit + first * step), to, count);
    } else {
      for (std::size_t i = 0; i < count; ++i)
        convert_(part_.byte_at(row.bit + (first + i) * step), to + i, 1);
    }
  }

 private:
  [[nodiscard]] bool is_narrow() const { return part_.bits <= 8; }

  [[nodiscard]] float value_of(unsigned code) const {
    if (!is_numeric(part_.type)) return std::bit_cast<float>(small_float_values(part_.type)[code]);
    const unsigned count = 1U << part_.bits;
    const unsigned sign = part_.type == dtype::int8 ? count / 2 : 0;
    return static_cast<float>((code + part_.increment + sign) & (count - 1)) - static_cast<float>(sign);
  }

  [[nodiscard]] unsigned field_at(std::uint64_t bit, unsigned count) const {
    return bits_at(part_.byte_at(bit), static_cast<unsigned>(bit % 8), count);
  }

  [[nodiscard]] unsigned code_at(part_row row, std::size_t number) const {
    const std::uint64_t bit = row.bit + part_.place_of(number) * part_.axes.back().step;
    if (row.split == 0) return field_at(bit, part_.bits);
    const std::uint64_t word_below = bit / 32 * 32 + part_.axes[0].step;
    return field_at(bit, row.split) | field_at(word_below, part_.bits - row.split) << row.split;
  }

  const quantized_part& part_;
  converter convert_;
  std::array<float, 256> values_{};  // What each narrow code stands for.
  unpacking unpacking_;
  bool fast_;
};

}  // namespace tenon::detail
