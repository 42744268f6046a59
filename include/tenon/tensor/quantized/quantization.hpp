#pragma once

#include <tenon/tensor/dtype.hpp>

#include <cstddef>
#include <vector>

namespace tenon {

/// What a tensor of integers stands for: a value is `scale * (integer - zero_point)`.
struct quantization {
  tenon::dtype dtype = tenon::dtype::int8;  ///< Of the integers.
  std::vector<float> scales{};              ///< One for the whole tensor, or one for each index along `axis`.
  std::vector<float> zero_points{};         ///< None, one for the whole tensor, or one for each scale.
  std::size_t axis = 0;
  /// Unless it is 0, each run of this many values along `axis` has a scale of its own. The scales are then in
  /// row-major order.
  std::size_t block_size = 0;

  friend bool operator==(const quantization&, const quantization&) = default;
};

}  // namespace tenon
