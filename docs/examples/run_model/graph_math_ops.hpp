#pragma once

// The TensorFlow ops that compute. Each struct says which input and attribute feeds which member.

#include <tenon/ops.hpp>

#include <array>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "graph_values.hpp"
#include "image_kernels.hpp"
#include "index_kernels.hpp"
#include "kernels.hpp"

namespace app::graph {

using tenon::input;

enum class border { valid, same };

}  // namespace app::graph

template <>
struct tenon::describe<app::graph::border> {
  static constexpr std::array values{value<app::graph::border::valid>, value<app::graph::border::same>};
};

namespace app::graph {

/// A number for each of batch, height, width and channels.
using per_axis = std::array<std::size_t, 4>;

inline pair spatial(const per_axis& numbers) {
  require(numbers[0] == 1 && numbers[3] == 1, "a window moves over height and width only");
  return {numbers[1], numbers[2]};
}

inline sliding sliding_of(border padding, const per_axis& strides, const per_axis& dilations = {1, 1, 1, 1}) {
  return {spatial(strides), spatial(dilations), padding == border::same};
}

inline tensor prelu(const tensor& x, const tensor& slopes) { return zip(x, slopes, leaky_relu); }

/// Runs the steps that the `fused_ops` of an op name. Each takes what it needs from its `args`, in order.
tensor run_fused(const auto& op, const values& v, tensor x) {
  const tensors args = v[op.args];
  std::size_t used = 0;
  for (const std::string& step : op.fused_ops) {
    if (step == "BiasAdd" || step == "Prelu") {
      require(used < args.size(), "a fused step has no argument");
      x = (step == "Prelu" ? prelu : add)(x, args[used++]);
    } else if (step == "Relu" || step == "Relu6") {
      x = map(x, step == "Relu" ? relu : relu6);
    } else if (step == "LeakyRelu") {
      x = map(x, [&](float value) { return leaky_relu(value, op.leakyrelu_alpha); });
    } else {
      throw std::runtime_error("unknown fused step " + step);
    }
  }
  return x;
}

/// With no `fused_ops`, the plain op.
struct conv {
  static constexpr std::string_view class_name = "_FusedConv2D";
  static constexpr std::array class_aliases{"Conv2D"};
  input<0> x;
  input<1> filter;
  tenon::inputs<2> args;
  per_axis strides{};
  per_axis dilations{1, 1, 1, 1};
  border padding = border::valid;
  std::vector<std::string> fused_ops;
  float leakyrelu_alpha = 0.2F;

  tensor operator()(const values& v) const {
    return run_fused(*this, v, conv2d(v[x], v[filter], sliding_of(padding, strides, dilations)));
  }
};

struct depthwise_conv {
  static constexpr std::string_view class_name = "DepthwiseConv2dNative";
  input<0> x;
  input<1> filter;
  per_axis strides{};
  per_axis dilations{1, 1, 1, 1};
  border padding = border::valid;

  tensor operator()(const values& v) const {
    return depthwise_conv2d(v[x], v[filter], sliding_of(padding, strides, dilations));
  }
};

struct max_pooling {
  static constexpr std::string_view class_name = "MaxPool";
  input<0> x;
  per_axis ksize{};
  per_axis strides{};
  border padding = border::valid;

  tensor operator()(const values& v) const {
    return max_pool(v[x], spatial(ksize), sliding_of(padding, strides));
  }
};

struct matrix_product {
  static constexpr std::string_view class_name = "_FusedMatMul";
  static constexpr std::array class_aliases{"MatMul"};
  input<0> a;
  input<1> b;
  tenon::inputs<2> args;
  bool transpose_a = false;
  bool transpose_b = false;
  std::vector<std::string> fused_ops;
  float leakyrelu_alpha = 0.2F;

  tensor operator()(const values& v) const {
    return run_fused(*this, v,
                     matmul(transpose_a ? transposed(v[a]) : v[a], transpose_b ? transposed(v[b]) : v[b]));
  }
};

struct sum {
  static constexpr std::string_view class_name = "AddV2";
  static constexpr std::array class_aliases{"Add", "BiasAdd"};
  input<0> a;
  input<1> b;

  tensor operator()(const values& v) const { return add(v[a], v[b]); }
};

struct elementwise_product {
  static constexpr std::string_view class_name = "Mul";
  input<0> a;
  input<1> b;

  tensor operator()(const values& v) const { return multiply(v[a], v[b]); }
};

struct rectifier {
  static constexpr std::string_view class_name = "Relu";
  input<0> x;

  tensor operator()(const values& v) const { return map(v[x], relu); }
};

struct logistic {
  static constexpr std::string_view class_name = "Sigmoid";
  input<0> x;

  tensor operator()(const values& v) const { return map(v[x], sigmoid); }
};

struct normalized_exponential {
  static constexpr std::string_view class_name = "Softmax";
  input<0> x;

  tensor operator()(const values& v) const { return softmax(v[x]); }
};

struct cast {
  static constexpr std::string_view class_name = "Cast";
  input<0> x;
  tenon::dtype to = tenon::dtype::float32;

  tensor operator()(const values& v) const {
    if (to == tenon::dtype::float32) return v[x];
    require(to == tenon::dtype::int32 || to == tenon::dtype::int64, "casts are to float32, int32 or int64");
    return map(v[x], [](float value) { return std::trunc(value); });
  }
};

using math_ops = tenon::registry<conv, depthwise_conv, max_pooling, matrix_product, sum, elementwise_product,
                                 rectifier, logistic, normalized_exponential, cast>;

}  // namespace app::graph

template <>
struct tenon::describe<app::graph::cast> {
  static constexpr std::tuple fields{field<&app::graph::cast::to>.name("DstT").required()};
};
