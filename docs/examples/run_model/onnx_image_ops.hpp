#pragma once

// The ONNX ops that move a window. ONNX puts the channels first and allows up to three spatial axes; the
// kernels take the channels last and two axes, and are run once for each step of the window's depth.

#include <tenon/onnx.hpp>
#include <tenon/pad.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "image_kernels.hpp"
#include "index_kernels.hpp"
#include "kernels.hpp"
#include "onnx_values.hpp"

namespace app::onnx {

/// Gives a tensor with one or two spatial axes a depth and height of 1.
inline tensor as_volume(tensor x) {
  require(x.shape.size() >= 3 && x.shape.size() <= 5, "expected one to three spatial axes");
  x.shape.insert(x.shape.begin() + 2, 5 - x.shape.size(), 1);
  return x;
}

/// How a window moves along one axis.
struct sweep {
  std::size_t size = 1;
  std::size_t stride = 1;
  std::size_t dilation = 1;
  std::size_t before = 0;
  std::size_t after = 0;

  [[nodiscard]] std::size_t reach() const { return (size - 1) * dilation + 1; }

  /// Pads so that the window stops at `stops` places.
  [[nodiscard]] std::size_t padding_for(std::size_t stops, std::size_t extent) const {
    return std::max((std::max<std::size_t>(stops, 1) - 1) * stride + reach(), extent) - extent;
  }

  void pad_to_same(std::size_t extent, bool odd_cell_last) {
    const std::size_t total = padding_for((extent + stride - 1) / stride, extent);
    before = odd_cell_last ? total / 2 : total - total / 2;
    after = total - before;
  }

  /// Adds a last stop that is cut short, unless it would start in the padding.
  void round_up(std::size_t extent) {
    const std::size_t stops =
        (std::max(before + extent + after, reach()) - reach() + stride - 1) / stride + 1;
    if ((stops - 1) * stride < before + extent) after = std::max(after, padding_for(stops, before + extent));
  }
};

/// Depth, height and width.
using sweeps = std::array<sweep, 3>;

/// From the attributes that Conv and MaxPool share.
sweeps sweeps_of(const auto& op, const tensor& x, const dimensions& window, bool round_up) {
  const std::size_t rank = window.size();
  require(rank >= 1 && rank <= 3 && x.shape.size() == rank + 2, "the window does not fit the input's axes");
  const auto item = [](const dimensions& list, std::size_t count, std::size_t index, std::size_t usual) {
    require(list.empty() || (list.size() == count && list[index] >= usual && list[index] <= 1U << 16U),
            "the window, strides, dilations or pads do not fit the input");
    return list.empty() ? usual : list[index];
  };
  const bool same = op.auto_pad == "SAME_UPPER" || op.auto_pad == "SAME_LOWER";
  require(same || op.auto_pad == "NOTSET" || op.auto_pad == "VALID",
          "auto_pad is NOTSET, VALID, SAME_UPPER or SAME_LOWER");
  sweeps all;
  for (std::size_t i = 0; i < rank; ++i) {
    sweep& one = all[3 - rank + i];
    one = {item(window, rank, i, 1), item(op.strides, rank, i, 1), item(op.dilations, rank, i, 1),
           item(op.pads, 2 * rank, i, 0), item(op.pads, 2 * rank, rank + i, 0)};
    if (same) one.pad_to_same(x.shape[2 + i], op.auto_pad == "SAME_UPPER");
    if (round_up && !same) one.round_up(x.shape[2 + i]);
  }
  return all;
}

/// `flat(images, sliding, step)` runs a kernel for one step of the window's depth, and `combine` joins the
/// results.
tensor sweep_over(const tensor& x, const sweeps& how, float border, const auto& flat, const auto& combine) {
  tenon::pad_options widths{.begin = {0, 0, 0, 0, 0}, .end = {0, 0, 0, 0, 0}, .value = border};
  for (std::size_t i = 0; i < how.size(); ++i) {
    widths.begin[i + 1] = static_cast<std::ptrdiff_t>(how[i].before);
    widths.end[i + 1] = static_cast<std::ptrdiff_t>(how[i].after);
  }
  const tensor volume = padded(permuted(as_volume(x), {0, 2, 3, 4, 1}), widths);
  require(volume.shape[1] >= how[0].reach(), "the image is smaller than the window");
  const std::size_t depth = (volume.shape[1] - how[0].reach()) / how[0].stride + 1;
  tensor y;
  for (std::size_t step = 0; step < how[0].size; ++step) {
    tensor images = slices(volume, 1, step * how[0].dilation, depth, how[0].stride);
    images.shape = {volume.shape[0] * depth, volume.shape[2], volume.shape[3], volume.shape[4]};
    const tensor part =
        flat(images, sliding{{how[1].stride, how[2].stride}, {how[1].dilation, how[2].dilation}}, step);
    y = step == 0 ? part : combine(y, part);
  }
  y.shape = {volume.shape[0], depth, y.shape[1], y.shape[2], y.shape[3]};
  y = permuted(y, {0, 4, 1, 2, 3});
  y.shape.erase(y.shape.begin() + 2, y.shape.end() - (std::ssize(x.shape) - 2));
  return y;
}

struct convolution {
  static constexpr std::string_view class_name = "Conv";
  input<0> x;
  input<1> filter;  ///< Output channels, input channels of a group, then the window.
  std::optional<input<2>> bias;
  std::size_t group = 1;
  dimensions strides;
  dimensions dilations;
  dimensions pads;
  std::string auto_pad = "NOTSET";

  tensor operator()(const values& v) const {
    const tensor weights = permuted(as_volume(v[filter]), {2, 3, 4, 1, 0});
    const std::size_t reads = weights.shape[3];
    const auto flat = [&](const tensor& images, const sliding& how, std::size_t step) {
      require(reads != 0 && channels_of(images) % reads == 0 && group != 0 &&
                  channels_of(images) / reads == group && weights.shape[4] % group == 0,
              "the filter does not fit the groups of channels");
      const tensor y =
          grouped_conv2d(images, gather(weights, 0, {static_cast<std::int64_t>(step)}, {}), how, group);
      return bias && step == 0 ? add(y, v[*bias]) : y;
    };
    const dimensions window(v[filter].shape.begin() + 2, v[filter].shape.end());
    return sweep_over(v[x], sweeps_of(*this, v[x], window, false), 0, flat, add);
  }
};

/// It has no `outputs` member, so tenon refuses a graph that reads the indices of the maxima.
struct max_pooling {
  static constexpr std::string_view class_name = "MaxPool";
  static constexpr tenon::onnx::opsets opsets{1};  // `ceil_mode` rounds as in opset 22, in every opset.
  input<0> x;
  dimensions kernel_shape;
  dimensions strides;
  dimensions dilations;
  dimensions pads;
  std::string auto_pad = "NOTSET";
  bool ceil_mode = false;

  tensor operator()(const values& v) const {
    const sweeps window = sweeps_of(*this, v[x], kernel_shape, ceil_mode);
    const auto flat = [&](const tensor& images, const sliding& how, std::size_t /*step*/) {
      return max_pool(images, {window[1].size, window[2].size}, how);
    };
    return sweep_over(v[x], window, -HUGE_VALF, flat, maximum);
  }
};

struct global_average_pooling {
  static constexpr std::string_view class_name = "GlobalAveragePool";
  input<0> x;

  tensor operator()(const values& v) const { return mean_over(v[x], axes_from(v[x], 2), true); }
};

using image_ops = tenon::registry<convolution, max_pooling, global_average_pooling>;

}  // namespace app::onnx
