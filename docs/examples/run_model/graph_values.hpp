#pragma once

#include <tenon/ops.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "index_kernels.hpp"
#include "tensor.hpp"

namespace app::graph {

/// The result of each node that has run. Every op of this program has one output.
struct values {
  tensors of_node;

  const tensor& operator[](tenon::edge from) const {
    require(from.output == 0, "an input names an output that its op does not have");
    return of_node[from.node];
  }

  template <int Index>
  const tensor& operator[](const tenon::input<Index>& input) const {
    return (*this)[input.from];
  }

  /// A constant has its value already. Any other was computed by an earlier step.
  template <int Index>
  integers operator[](const tenon::input<Index, integers>& input) const {
    return input.value ? *input.value : integers_in((*this)[input.from]);
  }

  template <int Index>
  std::int64_t operator[](const tenon::input<Index, std::int64_t>& input) const {
    const integers one = input.value ? integers{*input.value} : integers_in((*this)[input.from]);
    require(one.size() == 1, "expected one number");
    return one.front();
  }

  template <int Start, int End>
  tensors operator[](const tenon::inputs<Start, End>& inputs) const {
    tensors all;
    for (const tenon::edge from : inputs.from) all.push_back((*this)[from]);
    return all;
  }
};

}  // namespace app::graph
