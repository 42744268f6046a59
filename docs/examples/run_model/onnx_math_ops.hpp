#pragma once

// The ONNX ops that compute. Where an op changed, each meaning has its own struct and says its opsets.

#include <tenon/onnx.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string_view>

#include "index_kernels.hpp"
#include "kernels.hpp"
#include "onnx_values.hpp"

namespace app::onnx {

inline constexpr float infinity = std::numeric_limits<float>::infinity();

/// Up to opset 6, `broadcast` and `axis` say where the axes of `y` lie among those of `x`.
template <class Arithmetic>
struct binary {
  static constexpr std::string_view class_name = Arithmetic::name;
  input<0> x;
  input<1> y;
  bool broadcast = false;
  std::optional<std::int64_t> axis;

  tensor operator()(const values& v) const {
    tensor right = v[y];
    if (broadcast && axis)
      right.shape.resize(std::max(right.shape.size(), v[x].shape.size() - axis_of(v[x], *axis)), 1);
    const tensor result = zip(v[x], right, Arithmetic());
    return v.at(x.from).is_integer ? map(result, [](float number) { return std::trunc(number); }) : result;
  }
};

struct addition : std::plus<float> {
  static constexpr std::string_view name = "Add";
};
struct subtraction : std::minus<float> {
  static constexpr std::string_view name = "Sub";
};
struct multiplication : std::multiplies<float> {
  static constexpr std::string_view name = "Mul";
};
struct division : std::divides<float> {
  static constexpr std::string_view name = "Div";
};
struct power {
  static constexpr std::string_view name = "Pow";
  float operator()(float a, float b) const { return std::pow(a, b); }
};
struct comparison {
  static constexpr std::string_view name = "Less";
  float operator()(float a, float b) const { return a < b ? 1 : 0; }
};

template <class Function>
struct unary {
  static constexpr std::string_view class_name = Function::name;
  input<0> x;

  tensor operator()(const values& v) const { return map(v[x], Function()); }
};

struct rectifier {
  static constexpr std::string_view name = "Relu";
  float operator()(float x) const { return relu(x); }
};
struct logistic {
  static constexpr std::string_view name = "Sigmoid";
  float operator()(float x) const { return sigmoid(x); }
};
struct hyperbolic_tangent {
  static constexpr std::string_view name = "Tanh";
  float operator()(float x) const { return std::tanh(x); }
};
struct square_root {
  static constexpr std::string_view name = "Sqrt";
  float operator()(float x) const { return std::sqrt(x); }
};
struct error_function {
  static constexpr std::string_view name = "Erf";
  float operator()(float x) const { return std::erf(x); }
};

struct leaky_rectifier {
  static constexpr std::string_view class_name = "LeakyRelu";
  input<0> x;
  float alpha = 0.01F;

  tensor operator()(const values& v) const {
    return map(v[x], [&](float number) { return leaky_relu(number, alpha); });
  }
};

/// Where the bounds cross, the upper one holds.
inline tensor clipped(const tensor& x, float lowest, float highest) {
  return map(x, [&](float number) { return std::min(std::max(number, lowest), highest); });
}

struct clip_1 {
  static constexpr std::string_view class_name = "Clip";
  static constexpr tenon::onnx::opsets opsets{1, 10};
  input<0> x;
  float min = -infinity;
  float max = infinity;

  tensor operator()(const values& v) const { return clipped(v[x], min, max); }
};

struct clip_11 {
  static constexpr std::string_view class_name = "Clip";
  static constexpr tenon::onnx::opsets opsets{11};
  input<0> x;
  std::optional<input<1>> min;
  std::optional<input<2>> max;

  tensor operator()(const values& v) const {
    return clipped(v[x], v.number_or(min, -infinity), v.number_or(max, infinity));
  }
};

/// All axes from `axis` on count as one.
struct softmax_1 {
  static constexpr std::string_view class_name = "Softmax";
  static constexpr tenon::onnx::opsets opsets{1, 12};
  input<0> x;
  std::int64_t axis = 1;

  tensor operator()(const values& v) const {
    tensor y = softmax(as_matrix(v[x], axis_of(v[x], axis)));
    y.shape = v[x].shape;
    return y;
  }
};

struct softmax_13 {
  static constexpr std::string_view class_name = "Softmax";
  static constexpr tenon::onnx::opsets opsets{13};
  input<0> x;
  std::int64_t axis = -1;

  tensor operator()(const values& v) const { return softmax(v[x], axis); }
};

struct matrix_product {
  static constexpr std::string_view class_name = "MatMul";
  input<0> x;
  input<1> y;

  /// A vector is taken as a matrix, whose extra axis the result does not have.
  tensor operator()(const values& v) const {
    const bool row = v[x].shape.size() == 1;
    const bool column = v[y].shape.size() == 1;
    tensor result = batched_matmul(row ? expand_dims(v[x], 0) : v[x], column ? expand_dims(v[y], 1) : v[y]);
    if (row) result.shape.erase(result.shape.end() - 2);
    if (column) result.shape.pop_back();
    return result;
  }
};

struct general_product {
  static constexpr std::string_view class_name = "Gemm";
  input<0> x;
  input<1> y;
  std::optional<input<2>> addend;
  float alpha = 1;
  float beta = 1;
  bool transA = false;
  bool transB = false;
  bool broadcast = false;  ///< Of opset 6. Broadcasting changes nothing for an addend of the full shape.

