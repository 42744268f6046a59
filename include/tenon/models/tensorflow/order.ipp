#pragma once

#include <tenon/error.hpp>
#include <tenon/models/tensorflow/order.hpp>

#include <cstddef>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

namespace tenon {

TENON_DECL std::vector<std::size_t> running_order(const graph_index& graph) {
  detail::graph_walk walk{detail::graph_def_needs(graph)};
  walk.visit_all();
  return std::move(walk).order();
}

TENON_DECL std::vector<std::size_t> running_order(const graph_index& graph,
                                                  const std::vector<std::string>& outputs) {
  detail::graph_walk walk{detail::graph_def_needs(graph)};
  for (const std::string& name : outputs) walk.visit(graph.at(name).node);
  return std::move(walk).order();
}

TENON_DECL graph_def prune(graph_def graph, const std::vector<std::string>& outputs) {
  const graph_index index(graph);
  std::vector<std::size_t> roots(outputs.size());
  for (std::size_t i = 0; i < roots.size(); ++i) roots[i] = index.at(outputs[i]).node;
  const std::vector<bool> needed = detail::needed_nodes(detail::graph_def_needs(index), roots);
  std::vector<node_def> nodes;
  for (std::size_t node = 0; node < needed.size(); ++node) {
    if (needed[node]) nodes.push_back(std::move(graph.node[node]));
  }
  graph.node = std::move(nodes);
  return graph;
}

}  // namespace tenon
