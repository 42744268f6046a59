#pragma once

#include <tenon/formats/tflite/constants.hpp>
#include <tenon/models/tflite/nodes.hpp>
#include <tenon/models/tflite/program.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tenon {
namespace detail {

TENON_DECL tflite::tensor_info describe_tflite_tensor(const tflite_model& model, const tflite_subgraph& graph,
                                                      const tflite_tensor& tensor, tflite_budget& budget) {
  tflite::tensor_info info{budget.copy(tensor.name()), tensor.type().elements};
  located_in({.path = info.name}, [&] {
    const auto shape = tensor.shape_signature().empty() ? tensor.shape() : tensor.shape_signature();
    budget.spend(sizeof(tflite::graph_input) + std::uint64_t{shape.size()} * sizeof(std::int64_t));
    if (!shape.empty() || tensor.has_rank() || model.has_data(tensor))
      info.shape = shape.to_vector<std::int64_t>();
    if (tensor.is_quantized()) info.quantization = tflite_quantization_of(model, graph, tensor, budget);
  });
  return info;
}

/// Calls `use(node, its subgraph, a budget)`.
auto with_tflite_node(const tflite_nodes* nodes, std::size_t node, const auto& use) {
  if (nodes == nullptr || node >= nodes->list.size() || nodes->list[node].role == node_role::nothing)
    throw error(errc::invalid_argument, {"this program has no node ", node});
  return located_in({.file = nodes->model.file().name()}, [&] {
    tflite_budget budget(nodes->model, nodes->bounds);
    return use(nodes->list[node], nodes->model.subgraph(nodes->list[node].subgraph), budget);
  });
}

inline tflite_tensor tflite_tensor_at(edge from, const tflite_node& node, const tflite_subgraph& graph) {
  std::int64_t index = from.output == 0 ? std::int64_t{node.position} : tflite_no_tensor;
  if (node.role == node_role::step) {
    const tflite_indices results = tflite_operator{graph.operators()[node.position]}.outputs();
    index = from.output < results.size() ? results[from.output] : tflite_no_tensor;
  }
  if (index == tflite_no_tensor)
    throw error(errc::invalid_argument, {"node ", from.node, " has no output ", from.output});
  return graph.tensor(graph.position_of(index));
}

}  // namespace detail

namespace tflite {

TENON_DECL tensor_info model_info::tensor_at(edge from) const {
  return detail::with_tflite_node(
      nodes_.get(), from.node, [&](const auto& node, const auto& graph, auto& budget) {
        return detail::describe_tflite_tensor(nodes_->model, graph,
                                              detail::tflite_tensor_at(from, node, graph), budget);
      });
}

TENON_DECL stored_view model_info::stored_at(edge from) const {
  return detail::with_tflite_node(
      nodes_.get(), from.node, [&](const auto& node, const auto& graph, auto& budget) {
        if (node.role != detail::node_role::constant)
          throw error(errc::invalid_argument, {"node ", from.node, " is not a constant"});
        stored_view stored =
            detail::tflite_stored(nodes_->model, detail::tflite_tensor_at(from, node, graph), budget);
        if (!stored.owner) stored.owner = nodes_;
        return stored;
      });
}

TENON_DECL std::vector<tensor_info> model_info::intermediates_of(std::size_t step) const {
  return detail::with_tflite_node(nodes_.get(), step, [&](const auto& node, const auto& graph, auto& budget) {
    std::vector<tensor_info> all;
    if (node.role != detail::node_role::step) return all;
    const auto inner = detail::tflite_operator{graph.operators()[node.position]}.intermediates();
    for (std::size_t i = 0; i < inner.size(); ++i)
      all.push_back(detail::describe_tflite_tensor(nodes_->model, graph,
                                                   graph.tensor(graph.position_of(inner[i])), budget));
    return all;
  });
}

}  // namespace tflite
}  // namespace tenon
