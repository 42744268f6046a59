#pragma once

// Plain loops over images. Padding is tenon's.

#include <tenon/pad.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "index_kernels.hpp"
#include "kernels.hpp"
#include "tensor.hpp"

namespace app {

/// Height, then width.
using pair = std::array<std::size_t, 2>;

/// How a window moves over an image.
struct sliding {
  pair strides{1, 1};
  pair dilations{1, 1};
  bool same = false;  ///< Pads so that every stride has a result. An odd cell goes at the end.
};

inline tensor padded(const tensor& x, const tenon::pad_options& how) {
  tensor y;
  tenon::pad_into(x, y, how);
  return y;
}

/// `widths` has a pair for each axis: before, then after.
inline tensor pad_by_pairs(const tensor& x, const integers& widths, tenon::pad_mode mode) {
  require(widths.size() == 2 * x.shape.size(), "the paddings are not a pair for each axis");
  tenon::pad_options how{.mode = mode};
  for (std::size_t i = 0; i < widths.size(); ++i) {
    require(std::in_range<std::ptrdiff_t>(widths[i]), "a padding is too large");
    (i % 2 == 0 ? how.begin : how.end).push_back(static_cast<std::ptrdiff_t>(widths[i]));
  }
  return padded(x, how);
}

/// Calls `gather(result, pixel, tap)` for each tap of the window in each of its positions. `result` and
/// `pixel` point at the first channel; a result has `depth` of them, which start as `identity`.
template <class Gather>
tensor slide(const tensor& image, pair size, const sliding& how, std::size_t depth, float identity,
             const Gather& gather) {
  constexpr std::size_t largest_step = 1U << 16U;
  tenon::pad_options border{.begin = {0, 0, 0, 0}, .end = {0, 0, 0, 0}, .value = identity};
  dimensions shape{image.shape[0], 0, 0, depth};
  for (std::size_t i = 0; i < 2; ++i) {
    for (const std::size_t step : {size[i], how.strides[i], how.dilations[i]}) {
      require(step >= 1 && step <= largest_step, "a window, stride or dilation is out of range");
    }
    const std::size_t extent = image.shape[i + 1];
    const std::size_t reach = (size[i] - 1) * how.dilations[i] + 1;
    require(extent >= (how.same ? 1 : reach), "the image is smaller than the window");
    shape[i + 1] = (extent - (how.same ? 1 : reach)) / how.strides[i] + 1;
    const std::size_t needed = std::max((shape[i + 1] - 1) * how.strides[i] + reach, extent) - extent;
    border.begin[i + 1] = static_cast<std::ptrdiff_t>(needed / 2);
    border.end[i + 1] = static_cast<std::ptrdiff_t>(needed - needed / 2);
  }
  const tensor x = padded(image, border);
  tensor y(shape, identity);
  for (std::size_t cell = 0; cell * depth < y.values.size(); ++cell) {
    const std::size_t top =
        cell / shape[2] / shape[1] * x.shape[1] + cell / shape[2] % shape[1] * how.strides[0];
    const std::size_t left = cell % shape[2] * how.strides[1];
    for (std::size_t tap = 0; tap < size[0] * size[1]; ++tap) {
      const std::size_t row = top + tap / size[1] * how.dilations[0];
      const std::size_t column = left + tap % size[1] * how.dilations[1];
      gather(&y.values[cell * depth], x.values.data() + (row * x.shape[2] + column) * x.shape[3], tap);
    }
  }
  return y;
}

inline std::size_t channels_of(const tensor& image) {
  require(image.shape.size() == 4, "expected an image: batch, height, width, channels");
  return image.shape[3];
}

/// Each input channel feeds the same outputs, or its own if `depthwise`.
inline tensor convolve(const tensor& x, const tensor& filter, const sliding& how, bool depthwise) {
  const std::size_t channels = channels_of(x);
  require(filter.shape.size() == 4 && filter.shape[2] == channels, "the filter does not fit the image");
  const std::size_t width = filter.shape[3];
  return slide(x, {filter.shape[0], filter.shape[1]}, how, depthwise ? channels * width : width, 0,
               [&](float* result, const float* pixel, std::size_t tap) {
                 const float* weight = filter.values.data() + tap * channels * width;
                 for (std::size_t c = 0; c < channels; ++c, result += depthwise ? width : 0) {
                   for (std::size_t k = 0; k < width; ++k) result[k] += pixel[c] * *weight++;
                 }
               });
}

/// `filter` is height, width, input channels, output channels.
inline tensor conv2d(const tensor& x, const tensor& filter, const sliding& how) {
  return convolve(x, filter, how, false);
}

/// Both the input channels and the outputs of `filter` fall into `groups` equal parts, which do not mix.
inline tensor grouped_conv2d(const tensor& x, const tensor& filter, const sliding& how, std::size_t groups) {
  const std::size_t reads = filter.shape[2];
  const std::size_t writes = filter.shape[3] / groups;
  tensors parts;
  for (std::size_t i = 0; i < groups; ++i)
    parts.push_back(conv2d(slices(x, 3, i * reads, reads), slices(filter, 3, i * writes, writes), how));
  return concat(parts, 3);
}

/// `filter` is height, width, input channels, outputs for each.
inline tensor depthwise_conv2d(const tensor& x, const tensor& filter, const sliding& how) {
  return convolve(x, filter, how, true);
}

inline tensor max_pool(const tensor& x, pair size, const sliding& how) {
  const std::size_t channels = channels_of(x);
  return slide(x, size, how, channels, -HUGE_VALF,
               [&](float* result, const float* pixel, std::size_t /*tap*/) {
                 for (std::size_t c = 0; c < channels; ++c) result[c] = std::max(result[c], pixel[c]);
               });
}

/// Padding does not count.
inline tensor average_pool(const tensor& x, pair size, const sliding& how) {
  const auto sums = [&](const tensor& image) {
    const std::size_t channels = channels_of(image);
    return slide(image, size, how, channels, 0, [&](float* result, const float* pixel, std::size_t /*tap*/) {
      for (std::size_t c = 0; c < channels; ++c) result[c] += pixel[c];
    });
  };
  const tensor totals = sums(x);
  return divide(totals, sums(tensor({1, x.shape[1], x.shape[2], 1}, 1)));
}

/// Repeats each pixel.
inline tensor upsample(const tensor& x, pair factors) {
  const std::size_t channels = channels_of(x);
  tensor y(
      {x.shape[0], product(pair{x.shape[1], factors[0]}), product(pair{x.shape[2], factors[1]}), channels});
  for (std::size_t i = 0; i < y.values.size(); ++i) {
    const std::size_t row = i / channels / y.shape[2] / factors[0];
    const std::size_t column = i / channels % y.shape[2] / factors[1];
    y.values[i] = x.values[(row * x.shape[2] + column) * channels + i % channels];
  }
  return y;
}

}  // namespace app
