#pragma once

#include <tenon/tensorflow.hpp>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "command_line.hpp"
#include "graph_math_ops.hpp"
#include "graph_shape_ops.hpp"
#include "graph_values.hpp"
#include "tensor.hpp"

namespace app {

using graph_ops = tenon::joined<graph::math_ops, graph::shape_ops>;

/// With no `wanted` outputs, gives the model's own.
inline named_tensors run_graph(const std::filesystem::path& path, named_tensors given,
                               const std::vector<std::string>& wanted) {
  const auto program = tenon::tensorflow::read<graph_ops>(path, {.outputs = wanted});
  graph::values values{tensors(program.node_count)};
  for (const auto& input : program.inputs) {
    values.of_node[input.node] =
        take_input(given, given.contains(input.key) ? input.key : input.name, input.shape);
  }
  refuse_spare_inputs(given);

  const auto compute = [&](const auto& node, const auto& fill) {
    try {
      fill(values.of_node[node.node]);
    } catch (const std::runtime_error& failure) {
      throw std::runtime_error(path.string() + ": " + node.name + ": " + failure.what());
    }
  };
  for (const auto& constant : program.constants) {
    compute(constant, [&](tensor& y) { tenon::copy(constant.value, y, {.allow_lossy = true}); });
  }
  for (const auto& step : program.steps) {
    compute(step, [&](tensor& y) { y = std::visit([&](const auto& op) { return op(values); }, step.op); });
  }

  named_tensors outputs;
  for (const auto& output : program.outputs) outputs[output.name] = values[output.from];
  return outputs;
}

}  // namespace app
