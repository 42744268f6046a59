#pragma once

// The TensorFlow ops that move elements.

#include <tenon/ops.hpp>
#include <tenon/pad.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "graph_values.hpp"
#include "image_kernels.hpp"
#include "index_kernels.hpp"
#include "kernels.hpp"

namespace app::graph {

using tenon::input;

struct zero_pad {
  static constexpr std::string_view class_name = "Pad";
  input<0> x;
  input<1, integers> paddings;

  tensor operator()(const values& v) const {
    return pad_by_pairs(v[x], v[paddings], tenon::pad_mode::constant);
  }
};

struct mirror_pad {
  static constexpr std::string_view class_name = "MirrorPad";
  input<0> x;
  input<1, integers> paddings;
  std::string mode;

  tensor operator()(const values& v) const {
    require(mode == "REFLECT" || mode == "SYMMETRIC", "the mode is REFLECT or SYMMETRIC");
    return pad_by_pairs(v[x], v[paddings],
                        mode == "REFLECT" ? tenon::pad_mode::reflection : tenon::pad_mode::symmetric);
  }
};

struct shape_query {
  static constexpr std::string_view class_name = "Shape";
  input<0> x;

  tensor operator()(const values& v) const { return shape_of(v[x]); }
};

struct reshaping {
  static constexpr std::string_view class_name = "Reshape";
  input<0> x;
  input<1, integers> shape;

  tensor operator()(const values& v) const { return reshape(v[x], v[shape]); }
};

struct new_axis {
  static constexpr std::string_view class_name = "ExpandDims";
  input<0> x;
  input<1, std::int64_t> axis;

  tensor operator()(const values& v) const { return expand_dims(v[x], v[axis]); }
};

struct concatenation {
  static constexpr std::string_view class_name = "ConcatV2";
  tenon::inputs<0, -1> parts;
  input<-1, std::int64_t> axis;

  tensor operator()(const values& v) const { return concat(v[parts], v[axis]); }
};

struct stacking {
  static constexpr std::string_view class_name = "Pack";
  tenon::inputs<0> parts;
  std::int64_t axis = 0;

  tensor operator()(const values& v) const {
    tensors expanded = v[parts];
    for (tensor& part : expanded) part = expand_dims(part, axis);
    return concat(expanded, axis);
  }
};

struct lookup {
  static constexpr std::string_view class_name = "GatherV2";
  input<0> x;
  input<1> indices;
  input<2, std::int64_t> axis;

  tensor operator()(const values& v) const {
    return gather(v[x], axis_of(v[x], v[axis]), integers_in(v[indices]), v[indices].shape);
  }
};

/// It has no `ellipsis_mask` or `new_axis_mask`, so tenon refuses a node where either is not 0.
struct strided_slice {
  static constexpr std::string_view class_name = "StridedSlice";
  input<0> x;
  input<1, integers> begin;
  input<2, integers> end;
  input<3, integers> strides;
  std::int64_t begin_mask = 0;
  std::int64_t end_mask = 0;
  std::int64_t shrink_axis_mask = 0;

  tensor operator()(const values& v) const {
    tensor y = v[x];
    const integers first = v[begin];
    const integers last = v[end];
    const integers steps = v[strides];
    require(first.size() == last.size() && first.size() == steps.size() && first.size() <= y.shape.size() &&
                first.size() < 64,
            "begin, end and strides do not fit the tensor");
    for (std::size_t axis = first.size(); axis-- > 0;) {
      const auto marked = [&](std::int64_t mask) { return (mask >> axis & 1) != 0; };
      const auto size = static_cast<std::int64_t>(y.shape[axis]);
      if (marked(shrink_axis_mask)) {
        y = gather(y, axis, {first[axis] < 0 ? first[axis] + size : first[axis]}, {});
        continue;
      }
      const integers picked =
          slice_indices(size, marked(begin_mask) ? std::nullopt : std::optional(first[axis]),
                        marked(end_mask) ? std::nullopt : std::optional(last[axis]), steps[axis]);
      y = gather(y, axis, picked, {picked.size()});
    }
    return y;
  }
};

using shape_ops = tenon::registry<zero_pad, mirror_pad, shape_query, reshaping, new_axis, concatenation,
                                  stacking, lookup, strided_slice>;

}  // namespace app::graph
