#pragma once

#include <tenon/base/borrowed_bytes.hpp>
#include <tenon/base/compiler.hpp>
#include <tenon/config.hpp>
#include <tenon/graph.hpp>
#include <tenon/io.hpp>
#include <tenon/models/tensorflow/graph_model.hpp>
#include <tenon/pb.hpp>
#include <tenon/pbtxt.hpp>
#include <tenon/shards.hpp>

#include <filesystem>
#include <string_view>

namespace tenon {
namespace tensorflow {

struct graph_options {
  /// Opens no shards, so the constants of a TensorFlow.js model get no values.
  bool skip_weights = false;
  tenon::unknown unknown = unknown::error;  ///< For unknown fields, unused weights and an initializer.
  tenon::limits limits{};
  progress_callback progress{};
};

}  // namespace tensorflow

namespace detail {

struct graph_file {
  graph_def graph{};
  detail::signature signature{};
};

TENON_DECL graph_file parse_json_graph(std::string_view text, const std::filesystem::path& path, bool weights,
                                       const read_options& options);

/// `path` is where the bytes are from; it is empty if they are from no file.
TENON_DECL graph_file parse_graph_file(std::string_view bytes, const std::filesystem::path& path,
                                       const tensorflow::graph_options& options);

/// Starts again if a save replaces a model.json and its shards meanwhile.
TENON_DECL graph_file read_graph_file(const std::filesystem::path& path,
                                      const tensorflow::graph_options& options);

}  // namespace detail

namespace tensorflow {

/// Reads a GraphDef as text, binary or JSON, or the graph of a TensorFlow.js model.json.
[[nodiscard]] TENON_DECL graph_def read_graph(const std::filesystem::path& path,
                                              const graph_options& options = {});

/// The same for a file's contents, which are copied.
[[nodiscard]] TENON_DECL graph_def read_graph_bytes(detail::borrowed_bytes bytes,
                                                    const graph_options& options = {});

/// In the encoding that the extension names: `.pbtxt`, `.pb` or `.json`.
TENON_DECL void write_graph(const std::filesystem::path& path, const graph_def& graph);

}  // namespace tensorflow
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/graph_file.ipp>
#endif
