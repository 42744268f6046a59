#pragma once

// Which op of a subgraph writes each tensor, and so in which order the ops can run.

#include <tenon/base/memory.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/tflite/model.hpp>
#include <tenon/graph/order.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Makes room for `count` more items. Over many subgraphs, a list still grows by doubling.
template <class Item>
void reserve_more(std::vector<Item>& list, std::size_t count) {
  if (count <= list.capacity() - list.size()) return;
  list.reserve(list.size() + std::max(count, list.size()));
  prefer_huge_pages(list.data(), list.capacity() * sizeof(Item), huge_page);
}

class tflite_flow {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  /// How many ops early a prefetch should come.
  static constexpr std::size_t ahead = 8;

  /// Every index in its lists is a tensor of the subgraph, or `tflite_no_tensor`.
  struct op {
    tflite_operator table;
    tflite_indices inputs;
    tflite_indices outputs;
  };

  struct writer {
    std::uint32_t op = none;
    std::uint32_t output = 0;
  };

  std::vector<op> ops;
  std::vector<writer> writers;  ///< Of each tensor.
  std::size_t edge_count = 0;
  std::size_t source_count = 0;  ///< The tensors that are read before any op writes them.

  tflite_flow(const tflite_subgraph& graph, tflite_budget& budget) {
    const flat_tables tables = graph.operators();
    budget.spend(std::uint64_t{tables.size()} * sizeof(op) +
                 std::uint64_t{graph.tensor_count()} * tflite_budget::visit);
    reserve_more(ops, tables.size());
    writers.resize(graph.tensor_count());
    is_source_.resize(graph.tensor_count());
    for (std::size_t i = 0; i < tables.size(); ++i) {
      tables.prefetch(i + ahead);
      located_in({.path = "operators", .index = i}, [&] { add({tables[i]}, graph, budget); });
    }
  }

  /// The file's order, unless an op there comes before one that it needs.
  [[nodiscard]] std::vector<std::size_t> running_order() const {
    if (is_sorted_) {
      std::vector<std::size_t> order(ops.size());
      std::iota(order.begin(), order.end(), std::size_t{0});
      return order;
    }
    depth_first_order<needs> walk(needs{*this});
    walk.visit_all();
    std::vector<std::size_t> order = std::move(walk).order();
    std::erase(order, ops.size());
    return order;
  }

  /// For each op, whether it is one of `roots` or is needed by one.
  [[nodiscard]] std::vector<bool> needed_by(std::span<const std::size_t> roots) const {
    return needed_nodes(needs{*this}, roots);
  }

 private:
  /// The graph as `depth_first_order` sees it. One more node stands for every tensor that no op writes.
  struct needs {
    const tflite_flow& flow;

    [[nodiscard]] std::size_t size() const { return flow.ops.size() + 1; }
    [[nodiscard]] std::size_t need_count(std::size_t node) const {
      return node < flow.ops.size() ? flow.ops[node].inputs.size() : 0;
    }
    [[nodiscard]] std::size_t needed(std::size_t node, std::size_t input) const {
      const std::int32_t tensor = flow.ops[node].inputs[input];
      const std::uint32_t source = tensor < 0 ? none : flow.writers[static_cast<std::size_t>(tensor)].op;
      return source == none ? flow.ops.size() : source;
    }
    [[nodiscard]] static bool ends_loop(std::size_t /*node*/) { return false; }
    [[nodiscard]] static error cycle(std::span<const std::size_t> circle) {
      return {errc::cycle, {"these ops form a cycle: ", cycle_text(circle, [](std::size_t node) {
                              return text_from({"operators[", node, "]"});
                            })}};
    }
  };

  void add(const tflite_operator& table, const tflite_subgraph& graph, tflite_budget& budget) {
    const op& added = ops.emplace_back(op{table, table.inputs(), table.outputs()});
    budget.spend((std::uint64_t{added.inputs.size()} + added.outputs.size()) * tflite_budget::visit);
    for (std::size_t i = 0; i < added.inputs.size(); ++i) {
      if (added.inputs[i] == tflite_no_tensor) continue;
      const std::size_t tensor = graph.position_of(added.inputs[i]);
      if (writers[tensor].op != none || is_source_[tensor]) continue;
      is_source_[tensor] = true;
      ++source_count;
    }
    edge_count += added.inputs.size();
    for (std::size_t i = 0; i < added.outputs.size(); ++i) {
      if (added.outputs[i] == tflite_no_tensor) continue;
      const std::size_t tensor = graph.position_of(added.outputs[i]);
      is_sorted_ = is_sorted_ && !is_source_[tensor];
      writer& known = writers[tensor];
      if (known.op != none)
        throw error(errc::duplicate, {"operators[", known.op, "] writes tensor ", added.outputs[i], " too"});
      known = {static_cast<std::uint32_t>(ops.size() - 1), static_cast<std::uint32_t>(i)};
    }
  }

  std::vector<bool> is_source_;
  bool is_sorted_ = true;
};

}  // namespace tenon::detail
