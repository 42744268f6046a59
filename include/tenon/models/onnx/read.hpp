#pragma once

#include <tenon/base/borrowed_bytes.hpp>
#include <tenon/codecs/registry/registry.hpp>
#include <tenon/error.hpp>
#include <tenon/graph/steps.hpp>
#include <tenon/models/onnx/files.hpp>
#include <tenon/models/onnx/plan.hpp>
#include <tenon/models/onnx/program.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <utility>

namespace tenon {
namespace detail {

template <class Registry>
onnx::program<Registry> make_onnx_program(const std::shared_ptr<onnx_tensors>& model,
                                          const onnx::read_options& options) {
  return located_in({.file = model->name()}, [&] {
    onnx_plan plan(*model, onnx_structs::of(Registry{}), options);
    const auto bind = [&](onnx_plan::planned_graph& graph) {
      return onnx::graph<Registry>{std::move(graph.inputs), bind_steps<Registry>(plan, graph.steps, options),
                                   std::move(graph.outputs)};
    };
    onnx::program<Registry> program;
    onnx::graph<Registry> main = bind(plan.graphs.front());
    for (std::size_t i = 1; i < plan.graphs.size(); ++i) program.subgraphs.push_back(bind(plan.graphs[i]));
    program.node_count = plan.node_count();
    program.inputs = std::move(main.inputs);
    program.constants = std::move(plan.constants);
    program.steps = std::move(main.steps);
    program.outputs = std::move(main.outputs);
    program.storage = model;
    return program;
  });
}

}  // namespace detail

namespace onnx {

/// The nodes that the outputs need, as the op structs of `Registry`, from a binary, text or JSON model.
template <detail::registry_type Registry>
[[nodiscard]] program<Registry> read(const std::filesystem::path& path, const read_options& options = {}) {
  return detail::with_newest(detail::stored_file(path), [&](const detail::stored_file& newest) {
    return detail::make_onnx_program<Registry>(detail::open_onnx_model(newest, options.limits), options);
  });
}

/// The same for a file's contents, which must outlive the program and its views. No weight may be external.
template <detail::registry_type Registry>
[[nodiscard]] program<Registry> read_bytes(detail::borrowed_bytes bytes, const read_options& options = {}) {
  const auto model = detail::open_onnx_model(detail::stored_file::in_memory(bytes.chars()), options.limits);
  return detail::make_onnx_program<Registry>(model, options);
}

/// The same from a model in memory. The program has its own copy of the weights that the model holds.
template <detail::registry_type Registry>
[[nodiscard]] program<Registry> read(const model_proto& model, const read_options& options = {}) {
  return detail::make_onnx_program<Registry>(detail::open_onnx_model(model, options.limits), options);
}

}  // namespace onnx
}  // namespace tenon
