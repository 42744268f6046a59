#pragma once

#include <tenon/error.hpp>
#include <tenon/graph/order.hpp>
#include <tenon/models/onnx/flat_graph.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

/// A flat graph as `depth_first_order` sees it.
class onnx_needs {
 public:
  explicit onnx_needs(const onnx_flat_graph& flat) : flat_(flat) {}

  [[nodiscard]] std::size_t size() const { return flat_.nodes.size(); }
  [[nodiscard]] std::size_t need_count(std::size_t node) const { return flat_.nodes[node].need_count; }
  [[nodiscard]] static bool ends_loop(std::size_t /*node*/) { return false; }

  [[nodiscard]] std::size_t needed(std::size_t node, std::size_t index) const {
    const edge from = flat_.edges[flat_.nodes[node].first_edge + index];
    if (from.node == edge::dangling) throw dangling_input(node, from);
    return from == omitted_input ? 0 : from.node;
  }

  [[nodiscard]] TENON_COLD error cycle(std::span<const std::size_t> circle) const {
    const auto name = [&](std::size_t node) { return in_quotes(flat_.name_of(node)); };
    return {errc::cycle,
            "this node depends on itself: " + cycle_text(circle, name),
            {.path = excerpt(flat_.name_of(circle.front()))}};
  }

 private:
  [[nodiscard]] TENON_COLD error dangling_input(std::size_t node, edge from) const {
    return {errc::missing,
            "its input " + in_quotes(flat_.unknown_names[from.output]) + " names no value",
            {.path = excerpt(flat_.name_of(node))}};
  }

  const onnx_flat_graph& flat_;
};

/// The nodes that the outputs of the main graph need.
struct onnx_order {
  std::vector<bool> needed;
  std::vector<std::size_t> running;  ///< In running order. A main graph that is sorted keeps its order.
};

inline onnx_order order_by_walking(const onnx_flat_graph& flat) {
  std::vector<std::size_t> roots;
  for (const named_edge& output : flat.graphs.front().outputs) roots.push_back(output.from.node);
  std::vector<bool> needed = needed_nodes(onnx_needs(flat), roots);
  depth_first_order<onnx_needs> walk{onnx_needs(flat)};
  for (std::size_t node = 0; node < needed.size(); ++node) {
    if (needed[node]) walk.visit(node);
  }
  return {std::move(needed), std::move(walk).order()};
}

/// Most graphs are sorted, and one pass from their end gives the same as the walk.
inline onnx_order order_of(const onnx_flat_graph& flat) {
  onnx_order order{std::vector<bool>(flat.nodes.size()), {}};
  order.running.reserve(flat.nodes.size());
  for (const named_edge& output : flat.graphs.front().outputs) order.needed[output.from.node] = true;
  for (std::size_t node = flat.nodes.size(); node-- > 0;) {
    if (!order.needed[node]) continue;
    order.running.push_back(node);
    for (const edge from :
         std::span(flat.edges).subspan(flat.nodes[node].first_edge, flat.nodes[node].need_count)) {
      const std::size_t source = from == omitted_input ? 0 : from.node;
      if (source >= node) return order_by_walking(flat);
      order.needed[source] = true;
    }
  }
  std::reverse(order.running.begin(), order.running.end());
  return order;
}

}  // namespace tenon::detail
