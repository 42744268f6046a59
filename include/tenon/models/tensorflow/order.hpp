#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/graph/order.hpp>
#include <tenon/models/tensorflow/graph_index.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {
namespace detail {

/// A GraphDef as `depth_first_order` sees it.
class graph_def_needs {
 public:
  explicit graph_def_needs(const graph_index& graph) : graph_(graph) {}

  [[nodiscard]] std::size_t size() const { return graph_.size(); }
  [[nodiscard]] std::size_t need_count(std::size_t node) const { return graph_.edges(node).size(); }

  [[nodiscard]] std::size_t needed(std::size_t node, std::size_t index) const {
    const std::size_t source = graph_.edges(node)[index].node;
    if (source == edge::dangling) throw dangling_input(graph_[node]);
    return source;
  }

  [[nodiscard]] bool ends_loop(std::size_t node) const {
    const std::string_view op = graph_[node].op;
    return op == "NextIteration" || op == "RefNextIteration";
  }

  [[nodiscard]] error cycle(std::span<const std::size_t> circle) const {
    const auto name = [&](std::size_t node) { return in_quotes(graph_[node].name); };
    return node_error(errc::cycle, graph_[circle.front()],
                      "this node depends on itself: " + cycle_text(circle, name));
  }

 private:
  [[nodiscard]] error dangling_input(const node_def& node) const {
    const auto culprit = std::ranges::find_if(
        node.input, [&](const std::string& text) { return !graph_.find(parse_input(text).node); });
    return node_error(errc::missing, node, "its input " + in_quotes(*culprit) + " names no node");
  }

  const graph_index& graph_;
};

using graph_walk = depth_first_order<graph_def_needs>;

}  // namespace detail

/// The positions of all nodes, each after its inputs and controls. Edges from a NextIteration are ignored.
[[nodiscard]] TENON_DECL std::vector<std::size_t> running_order(const graph_index& graph);

/// The same for the nodes that `outputs` need.
[[nodiscard]] TENON_DECL std::vector<std::size_t> running_order(const graph_index& graph,
                                                                const std::vector<std::string>& outputs);

/// `graph` with only the nodes that `outputs` need, in the order that they had.
[[nodiscard]] TENON_DECL graph_def prune(graph_def graph, const std::vector<std::string>& outputs);

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/order.ipp>
#endif
