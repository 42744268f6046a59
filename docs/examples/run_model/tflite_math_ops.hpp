#pragma once

// The TensorFlow Lite ops that compute, and those that run subgraphs. None says `takes_quantized`, so tenon
// refuses a model whose activations are integers. Quantized weights come decoded.

#include <tenon/tflite.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "index_kernels.hpp"
#include "kernels.hpp"
#include "tflite_values.hpp"

namespace app::tflite {

struct addition {
  static constexpr std::string_view class_name = "ADD";
  input<0> x;
  input<1> y;
  std::string fused_activation_function;

  tensor operator()(const values& v) const { return activated(add(v[x], v[y]), fused_activation_function); }
};

struct multiplication {
  static constexpr std::string_view class_name = "MUL";
  input<0> x;
  input<1> y;
  std::string fused_activation_function;

  tensor operator()(const values& v) const {
    return activated(multiply(v[x], v[y]), fused_activation_function);
  }
};

struct comparison {
  static constexpr std::string_view class_name = "LESS";
  input<0> x;
  input<1> y;

  tensor operator()(const values& v) const {
    return zip(v[x], v[y], [](float a, float b) { return a < b ? 1.0F : 0.0F; });
  }
};

/// Its input is a constant, which became floats when it was copied into its slot.
struct dequantization {
  static constexpr std::string_view class_name = "DEQUANTIZE";
  input<0> x;

  tensor operator()(const values& v) const { return v[x]; }
};

struct logistic {
  static constexpr std::string_view class_name = "LOGISTIC";
  input<0> x;

  tensor operator()(const values& v) const { return map(v[x], sigmoid); }
};

struct hyperbolic_tangent {
  static constexpr std::string_view class_name = "TANH";
  input<0> x;

  tensor operator()(const values& v) const {
    return map(v[x], [](float number) { return std::tanh(number); });
  }
};

struct gaussian_unit {
  static constexpr std::string_view class_name = "GELU";
  input<0> x;
  bool approximate = false;

  tensor operator()(const values& v) const {
    if (!approximate) return map(v[x], gelu);
    constexpr float slope = std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
    return map(v[x], [](float a) { return a / 2 * (1 + std::tanh(slope * (a + 0.044715F * a * a * a))); });
  }
};

struct normalized_exponential {
  static constexpr std::string_view class_name = "SOFTMAX";
  input<0> x;
  float beta = 1;

  tensor operator()(const values& v) const { return softmax(multiply(v[x], tensor({}, beta))); }
};

struct mean {
  static constexpr std::string_view class_name = "MEAN";
  input<0> x;
  input<1> axes;
  bool keep_dims = false;

  tensor operator()(const values& v) const { return mean_over(v[x], integers_in(v[axes]), keep_dims); }
};

struct fully_connected {
  static constexpr std::string_view class_name = "FULLY_CONNECTED";
  input<0> x;
  input<1> weights;  ///< Outputs, inputs.
  std::optional<input<2>> bias;
  bool keep_num_dims = false;
  std::string fused_activation_function;

  tensor operator()(const values& v) const {
    const tensor matrix = transposed(v[weights]);
    const tensor rows =
        keep_num_dims ? v[x] : reshape(v[x], {-1, static_cast<std::int64_t>(matrix.shape[0])});
    return activated(v.plus_bias(matmul(rows, matrix), bias), fused_activation_function);
  }
};

inline bool is_true(const tensor& condition) {
  require(condition.values.size() == 1, "a condition is one value");
  return condition.values[0] != 0;
}

struct branch {
  static constexpr std::string_view class_name = "IF";
  input<0> condition;
  tenon::inputs<1> arguments;
  std::size_t then_subgraph_index = 0;
  std::size_t else_subgraph_index = 0;
  tenon::tflite::outputs results;

  tensors operator()(const values& v) const {
    return v.call(is_true(v[condition]) ? then_subgraph_index : else_subgraph_index, v[arguments]);
  }
};

/// Both subgraphs take all the carried values, and the body gives the next ones.
struct loop {
  static constexpr std::string_view class_name = "WHILE";
  tenon::inputs<0> initial;
  std::size_t cond_subgraph_index = 0;
  std::size_t body_subgraph_index = 0;
  tenon::tflite::outputs results;

  tensors operator()(const values& v) const {
    for (tensors carried = v[initial];; carried = v.call(body_subgraph_index, std::move(carried))) {
      const tensors goes_on = v.call(cond_subgraph_index, carried);
      require(goes_on.size() == 1, "the condition's subgraph has one output");
      if (!is_true(goes_on[0])) return carried;
    }
  }
};

using math_ops =
    tenon::registry<addition, multiplication, comparison, dequantization, logistic, hyperbolic_tangent,
                    gaussian_unit, normalized_exponential, mean, fully_connected, branch, loop>;

}  // namespace app::tflite
