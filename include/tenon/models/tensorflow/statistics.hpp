#pragma once

#include <tenon/models/tensorflow/graph_index.hpp>
#include <tenon/models/tensorflow/schema/step_stats.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace tenon {

/// What one node cost in a run, over all its records, by TensorBoard's rules.
struct node_statistics {
  std::size_t records = 0;        ///< 0 for a node that did not run.
  std::string device{};           ///< Of the first record.
  std::int64_t start_micros = 0;  ///< The earliest start.
  std::int64_t micros = 0;        ///< From then to the latest end.
  std::int64_t bytes = 0;         ///< The most that one record allocated.

  friend bool operator==(const node_statistics&, const node_statistics&) = default;
};

namespace detail {

/// Of two numbers that are not negative.
constexpr std::int64_t saturated_sum(std::int64_t a, std::int64_t b) {
  return a + std::min(b, std::numeric_limits<std::int64_t>::max() - a);
}

inline void add_record(node_statistics& total, const node_exec_stats& record) {
  std::int64_t allocated = 0;
  for (const allocator_memory_used& used : record.memory) {
    if (used.total_bytes > 0) allocated = saturated_sum(allocated, used.total_bytes);
  }
  total.bytes = std::max(total.bytes, allocated);

  if (record.all_end_rel_micros <= 0 || record.all_start_micros < 0) return;
  const std::int64_t end = std::max(total.start_micros + total.micros,
                                    saturated_sum(record.all_start_micros, record.all_end_rel_micros));
  if (total.micros == 0 || record.all_start_micros < total.start_micros) {
    total.start_micros = record.all_start_micros;
  }
  total.micros = end - total.start_micros;
}

}  // namespace detail

/// One entry for each node. Records of names that the graph lacks, such as `_SOURCE`, are passed over.
[[nodiscard]] inline std::vector<node_statistics> join_statistics(const graph_index& graph,
                                                                  const step_stats& run) {
  std::vector<node_statistics> joined(graph.size());
  for (const device_step_stats& device : run.dev_stats) {
    for (const node_exec_stats& record : device.node_stats) {
      const auto node = graph.find(record.node_name);
      if (!node) continue;
      if (joined[*node].records++ == 0) joined[*node].device = device.device;
      detail::add_record(joined[*node], record);
    }
  }
  return joined;
}

/// The positions of the nodes that ran, the slowest first.
[[nodiscard]] inline std::vector<std::size_t> slowest_nodes(const std::vector<node_statistics>& joined) {
  std::vector<std::size_t> nodes;
  for (std::size_t node = 0; node < joined.size(); ++node) {
    if (joined[node].records != 0) nodes.push_back(node);
  }
  std::ranges::sort(nodes, [&](std::size_t a, std::size_t b) {
    return std::pair(joined[b].micros, a) < std::pair(joined[a].micros, b);
  });
  return nodes;
}

}  // namespace tenon
