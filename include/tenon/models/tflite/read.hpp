#pragma once

#include <tenon/base/borrowed_bytes.hpp>
#include <tenon/codecs/registry/registry.hpp>
#include <tenon/error.hpp>
#include <tenon/graph/steps.hpp>
#include <tenon/models/tflite/plan.hpp>
#include <tenon/models/tflite/program.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <utility>

namespace tenon {
namespace detail {

template <class T>
concept takes_quantized = requires { requires T::takes_quantized; };

template <class... Classes>
tflite_structs tflite_structs_of(registry<Classes...> /*tag*/) {
  static constexpr std::array<bool, sizeof...(Classes)> quantized{takes_quantized<Classes>...};
  return {&registry<Classes...>::index_of, registry<Classes...>::names(), quantized};
}

template <class Registry>
tflite::program<Registry> make_tflite_program(const tflite_model& model,
                                              const tflite::read_options& options) {
  return located_in({.file = model.file().name()}, [&] {
    tflite_budget budget(model, options.limits);
    tflite_plan plan(model, budget, tflite_structs_of(Registry{}), options);
    const program_options binding{
        .allow_lossy = options.allow_lossy, .unknown = options.unknown, .limits = options.limits};
    tflite::program<Registry> program;
    program.subgraphs.reserve(plan.layout.graphs.size());
    for (tflite_planned_graph& graph : plan.layout.graphs) {
      program.subgraphs.push_back({std::move(graph.inputs), bind_steps<Registry>(plan, graph.steps, binding),
                                   std::move(graph.outputs)});
    }
    tflite::graph<Registry> main = std::exchange(program.subgraphs[plan.layout.main], {});
    program.node_count = plan.node_count();
    program.inputs = std::move(main.inputs);
    program.constants = std::move(plan.layout.constants);
    program.steps = std::move(main.steps);
    program.outputs = std::move(main.outputs);
    plan.describe(program);
    return program;
  });
}

}  // namespace detail

namespace tflite {

/// The ops of one signature, as the op structs of `Registry`. The weights stay in the mapped file.
template <detail::registry_type Registry>
[[nodiscard]] program<Registry> read(const std::filesystem::path& path, const read_options& options = {}) {
  return detail::make_tflite_program<Registry>(detail::tflite_model(detail::stored_file(path)), options);
}

/// The same for a file's contents, which must outlive the program and its views.
template <detail::registry_type Registry>
[[nodiscard]] program<Registry> read_bytes(detail::borrowed_bytes bytes, const read_options& options = {}) {
  return detail::make_tflite_program<Registry>(
      detail::tflite_model(detail::stored_file::in_memory(bytes.chars())), options);
}

}  // namespace tflite
}  // namespace tenon
