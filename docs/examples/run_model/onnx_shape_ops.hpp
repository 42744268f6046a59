#pragma once

// The ONNX ops that make a tensor or change its shape.

#include <tenon/onnx.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "index_kernels.hpp"
#include "kernels.hpp"
#include "onnx_values.hpp"

namespace app::onnx {

struct shape_query {
  static constexpr std::string_view class_name = "Shape";
  input<0> source;
  std::int64_t start = 0;
  std::optional<std::int64_t> end;

  value operator()(const values& v) const {
    const integers axes = slice_indices(std::ssize(v[source].shape), start, end, 1);
    return {gather(shape_of(v[source]), 0, axes, {axes.size()}), true};
  }
};

struct filling {
  static constexpr std::string_view class_name = "ConstantOfShape";
  input<0, integers> shape;
  std::optional<tenon::stored_view> value;

  onnx::value operator()(const values& v) const {
    const onnx::value one = value ? value_of(*value) : onnx::value{tensor({1})};
    return {tensor(tenon::extents(v[shape]), only_number(one.elements)), one.is_integer};
  }
};

struct reshape_1 {
  static constexpr std::string_view class_name = "Reshape";
  static constexpr tenon::onnx::opsets opsets{1, 4};
  input<0> x;
  integers shape;

  /// An extent of 0 keeps that of the input.
  tensor operator()(const values& v) const {
    integers extents = shape;
    for (std::size_t axis = 0; axis < std::min(extents.size(), v[x].shape.size()); ++axis) {
      if (extents[axis] == 0) extents[axis] = static_cast<std::int64_t>(v[x].shape[axis]);
    }
    return reshape(v[x], extents);
  }
};

struct reshape_5 {
  static constexpr std::string_view class_name = "Reshape";
  static constexpr tenon::onnx::opsets opsets{5};
  input<0> x;
  input<1, integers> shape;
  bool allowzero = false;

  tensor operator()(const values& v) const {
    return allowzero ? reshape(v[x], v[shape]) : reshape_1{x, v[shape]}(v);
  }
};

struct flattening {
  static constexpr std::string_view class_name = "Flatten";
  input<0> x;
  std::int64_t axis = 1;

  tensor operator()(const values& v) const {
    return as_matrix(v[x], axis == std::ssize(v[x].shape) ? v[x].shape.size() : axis_of(v[x], axis));
  }
};

struct unsqueeze_1 {
  static constexpr std::string_view class_name = "Unsqueeze";
  static constexpr tenon::onnx::opsets opsets{1, 12};
  input<0> x;
  integers axes;  ///< Of the result.

  tensor operator()(const values& v) const {
    integers places = axes;
    for (std::int64_t& axis : places) {
      if (axis < 0) axis += std::ssize(v[x].shape) + std::ssize(axes);
      require(axis >= 0, "the axis is out of range");
    }
    std::ranges::sort(places);
    tensor y = v[x];
    for (const std::int64_t axis : places) y = expand_dims(y, axis);
    return y;
  }
};

struct unsqueeze_13 {
  static constexpr std::string_view class_name = "Unsqueeze";
  static constexpr tenon::onnx::opsets opsets{13};
  input<0> x;
  input<1, integers> axes;

  tensor operator()(const values& v) const { return unsqueeze_1{x, v[axes]}(v); }
};

struct transposition {
  static constexpr std::string_view class_name = "Transpose";
  input<0> x;
  std::optional<dimensions> perm;

  tensor operator()(const values& v) const {
    dimensions reversed;
    for (std::size_t axis = v[x].shape.size(); axis-- > 0;) reversed.push_back(axis);
    return permuted(v[x], perm.value_or(reversed));
  }
};

struct concatenation {
  static constexpr std::string_view class_name = "Concat";
  input<0> x;
  tenon::inputs<1> others;
  std::int64_t axis = 1;

  tensor operator()(const values& v) const {
    tensors parts{v[x]};
    for (const tenon::edge from : others.from) parts.push_back(v.at(from).elements);
    return concat(parts, axis);
  }
};

using shape_ops = tenon::registry<shape_query, filling, reshape_1, reshape_5, flattening, unsqueeze_1,
                                  unsqueeze_13, transposition, concatenation>;

}  // namespace app::onnx