  tensor operator()(const values& v) const {
    const tensor result = matmul(transA ? transposed(v[x]) : v[x], transB ? transposed(v[y]) : v[y]);
    return zip(result, addend ? v[*addend] : tensor({1}),
               [&](float a, float b) { return alpha * a + beta * b; });
  }
};

/// It does not name `training_mode`, so tenon refuses a node that sets it.
struct batch_normalization {
  static constexpr std::string_view class_name = "BatchNormalization";
  input<0> x;
  input<1> scale;
  input<2> bias;
  input<3> mean;
  input<4> variance;
  float epsilon = 1e-5F;

  tensor operator()(const values& v) const {
    const auto per_channel = [&](tensor numbers) {
      numbers.shape.resize(std::max<std::size_t>(v[x].shape.size(), 2) - 1, 1);
      require(product(numbers.shape) == numbers.values.size(), "expected one number for each channel");
      return numbers;
    };
    const tensor gain =
        zip(v[scale], v[variance], [&](float a, float b) { return a / std::sqrt(b + epsilon); });
    return add(multiply(subtract(v[x], per_channel(v[mean])), per_channel(gain)), per_channel(v[bias]));
  }
};

struct layer_normalization {
  static constexpr std::string_view class_name = "LayerNormalization";
  input<0> x;
  input<1> scale;
  std::optional<input<2>> bias;
  std::int64_t axis = -1;
  float epsilon = 1e-5F;
  tenon::onnx::outputs results;

  tensors operator()(const values& v) const {
    const tensor scaled = multiply(layer_norm(v[x], axis, epsilon), v[scale]);
    tensors all{bias ? add(scaled, v[*bias]) : scaled};
    if (results.count == 1) return all;
    const integers axes = axes_from(v[x], axis_of(v[x], axis));
    all.push_back(mean_over(v[x], axes, true));
    const tensor centered = subtract(v[x], all.back());
    all.push_back(map(mean_over(multiply(centered, centered), axes, true),
                      [&](float spread) { return 1 / std::sqrt(spread + epsilon); }));
    return all;
  }
};

struct reduce_mean_1 {
  static constexpr std::string_view class_name = "ReduceMean";
  static constexpr tenon::onnx::opsets opsets{1, 17};
  input<0> x;
  integers axes;
  bool keepdims = true;

  tensor operator()(const values& v) const {
    return mean_over(v[x], axes.empty() ? axes_from(v[x], 0) : axes, keepdims);
  }
};

struct reduce_mean_18 {
  static constexpr std::string_view class_name = "ReduceMean";
  static constexpr tenon::onnx::opsets opsets{18};
  input<0> x;
  std::optional<input<1, integers>> axes;
  bool keepdims = true;
  bool noop_with_empty_axes = false;

  tensor operator()(const values& v) const {
    const integers given = v[axes].value_or(integers());
    return given.empty() && noop_with_empty_axes ? v[x] : reduce_mean_1{x, given, keepdims}(v);
  }
};

struct cast {
  static constexpr std::string_view class_name = "Cast";
  input<0> source;
  tenon::dtype to = tenon::dtype::float32;

  value operator()(const values& v) const {
    const auto convert = [&](float number) -> float {
      using enum tenon::dtype;
      if (to == float32 || to == float64) return number;
      if (to == float16) return static_cast<float>(tenon::float16(number));
      if (to == bfloat16) return static_cast<float>(tenon::bfloat16(number));
      if (to == boolean) return number != 0 ? 1 : 0;
      require(holds_integers(to) && tenon::bits_of(to) >= 8,
              "casts are to floats of 16 bits or more, and to integers of 8 or more");
      const float whole = std::trunc(number);
      if (tenon::bits_of(to) > 16) return whole;
      // A narrow integer keeps the low bits.
      const float span = tenon::bits_of(to) == 8 ? 256 : 65536;
      return whole - span * std::floor(whole / span + (to == int8 || to == int16 ? 0.5F : 0));
    };
    return {map(v[source], convert), holds_integers(to)};
  }
};

using math_ops =
    tenon::registry<binary<addition>, binary<subtraction>, binary<power>, unary<square_root>,
                    binary<multiplication>, binary<division>, binary<comparison>, unary<rectifier>,
                    unary<logistic>, unary<hyperbolic_tangent>, unary<error_function>, leaky_rectifier,
                    clip_1, clip_11, softmax_1, softmax_13, matrix_product, general_product,
                    batch_normalization, layer_normalization, reduce_mean_1, reduce_mean_18, cast>;

}  // namespace app::onnx

template <>
struct tenon::describe<app::onnx::cast> {
  static constexpr std::tuple fields{field<&app::onnx::cast::to>.required()};
};
