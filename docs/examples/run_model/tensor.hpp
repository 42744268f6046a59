#pragma once

// The program's own tensor, and all that tenon needs to know of it.

#include <tenon/tensor.hpp>

#include <cstddef>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace app {

using dimensions = std::vector<std::size_t>;

inline void require(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

inline std::size_t product(std::span<const std::size_t> extents) {
  std::size_t count = 1;
  for (const std::size_t extent : extents)
    require(!__builtin_mul_overflow(count, extent, &count), "a tensor is too large");
  return count;
}

/// Row-major. Images are batch, height, width, channels.
struct tensor {
  tensor() = default;
  explicit tensor(dimensions extents, float fill = 0)
      : shape(std::move(extents)), values(product(shape), fill) {}

  dimensions shape{0};
  std::vector<float> values;
};

using tensors = std::vector<tensor>;
using named_tensors = std::map<std::string, tensor>;

}  // namespace app

template <>
struct tenon::tensor_traits<app::tensor> {
  static auto* data(auto& t) { return t.values.data(); }
  static const auto& shape(const app::tensor& t) { return t.shape; }
  static void resize(app::tensor& t, std::span<const std::size_t> shape) {
    t = app::tensor({shape.begin(), shape.end()});
  }
};
