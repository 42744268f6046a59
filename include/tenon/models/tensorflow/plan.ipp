#pragma once

#include <tenon/graph/input.hpp>
#include <tenon/models/tensorflow/ops/attributes.hpp>
#include <tenon/models/tensorflow/plan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_DECL graph_plan::graph_plan(const graph_index& graph, const signature& named,
                                  const tensorflow::read_options& options)
    : graph_(graph), options_(options), roles_(graph.size(), role::step), places_(graph.size()) {
  graph_walk walk{graph_def_needs(graph)};
  const bool own_ends = !options.inputs.empty() || !options.outputs.empty();
  for (const std::string& name : options.inputs) add_input({name, name});
  for (const signature_entry& entry : named.inputs) add_input(entry);
  for (const tensorflow::graph_input& input : inputs) walk.feed(input.node);
  if (!own_ends) {
    for (const tensorflow::graph_input& input : inputs) walk.visit(input.node);
  }
  choose_outputs(named);
  if (outputs.empty()) {
    add_unused_nodes_as_outputs();
    // Not from the outputs alone: a cycle that nothing leaves has no unused node, but is still a fault.
    if (inputs.empty()) walk.visit_all();
  }
  for (const tensorflow::graph_output& output : outputs) walk.visit(output.from.node);
  place_nodes(std::move(walk).order());
  for (tensorflow::graph_output& output : outputs) output.from = resolve(output.from);
}

TENON_DECL std::span<const edge> graph_plan::inputs_of(std::size_t node) {
  resolved_.clear();
  located_in({.path = graph_[node].name}, [&] {
    for (const edge from : graph_.inputs(node)) resolved_.push_back(resolve(from));
  });
  return resolved_;
}

TENON_DECL const any_tensor* graph_plan::take_constant(edge from) {
  role& source = roles_[from.node];
  if (source != role::constant && source != role::taken_constant) return nullptr;
  const any_tensor& value = constants[places_[from.node]].value;
  if (std::exchange(source, role::taken_constant) == role::taken_constant) count_against_limit(value);
  return &value;
}

TENON_DECL void graph_plan::add_input(const signature_entry& entry) {
  const edge fed = graph_.at(entry.name);
  if (fed.output != 0) throw node_error(errc::unsupported, graph_[fed.node], "only output 0 can be an input");
  if (std::exchange(roles_[fed.node], role::offered_input) == role::offered_input) return;
  located_in({.path = graph_[fed.node].name}, [&] { inputs.push_back(describe_input(fed.node, entry.key)); });
}

TENON_DECL tensorflow::graph_input graph_plan::describe_input(std::size_t position,
                                                              const std::string& key) const {
  const node_def& node = graph_[position];
  tensorflow::graph_input input{.name = node.name, .key = key, .node = position};
  if (!node.op.starts_with("Placeholder")) return input;
  if (const auto type = node.attr.find("dtype"); type != node.attr.end()) {
    input.dtype = attr_as<data_type>(type->second);
  }
  if (const auto shape = node.attr.find("shape"); shape != node.attr.end()) {
    input.shape = attr_as<decltype(input.shape)>(shape->second);
  }
  return input;
}

TENON_DECL void graph_plan::add_output(edge from, const std::string& key) {
  const std::string& node = graph_[from.node].name;
  outputs.push_back({from.output == 0 ? node : node + ':' + std::to_string(from.output), key, from});
}

TENON_DECL void graph_plan::choose_outputs(const signature& named) {
  for (const std::string& name : options_.outputs) {
    const auto entry = std::ranges::find(named.outputs, name, &signature_entry::key);
    add_output(graph_.at(entry != named.outputs.end() ? entry->name : name), name);
  }
  if (!outputs.empty()) return;
  for (const signature_entry& entry : named.outputs) add_output(graph_.at(entry.name), entry.key);
}

TENON_DECL void graph_plan::add_unused_nodes_as_outputs() {
  std::vector<bool> used(graph_.size());
  for (std::size_t node = 0; node < graph_.size(); ++node) {
    for (const edge from : graph_.edges(node)) {
      if (from.node != edge::dangling) used[from.node] = true;
    }
  }
  for (std::size_t node = 0; node < graph_.size(); ++node) {
    if (!used[node] && graph_[node].op != "NoOp") add_output({node, 0}, graph_[node].name);
  }
}

TENON_DECL void graph_plan::place_nodes(std::vector<std::size_t> order) {
  steps = std::move(order);
  std::size_t kept = 0;
  for (const std::size_t node : steps) {
    roles_[node] = located_in({.path = graph_[node].name}, [&] { return place(node); });
    if (roles_[node] == role::step) steps[kept++] = node;
  }
  steps.resize(kept);
  std::erase_if(inputs, [&](const auto& input) { return roles_[input.node] == role::offered_input; });
}

TENON_DECL graph_plan::role graph_plan::place(std::size_t node) {
  const std::string_view op = graph_[node].op;
  if (roles_[node] == role::offered_input) return role::input;
  if (op == "Placeholder" || op == "PlaceholderV2") {
    inputs.push_back(describe_input(node, graph_[node].name));
    return role::input;
  }
  if (op == "Const") {
    add_constant(node);
    return role::constant;
  }
  if (op == "Identity") {
    if (graph_.inputs(node).empty()) throw missing_input(0, 0);
    places_[node] = static_cast<std::uint32_t>(sources_.size());
    sources_.push_back(resolve(graph_.inputs(node).front()));
    return role::identity;
  }
  return op == "NoOp" ? role::nothing : role::step;
}

TENON_DECL void graph_plan::add_constant(std::size_t node) {
  places_[node] = static_cast<std::uint32_t>(constants.size());
  constants.push_back({graph_[node].name, node});
  any_tensor& value = constants.back().value;
  const tensor_proto& stored = value_of(graph_[node]);
  read_constant(stored, value, {.limits = options_.limits});
  if (stored.tensor_content.empty()) count_against_limit(value);
}

TENON_DECL void graph_plan::count_against_limit(const any_tensor& value) {
  counted_bytes_ += byte_count(value.shape(), value.dtype());
  if (value.dtype() == dtype::string) {
    for (const std::string& text : value.view<std::string>()) counted_bytes_ += text.size();
  }
  if (counted_bytes_ > options_.limits.constant_bytes) {
    throw past_limit("the size in bytes of the constants that are stored as lists or copied again",
                     "constant_bytes", options_.limits.constant_bytes);
  }
}

TENON_DECL edge graph_plan::resolve(edge from) const {
  const role source = roles_[from.node];
  if (source != role::step && (from.output != 0 || source == role::nothing)) {
    throw error(errc::missing, "the node " + in_quotes(graph_[from.node].name) + " has no output " +
                                   std::to_string(from.output));
  }
  return source == role::identity ? sources_[places_[from.node]] : from;
}

}  // namespace tenon::detail
