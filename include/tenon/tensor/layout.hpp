#pragma once

// Reinterprets the layout of a source or a target without moving any elements.

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/blocks/format.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/handles.hpp>

#include <cstddef>
#include <optional>

namespace tenon::detail {

template <class T>
concept source_or_target = any_of_types<T, tensor_source, tensor_target>;

/// The fewest elements that take whole bytes: a block, a few packed elements, or one of any other.
struct storage_unit {
  std::size_t values;
  std::size_t bytes;
};

constexpr storage_unit unit_of(dtype type, block_format blocks = block_format::none) {
  if (blocks != block_format::none) return {block_values(blocks), block_bytes(blocks)};
  std::size_t values = 1;
  while (values * bits_of(type) % 8 != 0) values *= 2;
  return {values, values * bits_of(type) / 8};
}

/// The strides that it has, or those of its order.
template <source_or_target Elements>
extents strides_in(const Elements& elements) {
  return elements.strides ? *elements.strides : strides_of(elements.shape, elements.order);
}

/// If the strides are simply those of a memory order, this sets that order instead, so that the readers' fast
/// paths apply.
template <source_or_target Elements>
Elements with_strides(Elements elements, const extents& strides) {
  const std::optional<memory_order> order = dense_order(elements.shape, strides);
  elements.strides = order ? std::nullopt : std::optional(strides);
  elements.order = order.value_or(elements.order);
  return elements;
}

TENON_DECL extents reversed(const extents& list);

/// The transpose. Blocks then run along the first axis, which only a copy can read.
template <source_or_target Elements>
Elements axes_reversed(Elements elements) {
  elements.shape = reversed(elements.shape);
  if (elements.strides) elements.strides = reversed(*elements.strides);
  elements.order =
      elements.order == memory_order::row_major ? memory_order::column_major : memory_order::row_major;
  return elements;
}

/// The bytes from the first element to the last.
TENON_DECL std::size_t bytes_spanned(const tensor_source& source);

/// The `count` indices from `first` along `axis`. Refuses a cut that starts within a byte or splits a block.
TENON_DECL tensor_source slice_of(const tensor_source& source, std::size_t axis, std::size_t first,
                                  std::size_t count);
TENON_DECL tensor_target slice_of(const tensor_target& target, std::size_t axis, std::size_t first,
                                  std::size_t count);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/layout.ipp>
#endif
