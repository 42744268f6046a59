#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/graph.hpp>
#include <tenon/models/tensorflow/graph_model.hpp>
#include <tenon/models/tensorflow/program.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <vector>

namespace tenon::detail {

class graph_plan {
 public:
  TENON_DECL graph_plan(const graph_index& graph, const signature& named,
                        const tensorflow::read_options& options);

  /// The data inputs of a step, past any Identity nodes. Valid until the next call.
  TENON_DECL std::span<const edge> inputs_of(std::size_t node);

  /// For a member to copy, from an edge that `inputs_of` gave; null if it is not a constant.
  [[nodiscard]] TENON_DECL const any_tensor* take_constant(edge from);

  std::vector<tensorflow::graph_input> inputs;
  std::vector<tensorflow::constant> constants;
  std::vector<std::size_t> steps;
  std::vector<tensorflow::graph_output> outputs;

 private:
  enum class role : std::uint8_t { step, offered_input, input, constant, taken_constant, identity, nothing };

  TENON_DECL void add_input(const signature_entry& entry);

  [[nodiscard]] TENON_DECL tensorflow::graph_input describe_input(std::size_t position,
                                                                  const std::string& key) const;

  TENON_DECL void add_output(edge from, const std::string& key);

  TENON_DECL void choose_outputs(const signature& named);

  TENON_DECL void add_unused_nodes_as_outputs();

  TENON_DECL void place_nodes(std::vector<std::size_t> order);

  TENON_DECL role place(std::size_t node);

  TENON_DECL void add_constant(std::size_t node);

  /// Many small nodes must not do together what the limit forbids to one.
  TENON_DECL void count_against_limit(const any_tensor& value);

  [[nodiscard]] TENON_DECL edge resolve(edge from) const;

  const graph_index& graph_;
  const tensorflow::read_options& options_;
  std::vector<role> roles_;
  std::vector<std::uint32_t> places_;  // Of a Const in `constants`, and of an Identity in `sources_`.
  std::vector<edge> sources_;
  std::vector<edge> resolved_;
  std::uint64_t counted_bytes_ = 0;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/plan.ipp>
#endif
