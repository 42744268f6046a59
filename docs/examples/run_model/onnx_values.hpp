#pragma once

#include <tenon/onnx.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "index_kernels.hpp"
#include "tensor.hpp"

namespace app::onnx {

using tenon::input;

/// This program keeps integers in its float tensors, and only division has to tell them apart.
struct value {
  tensor elements;
  bool is_integer = false;
};

using value_list = std::vector<value>;

inline bool holds_integers(tenon::dtype type) {
  return tenon::is_lossless(type, tenon::dtype::int64) || type == tenon::dtype::uint64;
}

inline value value_of(const tenon::stored_view& stored) {
  value result{.elements = {}, .is_integer = holds_integers(stored.dtype)};
  tenon::copy(stored, result.elements, {.allow_lossy = true});
  return result;
}

inline float only_number(const tensor& x) {
  require(x.values.size() == 1, "expected one number");
  return x.values.front();
}

/// The outputs of each node that has run, in all graphs: a subgraph reads an outer value like any other.
struct values {
  std::vector<value_list> of_node;
  /// Runs a subgraph on arguments, and gives its outputs.
  std::function<value_list(tenon::onnx::subgraph, value_list)> call{};

  [[nodiscard]] const value& at(tenon::edge from) const {
    require(static_cast<std::size_t>(from.output) < of_node[from.node].size(),
            "an input names an output that its op does not have");
    return of_node[from.node][static_cast<std::size_t>(from.output)];
  }

  template <int Index>
  const tensor& operator[](const input<Index>& one) const {
    return at(one.from).elements;
  }

  /// A constant has its exact value already. Any other was computed by an earlier step.
  template <int Index>
  integers operator[](const input<Index, integers>& one) const {
    return one.value ? *one.value : integers_in(at(one.from).elements);
  }

  template <int Index>
  std::optional<integers> operator[](const std::optional<input<Index, integers>>& one) const {
    return one ? std::optional((*this)[*one]) : std::nullopt;
  }

  template <int Index>
  [[nodiscard]] float number_or(const std::optional<input<Index>>& one, float absent) const {
    return one ? only_number((*this)[*one]) : absent;
  }
};

}  // namespace app::onnx
