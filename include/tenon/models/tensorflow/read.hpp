#pragma once

#include <tenon/base/borrowed_bytes.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/graph.hpp>
#include <tenon/graph/steps.hpp>
#include <tenon/io.hpp>
#include <tenon/models/tensorflow/graph_file.hpp>
#include <tenon/models/tensorflow/ops/bind.hpp>
#include <tenon/models/tensorflow/plan.hpp>
#include <tenon/models/tensorflow/program.hpp>
#include <tenon/registry.hpp>

#include <filesystem>
#include <utility>

namespace tenon {
namespace detail {

template <class Registry>
tensorflow::program<Registry> make_program(const graph_def& def, const signature& named,
                                           const tensorflow::read_options& options) {
  graph_plan plan(def, named, {&Registry::index_of, Registry::names()}, options);
  auto steps = bind_steps<Registry>(plan, plan.steps, options);
  return {def.node.size(), std::move(plan.inputs), std::move(plan.constants), std::move(steps),
          std::move(plan.outputs)};
}

}  // namespace detail

namespace tensorflow {

/// The nodes that the outputs need, as the op structs of `Registry`.
template <detail::registry_type Registry>
[[nodiscard]] program<Registry> read(const graph_def& graph, const read_options& options = {}) {
  return detail::make_program<Registry>(graph, {}, options);
}

/// The same from a `.pbtxt`, `.pb` or `.json` GraphDef, or a TensorFlow.js model.json with its shards.
template <detail::registry_type Registry>
[[nodiscard]] program<Registry> read(const std::filesystem::path& path, const read_options& options = {}) {
  const detail::graph_file file = detail::read_graph_file(
      path, {.unknown = options.unknown, .limits = options.limits, .progress = options.progress});
  return detail::located_in({.file = detail::path_text(path)}, [&] {
    return detail::make_program<Registry>(file.graph, file.signature, options);
  });
}

/// The same for a file's contents, which are copied. A model.json has no folder to find its shards in.
template <detail::registry_type Registry>
[[nodiscard]] program<Registry> read_bytes(detail::borrowed_bytes bytes, const read_options& options = {}) {
  const detail::graph_file file = detail::parse_graph_file(
      bytes.chars(), {},
      {.unknown = options.unknown, .limits = options.limits, .progress = options.progress});
  return detail::make_program<Registry>(file.graph, file.signature, options);
}

}  // namespace tensorflow
}  // namespace tenon
