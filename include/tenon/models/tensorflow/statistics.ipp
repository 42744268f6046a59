#pragma once

#include <tenon/models/tensorflow/statistics.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <utility>
#include <vector>

namespace tenon {

namespace detail {

/// Neither number may be negative.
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

TENON_DECL std::vector<node_statistics> join_statistics(const graph_index& graph, const step_stats& run) {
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

TENON_DECL std::vector<std::size_t> slowest_nodes(const std::vector<node_statistics>& joined) {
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
