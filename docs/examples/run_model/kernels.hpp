#pragma once

// Plain loops for arithmetic and for moving elements. Each checks the shapes that it relies on.

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include "tensor.hpp"

namespace app {

template <std::invocable<float> Function>
tensor map(tensor x, const Function& function) {
  for (float& value : x.values) value = function(value);
  return x;
}

/// Applies `function` to pairs of elements, broadcasting as numpy does.
template <std::invocable<float, float> Function>
tensor zip(const tensor& a, const tensor& b, const Function& function) {
  const std::size_t rank = std::max(a.shape.size(), b.shape.size());
  const auto extent = [&](const tensor& t, std::size_t axis) {
    return axis + t.shape.size() < rank ? 1 : t.shape[axis + t.shape.size() - rank];
  };
  dimensions shape(rank);
  for (std::size_t axis = 0; axis < rank; ++axis) {
    shape[axis] = extent(a, axis) == 1 ? extent(b, axis) : extent(a, axis);
    require(extent(b, axis) == 1 || extent(b, axis) == shape[axis], "the shapes do not broadcast");
  }
  const auto element = [&](const tensor& t, std::size_t position) {
    std::size_t offset = 0;
    for (std::size_t axis = rank, stride = 1; axis-- > 0;
         position /= shape[axis], stride *= extent(t, axis)) {
      if (extent(t, axis) != 1) offset += position % shape[axis] * stride;
    }
    return t.values[offset];
  };
  tensor y(shape);
  for (std::size_t i = 0; i < y.values.size(); ++i) y.values[i] = function(element(a, i), element(b, i));
  return y;
}

inline tensor add(const tensor& a, const tensor& b) { return zip(a, b, std::plus()); }
inline tensor subtract(const tensor& a, const tensor& b) { return zip(a, b, std::minus()); }
inline tensor multiply(const tensor& a, const tensor& b) { return zip(a, b, std::multiplies()); }
inline tensor divide(const tensor& a, const tensor& b) { return zip(a, b, std::divides()); }
inline tensor maximum(const tensor& a, const tensor& b) {
  return zip(a, b, [](float x, float y) { return std::max(x, y); });
}
inline tensor minimum(const tensor& a, const tensor& b) {
  return zip(a, b, [](float x, float y) { return std::min(x, y); });
}

inline float relu(float x) { return std::max(x, 0.0F); }
inline float relu6(float x) { return std::clamp(x, 0.0F, 6.0F); }
inline float leaky_relu(float x, float slope) { return x < 0 ? slope * x : x; }
inline float elu(float x) { return x < 0 ? std::expm1(x) : x; }
inline float gelu(float x) { return x / 2 * (1 + std::erf(x / std::numbers::sqrt2_v<float>)); }
inline float sigmoid(float x) { return 1 / (1 + std::exp(-x)); }
inline float softplus(float x) { return relu(x) + std::log1p(std::exp(-std::abs(x))); }

/// A negative axis counts from the back.
inline std::size_t axis_of(const tensor& x, std::int64_t axis) {
  const auto rank = std::ssize(x.shape);
  require(axis >= -rank && axis < rank, "the axis is out of range");
  return static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
}

/// The distance between neighbours along `axis`.
inline std::size_t stride_of(const tensor& x, std::size_t axis) {
  return product(std::span(x.shape).subspan(axis + 1));
}

inline tensor softmax(tensor x, std::int64_t along = -1) {
  const std::size_t axis = axis_of(x, along);
  const std::size_t stride = stride_of(x, axis);
  const std::size_t block = stride * x.shape[axis];
  for (std::size_t start = 0; start < x.values.size(); start += block) {
    for (std::size_t first = start; first < start + stride; ++first) {
      float largest = -HUGE_VALF;
      float sum = 0;
      for (std::size_t i = first; i < start + block; i += stride) largest = std::max(largest, x.values[i]);
      for (std::size_t i = first; i < start + block; i += stride)
        sum += x.values[i] = std::exp(x.values[i] - largest);
      for (std::size_t i = first; i < start + block; i += stride) x.values[i] /= sum;
    }
  }
  return x;
}

/// Gives each group of elements a mean of 0 and a variance of 1. A group spans the axes from `first_axis` on.
inline tensor layer_norm(const tensor& x, std::int64_t first_axis, float epsilon) {
  const std::size_t size = product(std::span(x.shape).subspan(axis_of(x, first_axis)));
  tensor y = x;
  for (std::size_t start = 0; start < y.values.size(); start += size) {
    const auto group = std::span(y.values).subspan(start, size);
    double mean = 0;
    double variance = 0;
    for (const float value : group) mean += value / static_cast<double>(size);
    for (const float value : group) variance += (value - mean) * (value - mean) / static_cast<double>(size);
    for (float& value : group) value = static_cast<float>((value - mean) / std::sqrt(variance + epsilon));
  }
  return y;
}

/// Contracts the last axis of `x` with the first of the matrix.
inline tensor matmul(const tensor& x, const tensor& matrix) {
  require(!x.shape.empty() && matrix.shape.size() == 2 && x.shape.back() == matrix.shape[0],
          "the input does not fit the matrix");
  const std::size_t depth = matrix.shape[0];
  const std::size_t width = matrix.shape[1];
  dimensions shape = x.shape;
  shape.back() = width;
  tensor y(shape);
  for (std::size_t i = 0; i < x.values.size(); ++i) {
    for (std::size_t column = 0; column < width; ++column) {
      y.values[i / depth * width + column] += x.values[i] * matrix.values[i % depth * width + column];
    }
  }
  return y;
}

/// One extent may be -1, which takes what is left.
inline tensor reshape(tensor x, const std::vector<std::int64_t>& extents) {
  x.shape.clear();
  for (const std::int64_t extent : extents)
    x.shape.push_back(extent < 0 ? 1 : static_cast<std::size_t>(extent));
  if (const auto open = std::ranges::find(extents, -1); open != extents.end() && product(x.shape) != 0) {
    x.shape[static_cast<std::size_t>(open - extents.begin())] = x.values.size() / product(x.shape);
  }
  require(product(x.shape) == x.values.size(), "the new shape has another number of elements");
  return x;
}

inline tensor concat(const tensors& parts, std::int64_t along) {
  require(!parts.empty(), "there is nothing to concatenate");
  const std::size_t axis = axis_of(parts.front(), along);
  tensor y;
  y.shape = parts.front().shape;
  y.shape[axis] = 0;
  for (const tensor& part : parts) {
    dimensions others = part.shape;
    if (axis < others.size()) others[axis] = y.shape[axis];
    require(part.shape.size() > axis && others == y.shape, "the parts differ on another axis");
    y.shape[axis] += part.shape[axis];
  }
  const std::size_t rows = product(std::span(y.shape).first(axis));
  for (std::size_t row = 0; row < rows; ++row) {
    for (const tensor& part : parts) {
      const std::size_t length = part.values.size() / rows;
      const auto piece = std::span(part.values).subspan(row * length, length);
      y.values.insert(y.values.end(), piece.begin(), piece.end());
    }
  }
  return y;
}

}  // namespace app
