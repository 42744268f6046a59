#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/extents.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <vector>

namespace tenon {

TENON_DECL extents::operator std::vector<std::size_t>() const { return {begin(), end()}; }

namespace detail {

TENON_DECL std::size_t checked_product(std::span<const std::size_t> shape, std::size_t unit) {
  auto product = static_cast<std::ptrdiff_t>(unit);
  bool empty = false;
  for (const std::size_t extent : shape) {
    if (extent == 0) {
      empty = true;
    } else if (multiply_overflows(product, extent, product)) {
      throw error(errc::limit, {"the shape ", shape, " is too large: its size overflows"});
    }
  }
  return empty ? 0 : static_cast<std::size_t>(product);
}

TENON_DECL std::size_t padded_byte_count(std::span<const std::size_t> shape, dtype type) {
  const std::size_t bits = bits_of(type);
  return is_packed(type) ? (checked_product(shape, bits) + 7) / 8 : checked_product(shape, bits / 8);
}

TENON_DECL std::size_t byte_count(std::span<const std::size_t> shape, dtype type) {
  if (is_packed(type) && widened(type) == dtype::float32 && checked_product(shape, bits_of(type)) % 8 != 0) {
    throw error(errc::shape_mismatch,
                {"a ", name_of(type), " tensor of shape ", shape, " does not fill whole bytes"});
  }
  return padded_byte_count(shape, type);
}

TENON_DECL error not_contiguous(const extents& shape, const std::string& strides) {
  return {errc::unsupported, text_from({"a tensor of shape ", shape, " with strides ", strides,
                                        " is not contiguous in row-major or column-major order; ",
                                        "copy a block, region or slice into a tensor of its own"})};
}

TENON_DECL std::size_t elements_spanned(const extents& shape, const extents& strides) {
  if (element_count(shape) == 0) return 0;
  std::ptrdiff_t span = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::ptrdiff_t reach = 0;
    if (multiply_overflows(shape[axis] - 1, strides[axis], reach) || add_overflows(span, reach, span)) {
      throw error(errc::limit, {"the strides ", strides, " are too large: their span overflows"});
    }
  }
  return static_cast<std::size_t>(span);
}

TENON_DECL bool strides_nest(const extents& shape, const extents& strides) {
  if (elements_spanned(shape, strides) == 0) return true;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::size_t inner_reach = 0;
    for (std::size_t other = 0; other < shape.size(); ++other) {
      if (other != axis && strides[other] <= strides[axis])
        inner_reach += (shape[other] - 1) * strides[other];
    }
    if (shape[axis] > 1 && strides[axis] <= inner_reach) return false;
  }
  return true;
}

TENON_DECL extents reversed(const extents& list) {
  extents result;
  for (std::size_t axis = list.size(); axis-- > 0;) result.push_back(list[axis]);
  return result;
}

TENON_DECL bool is_dense(const extents& shape, const extents& strides, memory_order order) {
  bool same = strides.size() == shape.size();
  std::size_t dense = 1;
  for (std::size_t depth = shape.size(); depth-- > 0;) {
    const std::size_t axis = axis_at(depth, shape.size(), order);
    if (shape[axis] == 0) return true;
    same = same && (shape[axis] == 1 || strides[axis] == dense);
    dense *= shape[axis];
  }
  return same;
}

TENON_DECL extents strides_of(const extents& shape, memory_order order) {
  std::array<std::size_t, max_rank> strides{};
  std::size_t stride = 1;
  for (std::size_t depth = shape.size(); depth-- > 0;) {
    const std::size_t axis = axis_at(depth, shape.size(), order);
    strides[axis] = stride;
    stride *= shape[axis];
  }
  extents result;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) result.push_back(strides[axis]);
  return result;
}

}  // namespace detail
}  // namespace tenon
