#pragma once

#include <tenon/onnx.hpp>

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "command_line.hpp"
#include "onnx_control_ops.hpp"
#include "onnx_image_ops.hpp"
#include "onnx_index_ops.hpp"
#include "onnx_math_ops.hpp"
#include "onnx_shape_ops.hpp"
#include "onnx_values.hpp"
#include "tensor.hpp"

namespace app {
namespace onnx {

/// Constant and Identity need no struct: tenon resolves them.
using all_ops = tenon::joined<math_ops, image_ops, shape_ops, index_ops, control_ops>;

/// An op that gives plain tensors gives the kind of number that its input `x` holds.
template <class Op>
value_list outputs_of(const Op& op, const values& v) {
  auto result = op(v);
  if constexpr (std::same_as<decltype(result), tensor>) {
    return {{std::move(result), v.at(op.x.from).is_integer}};
  } else if constexpr (std::same_as<decltype(result), tensors>) {
    value_list all;
    for (tensor& one : result) all.push_back({std::move(one), v.at(op.x.from).is_integer});
    return all;
  } else {
    return {std::move(result)};
  }
}

/// Fills the slot of a step or a constant. An error names it.
void compute(values& v, const auto& node, const auto& outputs) {
  try {
    v.of_node[node.node] = outputs();
  } catch (const std::runtime_error& failure) {
    throw std::runtime_error(node.name + ": " + failure.what());
  }
}

/// Runs the main graph or a subgraph, whose inputs are in their slots.
value_list run_steps(const auto& graph, values& v) {
  for (const auto& step : graph.steps)
    compute(v, step, [&] { return std::visit([&](const auto& op) { return outputs_of(op, v); }, step.op); });
  value_list results;
  for (const auto& output : graph.outputs) results.push_back(v.at(output.from));
  return results;
}

}  // namespace onnx

/// With no `wanted` outputs, gives the model's own.
inline named_tensors run_onnx(const std::filesystem::path& path, named_tensors given,
                              const std::vector<std::string>& wanted) {
  const auto program = tenon::onnx::read<onnx::all_ops>(path, {.outputs = wanted});
  onnx::values values{std::vector<onnx::value_list>(program.node_count)};
  values.call = [&](tenon::onnx::subgraph which, onnx::value_list arguments) {
    const auto& graph = program.subgraphs[which.index];
    require(arguments.size() == graph.inputs.size(), "the subgraph has another number of inputs");
    for (std::size_t i = 0; i < arguments.size(); ++i)
      values.of_node[graph.inputs[i].node] = {std::move(arguments[i])};
    return onnx::run_steps(graph, values);
  };

  for (const auto& input : program.inputs) {
    if (input.default_value && !given.contains(input.name)) {
      values.of_node[input.node] = {onnx::value_of(*input.default_value)};
    } else {
      values.of_node[input.node] = {
          {take_input(given, input.name, input.shape), input.dtype && onnx::holds_integers(*input.dtype)}};
    }
  }
  refuse_spare_inputs(given);

  try {
    for (const auto& constant : program.constants)
      onnx::compute(values, constant, [&] { return onnx::value_list{onnx::value_of(constant.value)}; });
    onnx::value_list results = onnx::run_steps(program, values);
    named_tensors outputs;
    for (std::size_t i = 0; i < results.size(); ++i)
      outputs[program.outputs[i].name] = std::move(results[i].elements);
    return outputs;
  } catch (const std::runtime_error& failure) {
    throw std::runtime_error(path.string() + ": " + failure.what());
  }
}

}  // namespace app
