#pragma once

#include <tenon/graph/steps.hpp>
#include <tenon/models/tflite/builtin_ops.hpp>
#include <tenon/models/tflite/builtin_options.hpp>
#include <tenon/models/tflite/custom_options.hpp>
#include <tenon/models/tflite/graph_builder.hpp>
#include <tenon/models/tflite/plan.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// The height of a subgraph whose calls are being followed.
inline constexpr std::size_t tflite_being_called = ~std::size_t{0};

TENON_DECL tflite_plan::tflite_plan(const tflite_model& model, tflite_budget& budget,
                                    const tflite_structs& structs, const tflite::read_options& options)
    : nodes_(std::make_shared<tflite_nodes>(tflite_nodes{model, options.limits})),
      budget_(budget),
      structs_(structs),
      options_(options),
      copies_(options.limits) {
  budget_.spend(std::uint64_t{model.subgraph_count()} * 2 * sizeof(tflite_planned_graph));
  budget_.spend(std::uint64_t{model.root().signatures().size()} * tflite_budget::visit);
  layout.graphs.resize(model.subgraph_count());
  heights_.resize(model.subgraph_count());
  list_ops();
  const std::optional<tflite_signature> signature = find_tflite_signature(model, options.signature);
  if (signature) {
    layout.main = located_in({.path = signature->key()}, [&] {
      return tflite_position(signature->subgraph(), model.subgraph_count(), "subgraph");
    });
  }
  add_graph(layout.main, signature ? &*signature : nullptr);
  add_callees(layout.main, 1);
}

TENON_DECL void tflite_plan::list_ops() {
  const flat_tables codes = nodes_->model.root().operator_codes();
  const auto names_subgraph = [](const tflite_field& field) {
    return field.kind == tflite_field::form::subgraph;
  };
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const tflite_operator_code code{codes[i]};
    tflite_op& op = layout.ops.emplace_back(tflite_op{tflite_op_name(code), code.version(),
                                                      code.code() == tflite_operator_code::custom,
                                                      tflite_builtin_of(code.code())});
    budget_.spend(sizeof(op) + op.name.size());
    op.calls_subgraphs = op.builtin != nullptr && std::ranges::any_of(op.builtin->fields, names_subgraph);
    if (structs_.index_of != nullptr) op.kind = structs_.index_of(op.name);
  }
}

TENON_DECL void tflite_plan::add_graph(std::size_t index, const tflite_signature* signature) {
  located_in({.path = "subgraphs", .index = index}, [&] {
    tflite_graph_builder builder(nodes_, index, layout, budget_);
    tflite_ends ends(builder.subgraph(), budget_);
    if (signature != nullptr) ends.follow(*signature);
    const bool is_cut = index == layout.main && !(options_.inputs.empty() && options_.outputs.empty());
    if (is_cut) ends.cut(options_);
    layout.graphs[index] = builder.build(ends, is_cut);
  });
}

TENON_DECL std::vector<std::size_t> tflite_plan::callees_of(std::size_t node) {
  if (!layout.ops[step_of(node).op].calls_subgraphs) return {};
  return located_in({.path = tflite_step_name(layout, nodes_->list[node])}, [&] {
    read_options_of(node);
    std::vector<std::size_t> callees = tflite_callees(node_options_, nodes_->model);
    for (const std::size_t callee : callees) {
      if (heights_[callee] == tflite_being_called)
        throw error(errc::cycle, {"subgraph ", callee, " calls itself"});
    }
    return callees;
  });
}

TENON_DECL void tflite_plan::add_callees(std::size_t index, std::size_t depth) {
  heights_[index] = tflite_being_called;
  std::size_t highest = 0;
  for (const std::size_t node : layout.graphs[index].steps) {
    for (const std::size_t callee : callees_of(node)) {
      if (depth + std::max<std::size_t>(heights_[callee], 1) > options_.limits.depth)
        throw past_limit("the nesting of subgraphs", "depth", options_.limits.depth);
      if (heights_[callee] == 0) {
        add_graph(callee, nullptr);
        add_callees(callee, depth + 1);
      }
      highest = std::max(highest, heights_[callee]);
    }
  }
  heights_[index] = highest + 1;
}

