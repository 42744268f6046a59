#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/models/tensorflow/graph_index.hpp>
#include <tenon/models/tensorflow/schema/step_stats.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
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

/// One entry for each node. Records of names that the graph lacks, such as `_SOURCE`, are passed over.
[[nodiscard]] TENON_DECL std::vector<node_statistics> join_statistics(const graph_index& graph,
                                                                      const step_stats& run);

/// The positions of the nodes that ran, the slowest first.
[[nodiscard]] TENON_DECL std::vector<std::size_t> slowest_nodes(const std::vector<node_statistics>& joined);

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/statistics.ipp>
#endif
