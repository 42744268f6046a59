#pragma once

#include <tenon/graph/input.hpp>
#include <tenon/graph/steps.hpp>
#include <tenon/models/tensorflow/ops/attributes.hpp>
#include <tenon/models/tensorflow/plan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_DECL graph_plan::graph_plan(const graph_def& def, const signature& named, known_ops known,
                                  const tensorflow::read_options& options)
    : graph_(def),
      producer_(def.versions ? def.versions->producer : def.version),
      known_(known),
      options_(options),
      wiring_(graph_.size()),
      budget_(options.limits) {
  graph_walk walk{graph_def_needs(graph_)};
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
    // Visit every node. No output leads to a cycle whose nodes only feed each other, but it is still an
    // error.
    if (inputs.empty()) walk.visit_all();
  }
  for (const tensorflow::graph_output& output : outputs) walk.visit(output.from.node);
  place_nodes(std::move(walk).order());
  for (tensorflow::graph_output& output : outputs) output.from = wiring_.past_identity(checked(output.from));
}

TENON_DECL const node_view& graph_plan::view(std::size_t node) {
  resolved_.clear();
  located_in({.path = graph_[node].name}, [&] {
    for (const edge from : graph_.inputs(node)) resolved_.push_back(wiring_.past_identity(checked(from)));
  });
  return view_of(graph_[node], resolved_);
}

TENON_DECL void graph_plan::refuse_unknown_ops() const {
  std::map<std::string_view, std::string_view> missing;
  for (const std::size_t node : steps) {
    if (!kind_of(node)) missing.emplace(graph_[node].op, graph_[node].name);
  }
  if (missing.empty()) return;
  std::vector<std::string> ops;
  ops.reserve(missing.size());
  for (const auto& [op, node] : missing) ops.push_back(in_quotes(op) + " (node " + in_quotes(node) + ')');
  throw unknown_ops(ops, ops.size() == 1 ? suggestion(missing.begin()->first, known_.names) : "");
}

TENON_DECL const any_tensor* graph_plan::take_constant(edge from) {
  const auto position = wiring_.constant_at(from);
  if (!position) return nullptr;
  budget_.copy(*position, constants[*position].value);
  return &constants[*position].value;
}

TENON_DECL void graph_plan::add_input(const signature_entry& entry) {
  const edge fed = graph_.at(entry.name);
  if (fed.output != 0) throw node_error(errc::unsupported, graph_[fed.node], "only output 0 can be an input");
  if (wiring_.role(fed.node) == node_role::input) return;
  wiring_.place(fed.node, node_role::input);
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
  // Up to this version, TensorFlow wrote an unknown shape as it wrote a scalar's.
  constexpr std::int32_t last_without_unknown_rank = 21;
  if (node.op == "Placeholder" && producer_ <= last_without_unknown_rank && input.shape &&
      input.shape->empty()) {
    input.shape.reset();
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
  std::vector<bool> needed(graph_.size());
  std::size_t kept = 0;
  for (const std::size_t node : steps) {
    if (wiring_.role(node) != node_role::input) located_in({.path = graph_[node].name}, [&] { place(node); });
    if (wiring_.role(node) == node_role::input) needed[node] = true;
    if (wiring_.role(node) == node_role::step) steps[kept++] = node;
  }
  steps.resize(kept);
  std::erase_if(inputs, [&](const auto& input) { return !needed[input.node]; });
}

TENON_DECL void graph_plan::place(std::size_t node) {
  const std::string_view op = graph_[node].op;
  if (op == "Placeholder" || op == "PlaceholderV2") {
    inputs.push_back(describe_input(node, graph_[node].name));
    wiring_.place(node, node_role::input);
  } else if (op == "Const") {
    add_constant(node);
  } else if (op == "Identity") {
    if (graph_.inputs(node).empty()) throw missing_input(0, 0);
    wiring_.place_identity(node, checked(graph_.inputs(node).front()));
  } else if (op == "NoOp") {
    wiring_.place(node, node_role::nothing);
  }
}

TENON_DECL void graph_plan::add_constant(std::size_t node) {
  wiring_.place_constant(node, constants.size());
  constants.push_back({graph_[node].name, node});
  any_tensor& value = constants.back().value;
  const tensor_proto& stored = value_of(graph_[node]);
  read_constant(stored, value, {.limits = options_.limits});
  if (stored.tensor_content.empty()) budget_.spend(source_of(value));
}

TENON_DECL edge graph_plan::checked(edge from) const {
  const node_role source = wiring_.role(from.node);
  if (source != node_role::step && (from.output != 0 || source == node_role::nothing)) {
    throw error(errc::missing, "the node " + in_quotes(graph_[from.node].name) + " has no output " +
                                   std::to_string(from.output));
  }
  return from;
}

}  // namespace tenon::detail
