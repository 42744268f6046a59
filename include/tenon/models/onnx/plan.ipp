#pragma once

#include <tenon/graph/steps.hpp>
#include <tenon/graph/unnamed.hpp>
#include <tenon/models/onnx/catalog.hpp>
#include <tenon/models/onnx/flattener.hpp>
#include <tenon/models/onnx/op_facts.hpp>
#include <tenon/models/onnx/order.hpp>
#include <tenon/models/onnx/plan.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

inline onnx_flat_graph flatten_onnx(const onnx_tensors& store, onnx_structs structs,
                                    const program_options& options) {
  onnx_flat_graph flat;
  onnx_flattener(flat, store, structs, options).flatten();
  return flat;
}

inline plain_value plain_value_of(const onnx_attribute& attribute) {
  switch (attribute.type) {
    case onnx_attribute_type::integer:
      return plain_value::integer(attribute.number);
    case onnx_attribute_type::real:
      return plain_value::real(std::bit_cast<float>(static_cast<std::uint32_t>(attribute.number)));
    case onnx_attribute_type::word:
      return plain_value::word(attribute.bytes);
    case onnx_attribute_type::undefined:
    case onnx_attribute_type::integers:
      if (attribute.count == 0) return plain_value::empty_list();
      return attribute.all_equal ? plain_value::each(attribute.number) : plain_value::other();
    default:
      return plain_value::other();
  }
}

TENON_DECL onnx_plan::onnx_plan(onnx_tensors& store, onnx_structs structs, const onnx::read_options& options)
    : store_(store),
      structs_(structs),
      flat_(flatten_onnx(store, structs, options)),
      wiring_(flat_.nodes.size()),
      budget_(options.limits),
      later_output_is_read_(flat_.nodes.size()),
      needed_graphs_(1),
      steps_of_graph_(flat_.graphs.size()) {
  onnx_order order = order_of(flat_);
  std::vector<bool>& wanted = order.needed;
  steps_of_graph_.front().reserve(order.running.size());
  for (const std::size_t node : order.running) {
    try {
      place(node);
    } catch (const error& failure) {
      throw relocated(failure, {.path = flat_.name_of(node)});
    }
  }
  // Callers give inputs by position, so keep even the unused ones. The main graph drops them only if the
  // caller named its own inputs or outputs.
  const bool own_ends = !options.inputs.empty() || !options.outputs.empty();
  for (std::size_t graph = own_ends ? 1 : 0; graph < flat_.graphs.size(); ++graph) {
    for (const std::size_t input : flat_.graphs[graph].inputs) wanted[input] = true;
  }
  graphs.resize(needed_graphs_.size());
  for (std::size_t i = 0; i < graphs.size(); ++i) describe_ends(needed_graphs_[i], graphs[i], wanted);
}

TENON_DECL void onnx_plan::place(std::size_t node) {
  const onnx_node& found = flat_.nodes[node];
  switch (found.source) {
    case onnx_source::nothing:
      return wiring_.place(node, node_role::nothing);
    case onnx_source::input:
      return wiring_.place(node, node_role::input);
    case onnx_source::step:
      return place_step(node);
    case onnx_source::identity:
      if (found.input_count != 1 || flat_.edges[found.first_edge] == omitted_input) {
        throw error(errc::shape_mismatch, "an Identity needs one input");
      }
      return wiring_.place_identity(node, resolve(flat_.edges[found.first_edge]));
    default:
      return place_constant(node);
  }
}

TENON_DECL void onnx_plan::place_step(std::size_t node) {
  const onnx_node& step = flat_.nodes[node];
  steps_of_graph_[step.graph].push_back(node);
  for (edge& from : flat_.inputs_of(step)) {
    if (from != omitted_input) from = resolve(from);
  }
  for (onnx_attribute& attribute : flat_.attributes_of(step)) {
    if (!attribute.holds_graphs()) continue;
    // From here on, the number is a position in `program::subgraphs`, which lacks the main graph.
    const auto first = std::exchange(attribute.number, static_cast<std::int64_t>(needed_graphs_.size() - 1));
    for (std::size_t i = 0; i < attribute.count; ++i)
      needed_graphs_.push_back(static_cast<std::size_t>(first) + i);
  }
}

TENON_DECL void onnx_plan::place_constant(std::size_t node) {
  wiring_.place_constant(node, constants.size());
  constants.push_back({flat_.name_of(node), node, value_of(flat_.nodes[node])});
}

TENON_DECL stored_view onnx_plan::value_of(const onnx_node& node) {
  if (node.source == onnx_source::initializer) return store_.dense(node.bytes);
  if (node.source == onnx_source::sparse_initializer) return store_.sparse(node.bytes);
  if (node.attribute_count != 1 || node.input_count != 0) {
    throw error(errc::shape_mismatch, "a Constant needs one attribute, which is its value, and no input");
  }
  const onnx_attribute& value = flat_.attributes[node.first_attribute];
  return located_in({.path = value.name},
                    [&] { return onnx_attribute_reader(value, store_, numbers_).constant(); });
}

TENON_DECL edge onnx_plan::resolve(edge from) {
  if (from.output != 0) {
    if (wiring_.role(from.node) != node_role::step) {
      throw error(errc::missing, "the node " + in_quotes(flat_.name_of(from.node)) + " has only one output");
    }
    later_output_is_read_[from.node] = true;
  }
  return wiring_.past_identity(from);
}

