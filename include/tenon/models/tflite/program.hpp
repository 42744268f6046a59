#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/graph/edge.hpp>
#include <tenon/graph/program.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tenon {
namespace detail {
struct tflite_nodes;
struct tflite_tensor;
class tflite_budget;
class tflite_model;
class tflite_subgraph;
class tflite_plan;
}  // namespace detail

namespace tflite {

/// As a member of an op struct: the node's outputs. Without one, an op has only its first output.
struct outputs {
  std::size_t count = 0;
};

struct read_options {
  /// The key of the signature to run; by default the first. A model without signatures runs its first
  /// subgraph.
  std::string signature{};
  /// Names or keys of tensors that the caller gives. The graph is cut there. Its own inputs need not be
  /// listed.
  std::vector<std::string> inputs{};
  /// Names or keys of the tensors to compute; by default the graph's own outputs.
  std::vector<std::string> outputs{};
  /// Allows a constant to fill a tensor member by a conversion that can change values.
  bool allow_lossy = false;
  /// `ignore` passes over every option and input that an op struct does not name.
  tenon::unknown unknown = unknown::error;
  tenon::limits limits{};
  progress_callback progress{};  ///< Follows the binding of the steps.
};

/// What the file says of a tensor.
struct tensor_info {
  std::string name{};
  std::optional<tenon::dtype> dtype{};               ///< As stored. Absent for a resource or a variant.
  std::optional<std::vector<std::int64_t>> shape{};  ///< -1 for a dynamic axis; absent for an unknown rank.
  std::optional<tenon::quantization> quantization{};
};

/// A value that the caller gives, as output 0 of `node`.
struct graph_input : tensor_info {
  std::string key{};  ///< In the signature; the name if there is none.
  std::size_t node = 0;
  std::optional<stored_view> default_value{};  ///< If the file has data for it.
};

struct graph_output {
  std::string name{};
  std::string key{};  ///< In the signature; the name if there is none.
  edge from{};
};

/// Output 0 of `node`.
struct constant {
  std::string name{};
  std::size_t node = 0;
  stored_view value{};  ///< If it is quantized, this is float32, and `tenon::copy` decodes it.
};

/// One way to call a model.
struct signature {
  std::string key{};
  std::vector<std::string> inputs{};   ///< Their keys.
  std::vector<std::string> outputs{};  ///< Their keys.
};

struct metadata_entry {
  std::string name{};
  std::span<const std::byte> bytes{};  ///< In the file: valid while the program or its `storage` lives.
};

template <class Registry>
using step = detail::program_step<Registry>;

/// A subgraph, such as the body of a WHILE. Its edges lead only to its own nodes.
template <class Registry>
struct graph {
  std::vector<graph_input> inputs{};
  std::vector<step<Registry>> steps{};  ///< In running order.
  std::vector<graph_output> outputs{};
};

/// The part of a program that does not depend on its registry.
class model_info {
 public:
  std::string description{};
  std::vector<signature> signatures{};  ///< All that the file has.
  std::vector<metadata_entry> metadata{};
  /// Tensors that ops change in place, such as an LSTM's state. They start as zeros, or as `default_value`.
  std::vector<graph_input> variables{};
  /// Keeps alive the file's bytes, as each `stored_view` does too.
  std::shared_ptr<const void> storage{};

  /// The tensor that an edge of this program carries. A step's own results are `{step.node, i}`.
  [[nodiscard]] TENON_DECL tensor_info tensor_at(edge from) const;

  /// A constant as the file has it, so the integers of a quantized one.
  [[nodiscard]] TENON_DECL stored_view stored_at(edge from) const;

  /// The tensors inside a step, which give a quantized LSTM the scales of its gates.
  [[nodiscard]] TENON_DECL std::vector<tensor_info> intermediates_of(std::size_t step) const;

 private:
  friend class detail::tflite_plan;

  std::shared_ptr<const detail::tflite_nodes> nodes_;
};

/// The subgraph of one signature. `node_count`, `constants` and `variables` cover the subgraphs that it
/// calls.
template <class Registry>
struct program : detail::basic_program<Registry, graph_input, constant, graph_output>, model_info {
  /// By their index in the file, which options such as `body_subgraph_index` give. One that no step calls is
  /// empty.
  std::vector<graph<Registry>> subgraphs{};
};

}  // namespace tflite

namespace detail {

TENON_DECL tflite::tensor_info describe_tflite_tensor(const tflite_model& model, const tflite_subgraph& graph,
                                                      const tflite_tensor& tensor, tflite_budget& budget);

}  // namespace detail
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tflite/program.ipp>
#endif
