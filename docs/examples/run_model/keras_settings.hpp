#pragma once

// The words that Keras's settings use.

#include <tenon/reflect.hpp>

#include <array>
#include <cmath>

#include "kernels.hpp"
#include "tensor.hpp"

namespace app::keras {

enum class function { linear, relu, relu6, elu, gelu, sigmoid, softmax, softplus, swish, tanh };
enum class border { valid, same };
enum class merging { concat, sum, mul, ave };

}  // namespace app::keras

template <>
struct tenon::describe<app::keras::function> {
  using enum app::keras::function;
  static constexpr std::array values{value<linear>,  value<relu>,     value<relu6>,
                                     value<elu>,     value<gelu>,     value<sigmoid>,
                                     value<softmax>, value<softplus>, value<swish>.alias("silu"),
                                     value<tanh>};
};

template <>
struct tenon::describe<app::keras::border> {
  static constexpr std::array values{value<app::keras::border::valid>, value<app::keras::border::same>};
};

template <>
struct tenon::describe<app::keras::merging> {
  using enum app::keras::merging;
  static constexpr std::array values{value<concat>, value<sum>, value<mul>, value<ave>};
};

namespace app::keras {

inline tensor activate(function which, const tensor& x) {
  switch (which) {
    case function::linear:
      break;
    case function::relu:
      return map(x, relu);
    case function::relu6:
      return map(x, relu6);
    case function::elu:
      return map(x, elu);
    case function::gelu:
      return map(x, gelu);
    case function::sigmoid:
      return map(x, sigmoid);
    case function::softmax:
      return softmax(x);
    case function::softplus:
      return map(x, softplus);
    case function::swish:
      return map(x, [](float v) { return v * sigmoid(v); });
    case function::tanh:
      return map(x, [](float v) { return std::tanh(v); });
  }
  return x;
}

}  // namespace app::keras
