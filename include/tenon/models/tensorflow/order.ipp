#pragma once

#include <tenon/error.hpp>
#include <tenon/models/tensorflow/order.hpp>

#include <algorithm>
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
  std::vector<std::size_t> kept = running_order(graph_index(graph), outputs);
  std::ranges::sort(kept);
  std::vector<node_def> nodes;
  nodes.reserve(kept.size());
  for (const std::size_t node : kept) nodes.push_back(std::move(graph.node[node]));
  graph.node = std::move(nodes);
  return graph;
}

}  // namespace tenon
