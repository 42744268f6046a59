#pragma once

// What the reader and the writer must agree on.
//
//   file   = "GGUF" version:u32 tensor_count:u64 key_count:u64 {pair} {tensor} padding data
//   pair   = key:string type:u32 value
//   tensor = name:string rank:u32 {extent:u64} type:u32 offset:u64
//
// Extents are listed fastest first, and offsets count from the start of the data.

#include <tenon/base/error.hpp>
#include <tenon/base/name_table.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/formats/gguf/cursor.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/tensor.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

inline constexpr std::string_view gguf_split_count_key = "split.count";

struct gguf_tensor_type {
  std::uint32_t id;
  block_format blocks;
  dtype type = dtype::float32;
};

inline constexpr std::array<gguf_tensor_type, 33> gguf_tensor_types{{
    {0, block_format::none, dtype::float32},
    {1, block_format::none, dtype::float16},
    {2, block_format::q4_0},
    {3, block_format::q4_1},
    {6, block_format::q5_0},
    {7, block_format::q5_1},
    {8, block_format::q8_0},
    {10, block_format::q2_k},
    {11, block_format::q3_k},
    {12, block_format::q4_k},
    {13, block_format::q5_k},
    {14, block_format::q6_k},
    {16, block_format::iq2_xxs},
    {17, block_format::iq2_xs},
    {18, block_format::iq3_xxs},
    {19, block_format::iq1_s},
    {20, block_format::iq4_nl},
    {21, block_format::iq3_s},
    {22, block_format::iq2_s},
    {23, block_format::iq4_xs},
    {24, block_format::none, dtype::int8},
    {25, block_format::none, dtype::int16},
    {26, block_format::none, dtype::int32},
    {27, block_format::none, dtype::int64},
    {28, block_format::none, dtype::float64},
    {29, block_format::iq1_m},
    {30, block_format::none, dtype::bfloat16},
    {34, block_format::tq1_0},
    {35, block_format::tq2_0},
    {39, block_format::mxfp4},
    {40, block_format::nvfp4},
    {41, block_format::q1_0},
    {42, block_format::q2_0},
}};

/// The bytes of a tensor's data. Each row must be whole blocks.
inline std::size_t gguf_data_bytes(const extents& shape, const gguf_tensor_type& stored) {
  const std::size_t row = shape.empty() ? 1 : shape[shape.size() - 1];
  if (row % block_values(stored.blocks) != 0) {
    throw error(errc::shape_mismatch,
                {"the rows of the shape ", shape, " are not whole ", name_of(stored.blocks), " blocks of ",
                 block_values(stored.blocks), " values"});
  }
  return bytes_spanned({stored.type, stored.blocks, shape});
}

constexpr std::size_t gguf_padding(std::size_t size, std::size_t alignment) {
  return (alignment - size % alignment) % alignment;
}

/// A key and its value, as they lie in a header.
struct gguf_pair {
  std::string_view key;
  gguf::value_type type;
  std::string_view bytes;
};

struct gguf_pairs {
  std::vector<gguf_pair> list{};
  std::endian byte_order = std::endian::little;

  [[nodiscard]] const gguf_pair* find(std::string_view key) const {
    for (const gguf_pair& pair : list) {
      if (pair.key == key) return &pair;
    }
    return nullptr;
  }

  void require_distinct_keys() const {
    name_table keys;
    for (const gguf_pair& pair : list) {
      if (keys.is_repeat(pair.key, [&](std::size_t i) { return list[i].key; }))
        throw error_at({.path = pair.key}, errc::duplicate, {"this key is given twice"});
    }
  }

  /// The bits of an integer of any width, or `otherwise` if there is no such key.
  [[nodiscard]] std::uint64_t integer(std::string_view key, std::uint64_t otherwise) const {
    using enum gguf::value_type;
    const gguf_pair* pair = find(key);
    if (pair == nullptr) return otherwise;
    if (pair->type > int32 && pair->type != uint64 && pair->type != int64)
      throw wrong_type(*pair, "an integer");
    return gguf_cursor(pair->bytes, byte_order).number(pair->bytes.size());
  }

  /// The specification asks for a multiple of 8, and ggml for a power of two. Either will do.
  [[nodiscard]] std::size_t alignment() const {
    const gguf_pair* pair = find("general.alignment");
    if (pair == nullptr) return 32;
    if (pair->type != gguf::value_type::uint32) throw wrong_type(*pair, "a uint32");
    const auto bytes = static_cast<std::size_t>(gguf_cursor(pair->bytes, byte_order).number(4));
    if (bytes != 0 && (bytes % 8 == 0 || std::has_single_bit(bytes))) return bytes;
    throw error(errc::out_of_range, {"expected a positive multiple of 8, found ", bytes},
                {.path = std::string(pair->key)});
  }

 private:
  TENON_COLD static error wrong_type(const gguf_pair& pair, const std::string& expected) {
    return {errc::type_mismatch,
            text_from({"expected ", expected, ", found the type ", name_of(pair.type)}),
            {.path = std::string(pair.key)}};
  }
};

}  // namespace tenon::detail