TENON_DECL void onnx_plan::describe_ends(std::size_t graph, planned_graph& planned,
                                         const std::vector<bool>& wanted) {
  planned.steps = std::move(steps_of_graph_[graph]);
  for (const std::size_t node : flat_.graphs[graph].inputs) {
    if (!wanted[node]) continue;
    const onnx_node& input = flat_.nodes[node];
    onnx::graph_input& described =
        planned.inputs.emplace_back(onnx::graph_input{std::string(input.name), node});
    located_in({.path = input.name}, [&] {
      read_declaration(input.bytes, store_.bytes(), described);
      if (input.op != 0) described.default_value = value_of(flat_.nodes[input.op]);
    });
  }
  for (const named_edge& output : flat_.graphs[graph].outputs) {
    planned.outputs.push_back({std::string(output.name), resolve(output.from)});
  }
}

TENON_DECL const node_view& onnx_plan::view(std::size_t node) {
  const onnx_node& step = flat_.nodes[node];
  const onnx_op& op = flat_.ops[step.op];
  node_ = node;
  took_outputs_ = false;
  if (step.call != 0) name_ = flat_.name_of(node);
  attributes_.clear();
  for (const onnx_attribute& attribute : flat_.attributes_of(step)) {
    add_attribute(attributes_, attribute.name, &attribute, attribute.origin);
  }
  view_ = {step.call != 0 ? name_ : step.name,
           op.full_name,
           flat_.inputs_of(step),
           attributes_,
           *op.opset,
           step.output_count};
  if (op.changed_at != 0 && depends_on_opset()) {
    throw error(errc::invalid_argument,
                in_quotes(op.full_name) + " changed its meaning at opset " + std::to_string(op.changed_at) +
                    ", so its struct must state its opsets; this node is of opset " +
                    std::to_string(*op.opset),
                {.path = excerpt(view_.name)});
  }
  return view_;
}

TENON_DECL bool onnx_plan::depends_on_opset() const {
  const auto rounds_up = [](const attribute_view& attribute) {
    return attribute.name == "ceil_mode" && static_cast<const onnx_attribute*>(attribute.value)->number != 0;
  };
  return !is_pooling(view_.op) || std::any_of(attributes_.begin(), attributes_.end(), rounds_up);
}

TENON_DECL std::optional<onnx_attribute> onnx_plan::default_for(const field_info& field) const {
  using type = onnx_attribute_type;
  if (view_.op == "MeanVarianceNormalization" && field.answers_to("axes")) {
    constexpr std::string_view axes("\x42\x03\x00\x02\x03", 5);  // `ints: [0, 2, 3]` in the wire format.
    return onnx_attribute{.bytes = axes, .type = type::integers, .all_equal = false};
  }
  switch (const plain_value known = onnx_default(view_, field); known.kind) {
    case plain_value::form::integer:
      return onnx_attribute{.number = known.whole, .type = type::integer};
    case plain_value::form::real:
      return onnx_attribute{.number = std::bit_cast<std::uint32_t>(known.fraction), .type = type::real};
    case plain_value::form::word:
      return onnx_attribute{.bytes = known.text, .type = type::word};
    case plain_value::form::each_integer:
      return onnx_attribute{.number = known.whole, .type = type::integers};
    default:
      return std::nullopt;
  }
}

TENON_DECL void onnx_plan::fill(onnx::outputs& member) {
  took_outputs_ = true;
  member = {};
  scan_fields(flat_.nodes[node_].bytes, store_.bytes(), [&](const wire::tag& field, wire::cursor& from) {
    if (field.number != onnx_node_output_field) return false;
    ++member.count;
    if (from.delimited(field).empty()) {
      member.left_out_.resize(member.count);
      member.left_out_.back() = true;
    }
    return true;
  });
}

TENON_DECL void onnx_plan::finish() {
  if (took_outputs_ || view_.output_count == 1) return;
  const char* fault = "a later output than its first is read";
  if (!later_output_is_read_[node_]) {
    if (!counts_its_outputs(view_.op, view_.version)) return;
    onnx::outputs asked;
    fill(asked);
    // Outputs that are left out still count as parts of a Split.
    bool asks_more = view_.op == "Split";
    for (std::size_t i = 1; i < asked.count; ++i) asks_more = asks_more || asked.has(i);
    if (!asks_more) return;
    fault = "its number of outputs changes the result";
  }
  throw error(errc::shape_mismatch,
              std::string(fault) + ", but the struct for " + in_quotes(view_.op) +
                  " has no tenon::onnx::outputs member",
              {.path = excerpt(view_.name)});
}

TENON_DECL bool onnx_plan::passes_unnamed(const node_view& node, const attribute_view& attribute) {
  // Momentum only affects the running statistics, and a node with one output does not produce those.
  if (attribute.name == "momentum" && node.op == "BatchNormalization" && node.output_count == 1) return true;
  const auto plain = [&] { return plain_value_of(*static_cast<const onnx_attribute*>(attribute.value)); };
  return detail::passes_unnamed(onnx_unnamed_rules(), node, attribute.name, plain);
}

TENON_DECL void onnx_plan::refuse_unknown_ops() const {
  std::map<std::pair<std::string_view, int>, std::size_t> missing;
  for (const planned_graph& graph : graphs) {
    for (const std::size_t node : graph.steps) {
      const onnx_op& op = flat_.ops[flat_.nodes[node].op];
      if (!op.kind)
        missing.emplace(std::pair<std::string_view, int>(op.full_name, op.opset.value_or(-1)), node);
    }
  }
  if (missing.empty()) return;
  std::vector<std::string> ops;
  ops.reserve(missing.size());
  for (const auto& [op, node] : missing) {
    ops.push_back(describe_unknown(flat_.ops[flat_.nodes[node].op], flat_.name_of(node), structs_));
  }
  throw unknown_ops(ops, missing.size() == 1
                             ? advice_on(flat_.ops[flat_.nodes[missing.begin()->second].op], structs_)
                             : "");
}

}  // namespace tenon::detail
