#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/graph.hpp>
#include <tenon/io.hpp>

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace tenon {
namespace tensorflow {

struct profile_options {
  /// A RunMetadata or StepStats file; empty for none.
  std::filesystem::path statistics{};
  tenon::unknown unknown = unknown::error;  ///< For fields that GraphDef does not have.
  tenon::limits limits{};
  /// Counts to 100: "read graph" to 20, "read statistics" to 40, then "parse".
  progress_callback progress{};
};

struct profile {
  graph_def graph{};
  std::vector<node_statistics> statistics{};  ///< One for each node.
};

}  // namespace tensorflow

namespace detail {

/// RunMetadata has the first field and StepStats the second.
struct either_statistics {
  std::optional<tenon::step_stats> step_stats{};
  std::vector<device_step_stats> dev_stats{};
};

TENON_DECL either_statistics parse_either_statistics(const mapped_file& file, const read_options& options);

TENON_DECL step_stats parse_statistics(const mapped_file& file, const read_options& options);

/// The rest of `read_profile`, once the graph's bytes are in memory.
TENON_DECL tensorflow::profile load_profile(std::string_view bytes, const std::filesystem::path& path,
                                            const tensorflow::profile_options& options);

}  // namespace detail

namespace tensorflow {

/// Reads a graph in any encoding, without the shards of a model.json, and joins statistics to its nodes.
[[nodiscard]] TENON_DECL profile read_profile(const std::filesystem::path& path,
                                              const profile_options& options = {});

/// The same for a graph that is in memory.
[[nodiscard]] TENON_DECL profile parse_profile(std::string_view text, const profile_options& options = {});

}  // namespace tensorflow
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/profile.ipp>
#endif
