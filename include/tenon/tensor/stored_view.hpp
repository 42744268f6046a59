#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/blocks/format.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/handles.hpp>

#include <cstddef>
#include <span>

namespace tenon {

/// A tensor as it lies in memory that someone else owns: of any dtype or quantized, at any address, with any
/// strides. `tenon::copy` reads it.
struct stored_view {
  tenon::dtype dtype = tenon::dtype::float32;  ///< float32 for blocks.
  block_format blocks = block_format::none;
  extents shape{0};
  extents strides{};                   ///< In elements. Left empty, they are row-major.
  std::span<const std::byte> bytes{};  ///< From the first element to the last.

  /// Whether `bytes` holds just the elements, in row-major order.
  [[nodiscard]] TENON_DECL bool contiguous() const;

  /// The `count` indices from `first` along `axis`. It may not split a block or start within a byte.
  [[nodiscard]] TENON_DECL stored_view slice(std::size_t axis, std::size_t first, std::size_t count) const;
};

namespace detail {

/// Refuses a view whose members contradict each other.
TENON_DECL tensor_source source_of(const stored_view& view);

/// `source` must be in the native byte order.
TENON_DECL stored_view view_of(const tensor_source& source);

}  // namespace detail
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/stored_view.ipp>
#endif
