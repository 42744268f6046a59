#pragma once

// Plain loops that pick elements by index. This program keeps integers in its float tensors too.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "kernels.hpp"
#include "tensor.hpp"

namespace app {

using integers = std::vector<std::int64_t>;

inline integers integers_in(const tensor& x) {
  constexpr float largest_exact = 1 << 24;
  integers all;
  for (const float value : x.values) {
    require(std::abs(value) <= largest_exact && value == std::trunc(value),
            "expected whole numbers up to 2^24");
    all.push_back(static_cast<std::int64_t>(value));
  }
  return all;
}

inline tensor shape_of(const tensor& x) {
  tensor y({x.shape.size()});
  std::ranges::transform(x.shape, y.values.begin(),
                         [](std::size_t extent) { return static_cast<float>(extent); });
  return y;
}

inline tensor expand_dims(tensor x, std::int64_t axis) {
  x.shape.push_back(1);
  std::rotate(x.shape.begin() + static_cast<std::ptrdiff_t>(axis_of(x, axis)), x.shape.end() - 1,
              x.shape.end());
  return x;
}

/// The slices at `indices` along `axis`, which gives way to the axes `index_shape`.
inline tensor gather(const tensor& x, std::size_t axis, const integers& indices,
                     const dimensions& index_shape) {
  tensor y;
  y.shape = x.shape;
  y.shape.insert(y.shape.erase(y.shape.begin() + static_cast<std::ptrdiff_t>(axis)), index_shape.begin(),
                 index_shape.end());
  const std::size_t stride = stride_of(x, axis);
  for (std::size_t row = 0; row < product(std::span(x.shape).first(axis)); ++row) {
    for (const std::int64_t index : indices) {
      require(index >= 0 && std::cmp_less(index, x.shape[axis]), "an index is out of range");
      const std::size_t first = (row * x.shape[axis] + static_cast<std::size_t>(index)) * stride;
      const auto slice = std::span(x.values).subspan(first, stride);
      y.values.insert(y.values.end(), slice.begin(), slice.end());
    }
  }
  return y;
}

/// `count` slices along `axis`, which start at `first` and are `step` apart.
inline tensor slices(const tensor& x, std::size_t axis, std::size_t first, std::size_t count,
                     std::size_t step = 1) {
  integers indices;
  for (std::size_t i = 0; i < count; ++i) indices.push_back(static_cast<std::int64_t>(first + i * step));
  return gather(x, axis, indices, {count});
}

inline integers axes_from(const tensor& x, std::size_t first) {
  integers axes;
  for (std::size_t axis = first; axis < x.shape.size(); ++axis)
    axes.push_back(static_cast<std::int64_t>(axis));
  return axes;
}

/// The axes before `axis` become the rows, and the others the columns.
inline tensor as_matrix(tensor x, std::size_t axis) {
  x.shape = {product(std::span(x.shape).first(axis)), product(std::span(x.shape).subspan(axis))};
  return x;
}

/// The `axes` are left with one element each, or go unless `keep_axes`.
inline tensor mean_over(tensor x, const integers& axes, bool keep_axes) {
  std::vector<bool> averaged(x.shape.size());
  for (const std::int64_t along : axes) {
    const std::size_t axis = axis_of(x, along);
    const std::size_t count = x.shape[axis];
    const std::size_t stride = stride_of(x, axis);
    x.shape[axis] = 1;
    tensor sums(x.shape);
    for (std::size_t i = 0; i < x.values.size(); ++i)
      sums.values[i / stride / count * stride + i % stride] += x.values[i];
    x = map(sums, [&](float sum) { return sum / static_cast<float>(count); });
    averaged[axis] = true;
  }
  for (std::size_t axis = averaged.size(); !keep_axes && axis-- > 0;) {
    if (averaged[axis]) x.shape.erase(x.shape.begin() + static_cast<std::ptrdiff_t>(axis));
  }
  return x;
}

/// Axis `i` of the result is axis `axes[i]` of `x`.
inline tensor permuted(const tensor& x, const dimensions& axes) {
  dimensions shape;
  dimensions strides;
  for (const std::size_t axis : axes) {
    require(axis < x.shape.size() && std::ranges::count(axes, axis) == 1,
            "an axis is repeated or out of range");
    shape.push_back(x.shape[axis]);
    strides.push_back(stride_of(x, axis));
  }
  require(shape.size() == x.shape.size(), "the new order leaves out an axis");
  tensor y(shape);
  for (std::size_t i = 0; i < y.values.size(); ++i) {
    std::size_t offset = 0;
    for (std::size_t axis = shape.size(), rest = i; axis-- > 0; rest /= shape[axis])
      offset += rest % shape[axis] * strides[axis];
    y.values[i] = x.values[offset];
  }
  return y;
}

inline tensor transposed(const tensor& matrix) {
  require(matrix.shape.size() == 2, "expected a matrix");
  return permuted(matrix, {1, 0});
}

/// Multiplies the matrices in the last two axes, and broadcasts the other axes as numpy does.
inline tensor batched_matmul(const tensor& a, const tensor& b) {
  require(a.shape.size() >= 2 && b.shape.size() >= 2 && a.shape.back() == b.shape.end()[-2],
          "the matrices do not fit each other");
  const auto numbers = [](const tensor& stack) {
    tensor counted(dimensions(stack.shape.begin(), stack.shape.end() - 2));
    std::iota(counted.values.begin(), counted.values.end(), 0.0F);
    return counted;
  };
  const auto matrix = [](const tensor& stack, std::int64_t number) {
    tensor one(dimensions(stack.shape.end() - 2, stack.shape.end()));
    std::copy_n(stack.values.begin() + static_cast<std::ptrdiff_t>(number) * std::ssize(one.values),
                one.values.size(), one.values.begin());
    return one;
  };
  // Broadcasting the matrices' numbers says which two make each result.
  tensor y = zip(numbers(a), numbers(b), [](float first, float /*second*/) { return first; });
  const integers left = integers_in(y);
  const integers right =
      integers_in(zip(y, numbers(b), [](float /*first*/, float second) { return second; }));
  y.shape.insert(y.shape.end(), {a.shape.end()[-2], b.shape.back()});
  y.values.clear();
  for (std::size_t i = 0; i < left.size(); ++i) {
    const tensor one = matmul(matrix(a, left[i]), matrix(b, right[i]));
    y.values.insert(y.values.end(), one.values.begin(), one.values.end());
  }
  return y;
}

/// The indices of Python's `[begin:end:step]` on an axis of `size`.
inline integers slice_indices(std::int64_t size, std::optional<std::int64_t> begin,
                              std::optional<std::int64_t> end, std::int64_t step) {
  require(step != 0, "a stride is 0");
  step = std::clamp(step, -size - 1, size + 1);
  const std::int64_t lowest = step > 0 ? 0 : -1;
  const std::int64_t highest = lowest + size;
  const auto place = [&](std::int64_t index) {
    return std::clamp(index < 0 ? index + size : index, lowest, highest);
  };
  const std::int64_t first = begin ? place(*begin) : (step > 0 ? lowest : highest);
  const std::int64_t last = end ? place(*end) : (step > 0 ? highest : lowest);
  integers indices;
  for (std::int64_t i = first; step > 0 ? i < last : i > last; i += step) indices.push_back(i);
  return indices;
}

}  // namespace app
