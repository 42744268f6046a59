#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/graph.hpp>
#include <tenon/io.hpp>
#include <tenon/models/tensorflow/graph_file.hpp>
#include <tenon/models/tensorflow/ops/bind.hpp>
#include <tenon/models/tensorflow/plan.hpp>
#include <tenon/models/tensorflow/program.hpp>
#include <tenon/registry.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace tenon {
namespace detail {

/// Throws one error that lists every op of `steps` that is not `known`, with a node for each.
TENON_DECL void refuse_unknown_ops(const graph_index& graph, std::span<const std::size_t> steps,
                                   bool (*known)(std::string_view), std::span<const std::string_view> names);

template <class Variant, std::size_t Index>
Variant bind_alternative(node_binder& binder, const node_def& node, std::span<const edge> edges) {
  return Variant(std::in_place_index<Index>,
                 binder.bind<std::variant_alternative_t<Index, Variant>>(node, edges));
}

template <class Variant>
inline constexpr auto op_binders = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array{&bind_alternative<Variant, Index>...};
}(std::make_index_sequence<std::variant_size_v<Variant>>{});

template <class Registry>
tensorflow::program<Registry> make_program(const graph_def& def, const signature& named,
                                           const tensorflow::read_options& options) {
  const graph_index graph(def);
  graph_plan plan(graph, named, options);
  node_binder binder([&](edge from) { return plan.take_constant(from); },
                     {options.allow_lossy, options.unknown, options.limits});
  std::vector<tensorflow::step<Registry>> steps;
  steps.reserve(plan.steps.size());
  prefer_huge_pages(steps.data(), steps.capacity() * sizeof(steps[0]));
  try {
    for (const std::size_t node : plan.steps) {
      const std::optional<std::size_t> kind = Registry::index_of(graph[node].op);
      if (!kind) throw error(errc::unknown_name, "unknown op");
      const auto bind = op_binders<typename Registry::variant>[*kind];
      steps.push_back({graph[node].name, node, bind(binder, graph[node], plan.inputs_of(node))});
    }
  } catch (const error&) {
    // Unknown ops come before any other fault. Looking for them only now spares good graphs a pass.
    refuse_unknown_ops(graph, plan.steps, &Registry::contains, Registry::names());
    throw;
  }
  return {graph.size(), std::move(plan.inputs), std::move(plan.constants), std::move(steps),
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
  const detail::graph_file file = detail::parse_graph_file(
      detail::mapped_file(path).bytes(), path,
      {.unknown = options.unknown, .limits = options.limits, .progress = options.progress});
  return detail::located_in({.file = path.string()}, [&] {
    return detail::make_program<Registry>(file.graph, file.signature, options);
  });
}

}  // namespace tensorflow
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/read.ipp>
#endif
