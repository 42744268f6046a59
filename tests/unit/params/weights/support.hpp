#pragma once

#include <tenon/weights.hpp>

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/testing.hpp"

namespace testing {

using names = std::vector<std::string>;
using floats = std::vector<float>;

#ifdef _WIN32
inline constexpr bool can_cut_a_mapped_file = false;
#else
inline constexpr bool can_cut_a_mapped_file = true;
#endif

inline names names_in(const tenon::weight_file& file) {
  names result;
  for (const tenon::weight_entry& entry : file.entries()) result.push_back(entry.name);
  return result;
}

template <class T = tenon::any_tensor>
T tensor_in(const tenon::weight_file& file, std::string_view name) {
  T tensor{};
  file.read(name, tensor);
  return tensor;
}

/// Opens a file and reads every tensor, so that errors which only reading finds are thrown too.
inline std::vector<tenon::any_tensor> read_all(const tenon::weight_file& file) {
  std::vector<tenon::any_tensor> tensors;
  for (const tenon::weight_entry& entry : file.entries()) tensors.push_back(tensor_in(file, entry.name));
  return tensors;
}

/// Elements that count up from 0 in memory order.
inline tenon::tensor<float> counting(const tenon::extents& shape,
                                     tenon::memory_order order = tenon::memory_order::row_major) {
  tenon::tensor<float> result(shape, order);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = static_cast<float>(i);
  return result;
}

/// `file` with its entry `name` listed as unreadable.
inline tenon::weight_file with_unreadable(const tenon::weight_file& file, std::string_view name,
                                          const std::string& reason) {
  tenon::detail::weight_index index = tenon::detail::index_of(file);
  for (tenon::weight_entry& entry : index.entries) {
    if (entry.name == name) entry.unreadable = reason;
  }
  return tenon::detail::file_of(std::move(index));
}

/// One Q8_0 block for each of `values`: a scale of 1, then that value 32 times.
inline std::string q8_blocks(std::initializer_list<char> values) {
  std::string bytes;
  for (const char value : values) bytes.append({'\0', '\x3c'}).append(32, value);
  return bytes;
}

inline tenon::stored_view q8_view(const std::string& blocks, const tenon::extents& shape) {
  return {.blocks = tenon::block_format::q8_0, .shape = shape, .bytes = std::as_bytes(std::span(blocks))};
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace testing
