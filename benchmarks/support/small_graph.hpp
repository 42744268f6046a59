#pragma once

#include <tenon/graph.hpp>

#include <cstddef>
#include <string>

/// A chain of nodes that `print` turns into about 200 bytes.
inline std::string small_graph(const auto& print) {
  tenon::graph_def graph;
  while (print(graph).size() < 180) {
    const std::size_t count = graph.node.size();
    tenon::node_def node{.name = "dense/Relu_" + std::to_string(count), .op = "Relu"};
    node.input = {count == 0 ? "x" : graph.node.back().name};
    node.attr["T"].type = tenon::data_type::DT_FLOAT;
    graph.node.push_back(node);
  }
  return print(graph);
}