TENON_DECL void tflite_plan::describe(tflite::model_info& info) {
  const tflite_model& model = nodes_->model;
  const auto keys_of = [&](const flat_tables& map) {
    budget_.spend(std::uint64_t{map.size()} * sizeof(std::string));
    std::vector<std::string> keys(map.size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = budget_.copy(tflite_named_index{map[i]}.name());
    return keys;
  };
  const flat_tables signatures = model.root().signatures();
  const flat_tables metadata = model.root().metadata();
  budget_.spend((std::uint64_t{signatures.size()} + metadata.size()) * sizeof(tflite::signature));
  for (std::size_t i = 0; i < signatures.size(); ++i) {
    const tflite_signature found{signatures[i]};
    info.signatures.push_back({budget_.copy(found.key()), keys_of(found.inputs()), keys_of(found.outputs())});
  }
  for (std::size_t i = 0; i < metadata.size(); ++i) {
    const tflite_named_index found{metadata[i]};
    const std::string_view bytes = located_in({.path = "metadata", .index = i}, [&] {
      return model.buffer(found.index()).bytes(model.file().bytes());
    });
    info.metadata.push_back(
        {budget_.copy(found.name()), std::as_bytes(std::span(bytes.data(), bytes.size()))});
  }
  info.description = model.root().description();
  info.variables = std::move(layout.variables);
  info.storage = nodes_;
  info.nodes_ = nodes_;
}

TENON_DECL void tflite_plan::read_options_of(std::size_t node) {
  const tflite_step& step = step_of(node);
  const tflite_op& op = layout.ops[step.op];
  node_options_.options.clear();
  node_options_.items.clear();
  if (op.is_custom) {
    tflite_custom_reader(step.table.custom_options(nodes_->model.file().bytes()), node_options_, budget_)
        .read();
    return;
  }
  tflite_builtin_reader(node_options_, budget_)
      .read(step.table, op.builtin != nullptr ? *op.builtin : tflite_builtin{});
  if (op.name == "CAST") read_cast_types(node);
}

/// Converters leave out the options of a CAST, whose defaults would then claim a cast to FLOAT32.
TENON_DECL void tflite_plan::read_cast_types(std::size_t node) {
  const tflite_operator& op = step_of(node).table;
  const tflite_subgraph graph = nodes_->model.subgraph(nodes_->list[node].subgraph);
  for (std::size_t side = 0; side < 2; ++side) {
    const tflite_indices tensors = side == 0 ? op.inputs() : op.outputs();
    tflite_option& option = node_options_.options[side];
    if (!option.is_default || tensors.empty() || tensors[0] == tflite_no_tensor) continue;
    option.value = tflite_whole_value(tflite_options::cast[side],
                                      graph.tensor(graph.position_of(tensors[0])).type_number());
    option.is_default = option.value.whole == 0;
  }
}

TENON_DECL const node_view& tflite_plan::view(std::size_t node) {
  constexpr std::size_t steps_per_report = 4096;
  ++bound_;
  if (bound_ % steps_per_report == 0 || bound_ == layout.steps.size())
    options_.progress({"bind", bound_, layout.steps.size()});

  const tflite_step& step = step_of(node);
  const tflite_op& op = layout.ops[step.op];
  if (const std::size_t soon = nodes_->list[node].place + tflite_flow::ahead; soon < layout.steps.size()) {
    layout.steps[soon].table.table.prefetch();
    prefetch_line(layout.steps[soon].name.data());
  }
  node_ = node;
  took_outputs_ = false;
  if (step.name.empty()) name_ = tflite_step_name(layout, nodes_->list[node]);
  const std::string_view name = step.name.empty() ? name_ : step.name;
  if (step.is_quantized && op.kind && !structs_.takes_quantized[*op.kind]) {
    throw error_at({.path = name}, errc::type_mismatch,
                   {"this node's activations are quantized, but the struct for ", quote(op.name),
                    " does not say takes_quantized = true"});
  }
  located_in({.path = name}, [&] { read_options_of(node); });

  const auto inputs = std::span(layout.edges).subspan(step.first_edge, step.input_count);
  const bool has_second_input = inputs.size() > 1 && inputs[1] != omitted_input;
  attributes_.clear();
  for (const tflite_option& option : node_options_.options) {
    const bool has_no_effect =
        option.is_builtin && ((option.name == "pot_scale_int16" && !step.is_quantized) ||
                              (option.name == "new_shape" && has_second_input));
    add_attribute(attributes_, option.name, &option,
                  has_no_effect ? attribute_origin::neutral_default : attribute_origin::stated);
  }
  view_ = {name, op.name, inputs, attributes_, op.version, step.output_count};
  return view_;
}

TENON_DECL const stored_view& tflite_plan::integers_of(const tflite_node& constant) {
  tflite_budget again(nodes_->model, options_.limits);  // The plan's own has counted this tensor.
  integers_ = tflite_stored(nodes_->model,
                            nodes_->model.subgraph(constant.subgraph).tensor(constant.position), again);
  return integers_;
}

TENON_DECL const tflite_option& tflite_plan::take(const attribute_view& attribute) {
  // A struct that takes a custom op's bytes has all the options that are in them.
  if (attribute.name == tflite_custom_options) {
    for (attribute_view& other : attributes_) other.origin = attribute_origin::neutral_default;
  }
  return *static_cast<const tflite_option*>(attribute.value);
}

TENON_DECL void tflite_plan::finish() const {
  if (took_outputs_ || !step_of(node_).later_output_is_read) return;
  throw error_at({.path = view_.name}, errc::shape_mismatch,
                 {"a later output than its first is read, but the struct for ", quote(view_.op),
                  " has no tenon::tflite::outputs member"});
}

TENON_DECL bool tflite_plan::passes_unnamed(const node_view& node, const attribute_view& attribute) {
  return attribute.origin == attribute_origin::neutral_default ||
         tflite_passes_unnamed(node, *static_cast<const tflite_option*>(attribute.value));
}

TENON_DECL void tflite_plan::refuse_unknown_ops() const {
  std::map<std::string_view, std::size_t> missing;
  std::vector<bool> seen(layout.ops.size());
  for (std::size_t node = 0; node < node_count(); ++node) {
    if (nodes_->list[node].role != node_role::step || kind_of(node) || seen[step_of(node).op]) continue;
    seen[step_of(node).op] = true;
    missing.emplace(layout.ops[step_of(node).op].name, node);
  }
  if (missing.empty()) return;
  std::vector<std::string> ops;
  ops.reserve(missing.size());
  for (const auto& [name, node] : missing) {
    ops.push_back(
        text_from({quote(name), layout.ops[step_of(node).op].is_custom ? " (custom, node " : " (node ",
                   quote(tflite_step_name(layout, nodes_->list[node])), ")"}));
  }
  throw unknown_ops(ops, missing.size() == 1 ? suggestion(missing.begin()->first, structs_.names) : "");
}

}  // namespace tenon::detail
