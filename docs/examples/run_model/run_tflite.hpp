#pragma once

#include <tenon/tflite.hpp>

#include <cstddef>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "command_line.hpp"
#include "tensor.hpp"
#include "tflite_image_ops.hpp"
#include "tflite_math_ops.hpp"
#include "tflite_values.hpp"

namespace app {
namespace tflite {

using all_ops = tenon::joined<math_ops, image_ops>;

inline tensors as_tensors(tensors several) { return several; }
inline tensors as_tensors(tensor one) { return {std::move(one)}; }

/// Runs the main graph or a subgraph, whose inputs are in their slots.
tensors run_steps(const auto& graph, values& v) {
  for (const auto& step : graph.steps) {
    try {
      v.of_node[step.node] = std::visit([&](const auto& op) { return as_tensors(op(v)); }, step.op);
    } catch (const std::runtime_error& failure) {
      throw std::runtime_error(step.name + ": " + failure.what());
    }
  }
  tensors results;
  for (const auto& output : graph.outputs) results.push_back(v[output.from]);
  return results;
}

}  // namespace tflite

/// With no `signature`, runs the first. With no `wanted` outputs, gives the signature's own.
inline named_tensors run_tflite(const std::filesystem::path& path, named_tensors given,
                                const std::vector<std::string>& wanted, const std::string& signature) {
  const auto program =
      tenon::tflite::read<tflite::all_ops>(path, {.signature = signature, .outputs = wanted});
  tflite::values values{std::vector<tensors>(program.node_count)};
  values.call = [&](std::size_t index, tensors arguments) {
    const auto& graph = program.subgraphs[index];
    require(arguments.size() == graph.inputs.size(), "the subgraph has another number of inputs");
    for (std::size_t i = 0; i < arguments.size(); ++i)
      values.of_node[graph.inputs[i].node] = {std::move(arguments[i])};
    return tflite::run_steps(graph, values);
  };

  for (const auto& input : program.inputs) {
    const bool by_name = given.contains(input.name) && !given.contains(input.key);
    values.of_node[input.node] = {take_input(given, by_name ? input.name : input.key, input.shape)};
  }
  refuse_spare_inputs(given);

  try {
    require(program.variables.empty(), "none of this program's ops keeps a state in variables");
    for (const auto& constant : program.constants)
      tenon::copy(constant.value, values.of_node[constant.node].emplace_back(), {.allow_lossy = true});
    tensors results = tflite::run_steps(program, values);
    named_tensors outputs;
    for (std::size_t i = 0; i < results.size(); ++i) outputs[program.outputs[i].key] = std::move(results[i]);
    return outputs;
  } catch (const std::runtime_error& failure) {
    throw std::runtime_error(path.string() + ": " + failure.what());
  }
}

}  // namespace app
