#pragma once

// The TensorFlow Lite ops that move a window over an image, or move elements.

#include <tenon/pad.hpp>
#include <tenon/tflite.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "image_kernels.hpp"
#include "index_kernels.hpp"
#include "kernels.hpp"
#include "tflite_values.hpp"

namespace app::tflite {

sliding sliding_of(const auto& op, pair dilations = {1, 1}) {
  return {{op.stride_h, op.stride_w}, dilations, op.padding == "SAME"};
}

/// The filter is outputs, height, width, inputs of a group. If `Depthwise`, it is 1, height, width, outputs.
template <bool Depthwise>
struct convolution {
  static constexpr std::string_view class_name = Depthwise ? "DEPTHWISE_CONV_2D" : "CONV_2D";
  input<0> x;
  input<1> filter;
  std::optional<input<2>> bias;
  std::string padding;
  std::size_t stride_h = 1, stride_w = 1;
  std::size_t dilation_h_factor = 1, dilation_w_factor = 1;
  std::string fused_activation_function;

  tensor operator()(const values& v) const {
    require(v[filter].shape.size() == 4, "a filter has four axes");
    const sliding how = sliding_of(*this, {dilation_h_factor, dilation_w_factor});
    const tensor y = Depthwise ? by_channel(v[x], v[filter], how) : by_group(v[x], v[filter], how);
    return activated(v.plus_bias(y, bias), fused_activation_function);
  }

  static tensor by_channel(const tensor& image, tensor weights, const sliding& how) {
    const std::size_t channels = channels_of(image);
    require(weights.shape[0] == 1 && channels != 0 && weights.shape[3] % channels == 0,
            "the filter does not fit the image");
    weights.shape = {weights.shape[1], weights.shape[2], channels, weights.shape[3] / channels};
    return depthwise_conv2d(image, weights, how);
  }

  static tensor by_group(const tensor& image, const tensor& weights, const sliding& how) {
    const std::size_t reads = weights.shape[3];
    const std::size_t groups = reads == 0 ? 0 : channels_of(image) / reads;
    require(groups != 0 && groups * reads == channels_of(image) && weights.shape[0] % groups == 0,
            "the filter does not fit the image");
    return grouped_conv2d(image, permuted(weights, {1, 2, 3, 0}), how, groups);
  }
};

template <bool Average>
struct pooling {
  static constexpr std::string_view class_name = Average ? "AVERAGE_POOL_2D" : "MAX_POOL_2D";
  input<0> x;
  std::string padding;
  std::size_t stride_h = 1, stride_w = 1;
  std::size_t filter_height = 1, filter_width = 1;
  std::string fused_activation_function;

  tensor operator()(const values& v) const {
    const auto pool = Average ? average_pool : max_pool;
    return activated(pool(v[x], {filter_height, filter_width}, sliding_of(*this)), fused_activation_function);
  }
};

template <bool Bilinear>
struct resizing {
  static constexpr std::string_view class_name = Bilinear ? "RESIZE_BILINEAR" : "RESIZE_NEAREST_NEIGHBOR";
  input<0> x;
  input<1> size;
  bool align_corners = false;
  bool half_pixel_centers = false;

  tensor operator()(const values& v) const {
    const integers wanted = integers_in(v[size]);
    require(v[x].shape.size() == 4 && wanted.size() == 2 && wanted[0] > 0 && wanted[1] > 0,
            "expected an image, and a height and a width above 0");
    return along(along(v[x], 1, static_cast<std::size_t>(wanted[0])), 2, static_cast<std::size_t>(wanted[1]));
  }

  [[nodiscard]] tensor along(const tensor& image, std::size_t axis, std::size_t count) const {
    require(image.shape[axis] != 0, "the image is empty");
    const auto extent = static_cast<float>(image.shape[axis]);
    const float step = align_corners && count > 1 ? (extent - 1) / static_cast<float>(count - 1)
                                                  : extent / static_cast<float>(count);
    const float half = half_pixel_centers ? 0.5F : 0;
    tensor places({count});
    for (std::size_t i = 0; i < count; ++i)
      places.values[i] = (static_cast<float>(i) + half) * step - (Bilinear ? half : 0);
    const auto pixels = [&](float (*whole)(float)) {
      const auto index = [&](float place) { return std::clamp(whole(place), 0.0F, extent - 1); };
      return gather(image, axis, integers_in(map(places, index)), {count});
    };
    if (!Bilinear && align_corners) return pixels([](float place) { return std::round(place); });
    tensor before = pixels([](float place) { return std::floor(place); });
    if (!Bilinear) return before;
    tensor shares = map(places, [](float place) { return place - std::floor(place); });
    shares.shape.resize(4 - axis, 1);
    return add(before,
               multiply(shares, subtract(pixels([](float place) { return std::ceil(place); }), before)));
  }
};

struct zero_pad {
  static constexpr std::string_view class_name = "PAD";
  input<0> x;
  input<1> paddings;

  tensor operator()(const values& v) const {
    return pad_by_pairs(v[x], integers_in(v[paddings]), tenon::pad_mode::constant);
  }
};

struct mirror_pad {
  static constexpr std::string_view class_name = "MIRROR_PAD";
  input<0> x;
  input<1> paddings;
  std::string mode;

  tensor operator()(const values& v) const {
    return pad_by_pairs(v[x], integers_in(v[paddings]),
                        mode == "REFLECT" ? tenon::pad_mode::reflection : tenon::pad_mode::symmetric);
  }
};

struct reshaping {
  static constexpr std::string_view class_name = "RESHAPE";
  input<0> x;
  std::optional<input<1>> shape;
  integers new_shape;

  tensor operator()(const values& v) const {
    const bool is_given = shape && v[*shape].shape.size() == 1;
    return reshape(v[x], is_given ? integers_in(v[*shape]) : new_shape);
  }
};

struct transposition {
  static constexpr std::string_view class_name = "TRANSPOSE";
  input<0> x;
  input<1> order;

  tensor operator()(const values& v) const {
    dimensions axes;
    for (const std::int64_t axis : integers_in(v[order])) axes.push_back(axis_of(v[x], axis));
    return permuted(v[x], axes);
  }
};

struct concatenation {
  static constexpr std::string_view class_name = "CONCATENATION";
  tenon::inputs<0> parts;
  std::int64_t axis = 0;
  std::string fused_activation_function;

  tensor operator()(const values& v) const {
    return activated(concat(v[parts], axis), fused_activation_function);
  }
};

using image_ops =
    tenon::registry<convolution<false>, convolution<true>, pooling<false>, pooling<true>, resizing<false>,
                    resizing<true>, zero_pad, mirror_pad, reshaping, transposition, concatenation>;

}  // namespace app::tflite
