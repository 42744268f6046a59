#pragma once

// The Keras layers that have no weights, and the registry of all.

#include <tenon/keras.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "image_kernels.hpp"
#include "keras_sequence_layers.hpp"
#include "keras_weighted_layers.hpp"
#include "kernels.hpp"

namespace app::keras {

enum pooling_kind { largest, mean };

template <pooling_kind Kind>
struct pooling {
  static constexpr std::string_view class_name = Kind == largest ? "MaxPooling2D" : "AveragePooling2D";
  pair pool_size{2, 2};
  std::optional<pair> strides;
  border padding = border::valid;

  tensor operator()(const tensor& x) const {
    const sliding how{.strides = strides.value_or(pool_size), .same = padding == border::same};
    return Kind == largest ? max_pool(x, pool_size, how) : average_pool(x, pool_size, how);
  }
};

template <pooling_kind Kind>
struct global_pooling {
  static constexpr std::string_view class_name =
      Kind == largest ? "GlobalMaxPooling2D" : "GlobalAveragePooling2D";
  bool keepdims = false;

  tensor operator()(const tensor& x) const {
    const std::size_t channels = channels_of(x);
    tensor y = pooling<Kind>{{x.shape[1], x.shape[2]}, {}}(x);
    if (!keepdims) y.shape = {x.shape[0], channels};
    return y;
  }
};

/// Before and after, for the height and then the width.
using margins = std::array<std::array<int, 2>, 2>;

/// Adds margins of zeros, or takes them off if `sign` is -1.
inline tensor with_margins(const tensor& x, const margins& m, std::ptrdiff_t sign) {
  return padded(x, {.begin = {0, sign * m[0][0], sign * m[1][0], 0},
                    .end = {0, sign * m[0][1], sign * m[1][1], 0},
                    .relaxed = true});
}

struct zero_padding {
  static constexpr std::string_view class_name = "ZeroPadding2D";
  margins padding{{{1, 1}, {1, 1}}};
  tensor operator()(const tensor& x) const { return with_margins(x, padding, 1); }
};

struct crop {
  static constexpr std::string_view class_name = "Cropping2D";
  margins cropping{};
  tensor operator()(const tensor& x) const { return with_margins(x, cropping, -1); }
};

struct up_sampling {
  static constexpr std::string_view class_name = "UpSampling2D";
  pair size{2, 2};
  tensor operator()(const tensor& x) const { return upsample(x, size); }
};

struct reshaping {
  static constexpr std::string_view class_name = "Reshape";
  std::vector<std::int64_t> target_shape;

  tensor operator()(const tensor& x) const {
    std::vector<std::int64_t> shape = target_shape;
    shape.insert(shape.begin(), static_cast<std::int64_t>(x.shape[axis_of(x, 0)]));
    return reshape(x, shape);
  }
};

struct flatten {
  static constexpr std::string_view class_name = "Flatten";
  tensor operator()(const tensor& x) const { return reshaping{{-1}}(x); }
};

struct dropout {
  static constexpr std::string_view class_name = "Dropout";
  static constexpr std::array class_aliases{"SpatialDropout2D"};
  float rate = 0;
  tensor operator()(const tensor& x) const { return x; }
};

struct rescaling {
  static constexpr std::string_view class_name = "Rescaling";
  float scale = 1;
  float offset = 0;
  tensor operator()(const tensor& x) const {
    return map(x, [&](float v) { return v * scale + offset; });
  }
};

struct activation_layer {
  static constexpr std::string_view class_name = "Activation";
  function activation = function::linear;
  tensor operator()(const tensor& x) const { return activate(activation, x); }
};

struct relu_layer {
  static constexpr std::string_view class_name = "ReLU";
  std::optional<float> max_value;
  tensor operator()(const tensor& x) const {
    return map(x, [&](float v) { return std::min(relu(v), max_value.value_or(HUGE_VALF)); });
  }
};

struct leaky_relu_layer {
  static constexpr std::string_view class_name = "LeakyReLU";
  float alpha = 0.3F;
  tensor operator()(const tensor& x) const {
    return map(x, [&](float v) { return leaky_relu(v, alpha); });
  }
};

struct softmax_layer {
  static constexpr std::string_view class_name = "Softmax";
  std::optional<int> axis = -1;  // Null is all axes at once.

  tensor operator()(const tensor& x) const {
    if (axis) return softmax(x, *axis);
    tensor y = softmax(reshape(x, {-1}));
    y.shape = x.shape;
    return y;
  }
};

struct concatenate {
  static constexpr std::string_view class_name = "Concatenate";
  int axis = -1;
  tensor operator()(const tensors& parts) const { return concat(parts, axis); }
};

template <const std::string_view& Name, tensor (*Combine)(const tensor&, const tensor&)>
struct merge {
  static constexpr std::string_view class_name = Name;

  tensor operator()(const tensors& parts) const {
    require(!parts.empty(), "there is nothing to merge");
    tensor y = parts.front();
    for (std::size_t i = 1; i < parts.size(); ++i) y = Combine(y, parts[i]);
    return y;
  }
};

inline constexpr std::string_view sum = "Add", difference = "Subtract", products = "Multiply",
                                  most = "Maximum", least = "Minimum";

struct average {
  static constexpr std::string_view class_name = "Average";
  tensor operator()(const tensors& parts) const {
    return divide(merge<sum, add>()(parts), tensor({}, static_cast<float>(parts.size())));
  }
};

using layers =
    tenon::registry<dense, conv, depthwise_conv, separable_conv, batch_normalization, pooling<largest>,
                    pooling<mean>, global_pooling<largest>, global_pooling<mean>, zero_padding, crop,
                    up_sampling, reshaping, flatten, dropout, rescaling, activation_layer, relu_layer,
                    leaky_relu_layer, prelu_layer, softmax_layer, concatenate, merge<sum, add>,
                    merge<difference, subtract>, merge<products, multiply>, merge<most, maximum>,
                    merge<least, minimum>, average, normalization, layer_normalization, embedding, lstm, gru,
                    bidirectional, multi_head_attention, shift_gain>;

}  // namespace app::keras

/// Keras 3 renamed this setting.
template <>
struct tenon::describe<app::keras::leaky_relu_layer> {
  static constexpr std::tuple fields{field<&app::keras::leaky_relu_layer::alpha>.alias("negative_slope")};
};
