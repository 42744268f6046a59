#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/blocks/format.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>

#include <bit>
#include <cstddef>
#include <memory>
#include <span>

namespace tenon {
namespace detail {

struct quantized_weight;

/// Refers to the codes and scales that a view's values are decoded from.
struct quantized_parts {
  std::shared_ptr<const quantized_weight> weight{};
  std::size_t first = 0;  ///< The place of the view's first element. Its strides count the same places.

  explicit operator bool() const { return weight != nullptr; }
};

}  // namespace detail

/// A tensor as it lies in memory: of any dtype or quantized, at any address, with any strides. `tenon::copy`
/// reads it.
struct stored_view {
  tenon::dtype dtype = tenon::dtype::float32;  ///< float32 for blocks and parts.
  block_format blocks = block_format::none;
  extents shape{0};
  extents strides{};                   ///< In elements. Left empty, they are row-major.
  std::span<const std::byte> bytes{};  ///< From the first element to the last.
  std::endian byte_order = std::endian::native;
  /// Keeps `bytes` alive. tenon sets it in each view that it gives out.
  std::shared_ptr<const void> owner{};
  /// True for a quantized weight whose codes and scales lie apart. It has no `bytes`, so only `copy` reads
  /// it.
  detail::quantized_parts parts{};

  /// Whether `bytes` holds just the elements, in row-major order.
  [[nodiscard]] TENON_DECL bool contiguous() const;

  /// The `count` indices from `first` along `axis`. It may not split a block or start within a byte.
  [[nodiscard]] TENON_DECL stored_view slice(std::size_t axis, std::size_t first, std::size_t count) const;
};

// Within tenon, all elements that are read are a `stored_view`. These functions give views that list their
// strides and span exactly their elements, and the engines rely on both.
namespace detail {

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

/// The bytes from the first element to the last. It does not look at `layout.bytes`.
TENON_DECL std::size_t bytes_spanned(const stored_view& layout);

/// `layout`, with its first element at `data`.
TENON_DECL stored_view placed_at(const void* data, stored_view layout);

/// A view of dense elements.
inline stored_view view_at(const void* data, dtype type, const extents& shape,
                           memory_order order = memory_order::row_major) {
  return placed_at(data, {.dtype = type, .shape = shape, .strides = strides_of(shape, order)});
}

/// Checks a view that a program has made. Its members may not contradict each other.
TENON_DECL stored_view source_of(const stored_view& view);

/// Whether the elements follow each other in `order`, without gaps.
inline bool is_dense(const stored_view& view, memory_order order) {
  return is_dense(view.shape, view.strides, order);
}

/// Row-major, unless the view is dense in column-major order alone.
inline memory_order order_of(const stored_view& view) {
  return dense_order(view.shape, view.strides).value_or(memory_order::row_major);
}

/// The transpose. Blocks then run along the first axis, which only a copy can read.
TENON_DECL stored_view axes_reversed(stored_view view);

/// `stored_view::slice`, for a view that needs no check.
TENON_DECL stored_view slice_of(const stored_view& view, std::size_t axis, std::size_t first,
                                std::size_t count);

}  // namespace detail
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/stored_view.ipp>
#endif
