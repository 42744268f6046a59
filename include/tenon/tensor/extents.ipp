#pragma once

#include <tenon/tensor/extents.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>

namespace tenon {

namespace detail {

TENON_DECL std::size_t checked_product(std::span<const std::size_t> shape, std::size_t unit) {
  auto product = static_cast<std::ptrdiff_t>(unit);
  bool empty = false;
  for (const std::size_t extent : shape) {
    if (extent == 0) {
      empty = true;
    } else if (__builtin_mul_overflow(product, extent, &product)) {
      throw error(errc::limit, "the shape " + shape_text(shape) + " is too large: its size overflows");
    }
  }
  return empty ? 0 : static_cast<std::size_t>(product);
}

TENON_DECL std::size_t byte_count(std::span<const std::size_t> shape, dtype type) {
  const std::size_t bits = bits_of(type);
  if (bits % 8 == 0) return checked_product(shape, bits / 8);
  const std::size_t total = checked_product(shape, bits);
  if (total % 8 != 0) {
    throw error(errc::shape_mismatch, "a " + std::string(name_of(type)) + " tensor of shape " +
                                          shape_text(shape) + " does not fill whole bytes");
  }
  return total / 8;
}

TENON_DECL extents strides_of(const extents& shape, memory_order order) {
  std::array<std::size_t, max_rank> strides{};
  std::size_t stride = 1;
  for (std::size_t depth = shape.size(); depth-- > 0;) {
    const std::size_t axis = axis_at(depth, shape.size(), order);
    strides[axis] = stride;
    stride *= shape[axis];
  }
  return std::span(strides).first(shape.size());
}

}  // namespace detail
}  // namespace tenon
