#pragma once

#include <tenon/error.hpp>
#include <tenon/models/tensorflow/graph_index.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

/// A depth-first walk that lists each node after its inputs. Its stack is on the heap: chains can be long.
class graph_walk {
 public:
  explicit graph_walk(const graph_index& graph) : graph_(graph), states_(graph.size(), state::unseen) {
    order_.reserve(graph.size());
  }

  /// The caller supplies the value of `node`, so the walk does not go on to its inputs.
  void feed(std::size_t node) { states_[node] = state::fed; }

  /// Lists `root` and all that it needs.
  void visit(std::size_t root) {
    walk_from(root);
    while (!loop_ends_.empty()) {
      const std::size_t next = loop_ends_.back();
      loop_ends_.pop_back();
      walk_from(next);
    }
  }

  void visit_all() {
    for (std::size_t node = 0; node < graph_.size(); ++node) walk_from(node);
  }

  std::vector<std::size_t> order() && { return std::move(order_); }

 private:
  enum class state : std::uint8_t { unseen, fed, open, listed };

  struct frame {
    std::uint32_t node;
    std::uint32_t next_edge;
  };

  void walk_from(std::size_t root) {
    enter(root);
    while (!stack_.empty()) {
      const std::size_t node = stack_.back().node;
      const auto edges = graph_.edges(node);
      if (stack_.back().next_edge == edges.size()) {
        stack_.pop_back();
        list(node);
        continue;
      }
      const std::size_t source = edges[stack_.back().next_edge++].node;
      if (source == edge::dangling) throw dangling_input(graph_[node]);
      if (states_[source] == state::listed) continue;
      if (graph_[source].op == "NextIteration" || graph_[source].op == "RefNextIteration") {
        loop_ends_.push_back(source);
      } else {
        enter(source);
      }
    }
  }

  void enter(std::size_t node) {
    if (states_[node] == state::open) throw cycle_through(node);
    if (states_[node] == state::fed) list(node);
    if (states_[node] == state::listed) return;
    states_[node] = state::open;
    stack_.push_back({static_cast<std::uint32_t>(node), 0});
  }

  void list(std::size_t node) {
    states_[node] = state::listed;
    order_.push_back(node);
  }

  [[nodiscard]] error dangling_input(const node_def& node) const {
    const auto culprit = std::ranges::find_if(
        node.input, [&](const std::string& text) { return !graph_.find(parse_input(text).node); });
    return node_error(errc::missing, node, "its input " + in_quotes(*culprit) + " names no node");
  }

  [[nodiscard]] error cycle_through(std::size_t node) const {
    constexpr std::size_t most_shown = 8;
    std::string path = in_quotes(graph_[node].name);
    std::size_t shown = 0;
    for (auto step = stack_.rbegin(); step->node != node && shown <= most_shown; ++step, ++shown) {
      path += " -> " + (shown < most_shown ? in_quotes(graph_[step->node].name) : "...");
    }
    return node_error(errc::cycle, graph_[node],
                      "this node depends on itself: " + path + " -> " + in_quotes(graph_[node].name));
  }

  const graph_index& graph_;
  std::vector<state> states_;
  std::vector<frame> stack_;
  std::vector<std::size_t> loop_ends_;  // NextIteration nodes: needed, but not before those that name them.
  std::vector<std::size_t> order_;
};

}  // namespace detail

/// The positions of all nodes, each after its inputs and controls but those from a NextIteration.
[[nodiscard]] inline std::vector<std::size_t> running_order(const graph_index& graph) {
  detail::graph_walk walk(graph);
  walk.visit_all();
  return std::move(walk).order();
}

/// The same for the nodes that `outputs` need.
[[nodiscard]] inline std::vector<std::size_t> running_order(const graph_index& graph,
                                                            const std::vector<std::string>& outputs) {
  detail::graph_walk walk(graph);
  for (const std::string& name : outputs) walk.visit(graph.at(name).node);
  return std::move(walk).order();
}

/// `graph` with only the nodes that `outputs` need, in the order that they had.
[[nodiscard]] inline graph_def prune(graph_def graph, const std::vector<std::string>& outputs) {
  std::vector<std::size_t> kept = running_order(graph_index(graph), outputs);
  std::ranges::sort(kept);
  std::vector<node_def> nodes;
  nodes.reserve(kept.size());
  for (const std::size_t node : kept) nodes.push_back(std::move(graph.node[node]));
  graph.node = std::move(nodes);
  return graph;
}

}  // namespace tenon
