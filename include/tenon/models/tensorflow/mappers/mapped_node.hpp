#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/config.hpp>
#include <tenon/models/tensorflow/mappers/mapper.hpp>
#include <tenon/models/tensorflow/schema/node_def.hpp>

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tenon {

/// A parameter that comes from the inputs of its node.
struct input_param {
  param_type type = param_type::tensor;
  int start = 0;
  std::optional<int> end{};
  config default_value{};  ///< For a node that lacks the input; null if there is none.

  bool operator==(const input_param&) const = default;
};

struct attr_param {
  param_type type = param_type::number;
  config value{};  ///< Null if the node lacks the attribute and the mapper has no default.

  bool operator==(const attr_param&) const = default;
};

/// A node with its inputs and attributes under the names that its mapper gives them.
struct mapped_node {
  std::string name{};
  std::string op{};
  std::string category{};
  std::vector<std::string> input_names{};    ///< The data inputs, which input parameters index.
  std::vector<std::string> control_names{};  ///< Without their `^`.
  std::map<std::string, input_param, std::less<>> input_params{};
  std::map<std::string, attr_param, std::less<>> attr_params{};

  bool operator==(const mapped_node&) const = default;
};

[[nodiscard]] TENON_DECL mapped_node map_node(const node_def& node, const op_mapper& mapper);

/// By the mapper for the node's op.
[[nodiscard]] TENON_DECL mapped_node map_node(const node_def& node, std::span<const op_mapper> mappers);

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/mappers/mapped_node.ipp>
#endif
