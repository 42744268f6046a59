#pragma once

// The five most common formats, a row of values at a time. This is compiled whatever the flags, and chosen at
// run time.

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/blocks/fields.hpp>
#include <tenon/tensor/blocks/format.hpp>
#include <tenon/tensor/blocks/rows.hpp>

#include <cstddef>
#include <cstdint>

namespace tenon::detail::blocks::fast {

#ifdef TENON_VECTORS

TENON_FAST_VECTORS inline void q4_0(bytes block, float* to) {
  const float scale = scale_at(block);
  TENON_UNROLL(2)
  for (int i = 0; i < 32; i += row_size) scale_row(nibbles_at(block + 2, i) - 8, scale, scale, 0, to + i);
}

TENON_FAST_VECTORS inline void q8_0(bytes block, float* to) {
  const float scale = scale_at(block);
  TENON_UNROLL(2)
  for (int i = 0; i < 32; i += row_size) scale_row(row_at(block + 2 + i), scale, scale, 0, to + i);
}

/// Q5_K is Q4_K with 32 bytes of fifth bits before the nibbles.
template <bool FifthBits>
TENON_FAST_VECTORS void q4_k_or_q5_k(bytes block, float* to) {
  const group_factors own = factors_of(block);
  const bytes nibbles = block + (FifthBits ? 48 : 16);
  TENON_UNROLL(8)
  for (int j = 0; j < 8; ++j) {
    TENON_UNROLL(2)
    for (int i = 0; i < 32; i += row_size) {
      row values = bits_of(row_at(nibbles + j / 2 * 32 + i), j % 2 * 4, 15);
      if constexpr (FifthBits) values = joined(values, bits_of(row_at(block + 16 + i), j, 1));
      scale_row(values, own.scales[j], own.scales[j], own.minimums[j], to + j * 32 + i);
    }
  }
}

TENON_FAST_VECTORS inline void q6_k(bytes block, float* to) {
  const float scale = scale_at(block + 208);
  const auto* scales = reinterpret_cast<const std::int8_t*>(block + 192);  // One for each 16 values.
  for (int j = 0; j < 8; ++j) {
    TENON_UNROLL(2)
    for (int i = 0; i < 32; i += row_size) {
      const row low = bits_of(row_at(block + j / 4 * 64 + j % 2 * 32 + i), j / 2 % 2 * 4, 15);
      const row high = bits_of(row_at(block + 128 + j / 4 * 32 + i), j % 4 * 2, 3);
      const std::int8_t first_scale = scales[2 * j + i / 16];
      const std::int8_t last_scale = scales[2 * j + (i + row_size - 1) / 16];
      scale_row(joined(low, high) - 32, scale * static_cast<float>(first_scale),
                scale * static_cast<float>(last_scale), 0, to + j * 32 + i);
    }
  }
}

template <block_format Format, void (*Decode)(bytes, float*)>
TENON_FAST_VECTORS TENON_FLATTEN void decode_each(bytes from, std::size_t count, float* to) {
  for (std::size_t i = 0; i < count; ++i)
    Decode(from + i * block_bytes(Format), to + i * block_values(Format));
}

/// Null if the processor lacks the instructions, or `format` is none of the five.
inline run_decoder decoder_for(block_format format) {
  if (!has_fast_vectors()) return nullptr;
  switch (format) {
    case block_format::q4_0:
      return &decode_each<block_format::q4_0, q4_0>;
    case block_format::q8_0:
      return &decode_each<block_format::q8_0, q8_0>;
    case block_format::q4_k:
      return &decode_each<block_format::q4_k, q4_k_or_q5_k<false>>;
    case block_format::q5_k:
      return &decode_each<block_format::q5_k, q4_k_or_q5_k<true>>;
    case block_format::q6_k:
      return &decode_each<block_format::q6_k, q6_k>;
    default:
      return nullptr;
  }
}

#else

inline run_decoder decoder_for(block_format /*format*/) { return nullptr; }

#endif

}  // namespace tenon::detail::blocks::fast
