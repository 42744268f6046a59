#pragma once

#include <tenon/tflite.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "kernels.hpp"
#include "tensor.hpp"

namespace app::tflite {

using tenon::input;

/// The outputs of each node that has run, in all subgraphs.
struct values {
  std::vector<tensors> of_node;
  /// Runs a subgraph on arguments, and gives its outputs.
  std::function<tensors(std::size_t, tensors)> call{};

  const tensor& operator[](tenon::edge from) const {
    require(from.output < of_node[from.node].size(), "an input names an output that its op does not have");
    return of_node[from.node][from.output];
  }

  template <int Index>
  const tensor& operator[](const input<Index>& one) const {
    return (*this)[one.from];
  }

  template <int Start>
  tensors operator[](const tenon::inputs<Start>& several) const {
    tensors all;
    for (const tenon::edge from : several.from) all.push_back((*this)[from]);
    return all;
  }

  [[nodiscard]] tensor plus_bias(const tensor& y, const std::optional<input<2>>& bias) const {
    return bias ? add(y, (*this)[*bias]) : y;
  }
};

/// Many ops end with an activation, which their option `fused_activation_function` names.
inline tensor activated(tensor x, std::string_view function) {
  if (function == "NONE") return x;
  if (function == "RELU") return map(std::move(x), relu);
  if (function == "RELU6") return map(std::move(x), relu6);
  require(function == "RELU_N1_TO_1", "the fused activation is NONE, RELU, RELU6 or RELU_N1_TO_1");
  return map(std::move(x), [](float number) { return std::clamp(number, -1.0F, 1.0F); });
}

}  // namespace app::tflite
