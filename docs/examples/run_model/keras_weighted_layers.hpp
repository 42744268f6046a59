#pragma once

// The Keras layers that have weights. Members are settings and weights alike, under Keras's names.

#include <tenon/keras.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "image_kernels.hpp"
#include "keras_settings.hpp"
#include "kernels.hpp"

namespace app::keras {

using tenon::keras::any;
using shapes = std::vector<tenon::keras::weight_shape>;

/// Adds the bias of a layer, if it has one, and applies its activation.
tensor finish(const auto& layer, const tensor& x) {
  return activate(layer.activation, layer.bias ? add(x, *layer.bias) : x);
}

sliding sliding_of(const auto& layer) {
  return {layer.strides, layer.dilation_rate, layer.padding == border::same};
}

/// What a layer with a `kernel` and `outputs` channels expects of its weights.
shapes kernel_and_bias(const auto& layer, std::vector<std::int64_t> kernel, std::int64_t outputs) {
  shapes all{{"kernel", std::move(kernel)}};
  if (layer.use_bias) all.push_back({"bias", {outputs}});
  return all;
}

struct dense {
  static constexpr std::string_view class_name = "Dense";
  int units = 0;
  function activation = function::linear;
  bool use_bias = true;
  tensor kernel;
  std::optional<tensor> bias;

  [[nodiscard]] shapes weight_shapes() const { return kernel_and_bias(*this, {any, units}, units); }
  tensor operator()(const tensor& x) const { return finish(*this, matmul(x, kernel)); }
};

struct conv {
  static constexpr std::string_view class_name = "Conv2D";
  static constexpr std::array class_aliases{"Convolution2D"};
  int filters = 0;
  std::array<int, 2> kernel_size{};
  pair strides{1, 1};
  pair dilation_rate{1, 1};
  border padding = border::valid;
  function activation = function::linear;
  bool use_bias = true;
  tensor kernel;
  std::optional<tensor> bias;

  [[nodiscard]] shapes weight_shapes() const {
    return kernel_and_bias(*this, {kernel_size[0], kernel_size[1], any, filters}, filters);
  }
  tensor operator()(const tensor& x) const { return finish(*this, conv2d(x, kernel, sliding_of(*this))); }
};

struct depthwise_conv {
  static constexpr std::string_view class_name = "DepthwiseConv2D";
  int depth_multiplier = 1;
  std::array<int, 2> kernel_size{};
  pair strides{1, 1};
  pair dilation_rate{1, 1};
  border padding = border::valid;
  function activation = function::linear;
  bool use_bias = true;
  tensor kernel;
  std::optional<tensor> bias;

  [[nodiscard]] shapes weight_shapes() const {
    return kernel_and_bias(*this, {kernel_size[0], kernel_size[1], any, depth_multiplier}, any);
  }
  tensor operator()(const tensor& x) const {
    return finish(*this, depthwise_conv2d(x, kernel, sliding_of(*this)));
  }
};

struct separable_conv {
  static constexpr std::string_view class_name = "SeparableConv2D";
  int filters = 0;
  int depth_multiplier = 1;
  std::array<int, 2> kernel_size{};
  pair strides{1, 1};
  pair dilation_rate{1, 1};
  border padding = border::valid;
  function activation = function::linear;
  bool use_bias = true;
  tensor depthwise_kernel;
  tensor pointwise_kernel;
  std::optional<tensor> bias;

  tensor operator()(const tensor& x) const {
    return finish(*this,
                  conv2d(depthwise_conv2d(x, depthwise_kernel, sliding_of(*this)), pointwise_kernel, {}));
  }
};

struct batch_normalization {
  static constexpr std::string_view class_name = "BatchNormalization";
  int axis = -1;
  float epsilon = 1e-3F;
  bool center = true;
  bool scale = true;
  std::optional<tensor> gamma;
  std::optional<tensor> beta;
  tensor moving_mean;
  tensor moving_variance;

  tensor operator()(const tensor& x) const {
    std::vector<std::int64_t> along_axis(x.shape.size(), 1);
    along_axis[axis_of(x, axis)] = -1;
    const tensor deviation = map(moving_variance, [&](float v) { return std::sqrt(v + epsilon); });
    tensor y = divide(subtract(x, reshape(moving_mean, along_axis)), reshape(deviation, along_axis));
    if (gamma) y = multiply(y, reshape(*gamma, along_axis));
    return beta ? add(y, reshape(*beta, along_axis)) : y;
  }
};

struct prelu_layer {
  static constexpr std::string_view class_name = "PReLU";
  std::optional<std::vector<int>> shared_axes;
  tensor alpha;
  tensor operator()(const tensor& x) const { return zip(x, alpha, leaky_relu); }
};

struct normalization {
  static constexpr std::string_view class_name = "Normalization";
  tensor mean;
  tensor variance;
  tenon::tensor<std::int64_t> count;

  tensor operator()(const tensor& x) const {
    return divide(subtract(x, mean), map(variance, [](float v) { return std::max(std::sqrt(v), 1e-7F); }));
  }
};

/// A custom layer. A `.keras` file only numbers its variables, so the struct says which is which.
struct shift_gain {
  static constexpr std::string_view class_name = "ShiftGain";
  static constexpr std::array variable_order{"gain", "shift"};
  tensor shift;
  tensor gain;

  tensor operator()(const tensor& x) const { return multiply(subtract(x, shift), gain); }
};

}  // namespace app::keras
