#pragma once

// The header for a TensorFlow Lite model: one struct for each op that any of its signatures runs.

#include <tenon/cli/inspect/structs/model_header.hpp>
#include <tenon/cli/inspect/structs/op_survey.hpp>
#include <tenon/models/tflite/builtin_options.hpp>
#include <tenon/models/tflite/custom_options.hpp>
#include <tenon/tflite.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace structs::models {

inline constexpr auto tflite_inputs = std::to_array<input_names>({
    {"ADD SUB MUL DIV POW MAXIMUM MINIMUM SQUARED_DIFFERENCE FLOOR_DIV FLOOR_MOD BATCH_MATMUL EQUAL "
     "NOT_EQUAL "
     "GREATER GREATER_EQUAL LESS LESS_EQUAL LOGICAL_AND LOGICAL_OR",
     "a b"},
    {"ADD_N CONCATENATION PACK WHILE", "values..."},
    {"ARG_MAX ARG_MIN CUMSUM EXPAND_DIMS", "x axis"},
    {"BATCH_TO_SPACE_ND", "x block_shape crops"},
    {"BROADCAST_TO RESHAPE", "x shape"},
    {"CONV_2D CONV_3D DEPTHWISE_CONV_2D", "x filter bias"},
    {"EMBEDDING_LOOKUP", "indices table"},
    {"FILL", "shape value"},
    {"FULLY_CONNECTED", "x weights bias"},
    {"GATHER GATHER_ND", "x indices"},
    {"IF", "condition values..."},
    {"MEAN SUM REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD REVERSE_V2", "x axes"},
    {"MIRROR_PAD PAD PADV2", "x paddings value"},
    {"PRELU", "x slope"},
    {"RANGE", "start limit delta"},
    {"RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR", "x size"},
    {"SELECT SELECT_V2", "condition a b"},
    {"SLICE", "x begin size"},
    {"SPACE_TO_BATCH_ND", "x block_shape paddings"},
    {"SPLIT", "axis x"},
    {"SPLIT_V", "x sizes axis"},
    {"STRIDED_SLICE", "x begin end strides"},
    {"TILE", "x repeats"},
    {"TOPK_V2", "x k"},
    {"TRANSPOSE", "x permutation"},
    {"TRANSPOSE_CONV", "output_shape filter x bias"},
});

inline attribute_use describe_tflite_value(const tenon::detail::tflite_value& value) {
  switch (value.kind) {
    using enum tenon::detail::tflite_value::form;
    case boolean:
      return {{"bool", "std::int64_t"}, value.whole != 0 ? "true" : "false"};
    case integer:
      return {{"std::int64_t", "float"}, value_text(value.whole)};
    case real:
      return {{"float"}, value_text(static_cast<float>(value.real))};
    case text:
      return {{"std::string"}, value_text(std::string(value.text))};
    case word:
    case tensor_type:
      if (value.text.empty()) return {{"std::int64_t"}, value_text(value.whole)};
      return {{"std::string", "std::int64_t"}, value_text(std::string(value.text))};
    default:
      return {};
  }
}

inline attribute_use describe_tflite_option(const tenon::detail::tflite_option& option,
                                            const tenon::detail::tflite_node_options& all) {
  if (option.name == tenon::detail::tflite_custom_options)
    return {{"std::string"}, value_text(option.value.text.size()) + " bytes"};
  if (option.value.kind != tenon::detail::tflite_value::form::list)
    return describe_tflite_value(option.value);
  type_choices items{"std::int64_t", "float", "std::string"};
  std::vector<std::string> shown;
  for (const tenon::detail::tflite_value& item : all.items_of(option)) {
    attribute_use use = describe_tflite_value(item);
    keep_common(items, use.types);
    shown.push_back(std::move(use.shown));
  }
  for (std::string_view& type : items) {
    type = type == "float"         ? "std::vector<float>"
           : type == "std::string" ? "std::vector<std::string>"
                                   : "std::vector<std::int64_t>";
  }
  return {items, '[' + listed(shown) + ']'};
}

/// What the nodes of each op have, over all the signatures.
class tflite_survey {
 public:
  void add(tenon::detail::tflite_plan& plan) {
    const op_knowledge known =
        knowledge([&](const auto& /*node*/, const tenon::detail::attribute_view& attribute) {
          return describe_tflite_option(*static_cast<const tenon::detail::tflite_option*>(attribute.value),
                                        plan.node_options());
        });
    for (const auto& constant : plan.layout.constants)
      constants_[first_node_ + constant.node] = {constant.value.dtype, constant.value.shape};
    for (const auto& graph : plan.layout.graphs) {
      for (const std::size_t step : graph.steps) add_node(plan.view(step), plan.step_of(step), known);
    }
    first_node_ += plan.node_count();
  }

  [[nodiscard]] std::string code(const std::filesystem::path& path) const {
    header whole;
    scope types = type_scope();
    types.reserve("ops");
    std::vector<std::string> registered;
    for (const auto& [name, op] : ops_) {
      const bool is_upper_case = std::none_of(name.begin(), name.end(), is_lower);
      registered.push_back(types.add(struct_word(is_upper_case ? tenon::detail::lower_case(name) : name)));
      definition& defined = whole.definitions.emplace_back(registered_struct(registered.back(), name));
      if (op.is_quantized) defined.constants.emplace_back("static constexpr bool takes_quantized = true;");
      op.nodes.fill(defined, knowledge({}), constants_);
      if (op.needs_outputs) add_outputs(defined, "tenon::tflite::outputs", op.output_counts);
    }
    const std::string implied =
        "Without a member, padding is SAME, strides and dilations are 1, and no activation is fused.";
    return model_code({"tflite", "program", "ops", "node", "ADD", implied}, path, std::move(whole),
                      registered);
  }

 private:
  struct op_use {
    op_survey nodes;
    samples output_counts;
    bool needs_outputs = false;
    bool is_quantized = false;
  };

  static op_knowledge knowledge(decltype(op_knowledge::describe) describe) {
    return {tflite_inputs, tenon::detail::tflite_unnamed_rules, &tenon::detail::tflite_plan::passes_unnamed,
            std::move(describe)};
  }

  void add_node(tenon::detail::node_view node, const tenon::detail::tflite_step& step,
                const op_knowledge& known) {
    std::vector<tenon::edge> inputs(node.inputs.begin(), node.inputs.end());
    for (tenon::edge& from : inputs) from.node += from == tenon::detail::omitted_input ? 0 : first_node_;
    node.inputs = inputs;

    // If no member can take one of a custom op's keys, the struct gets the bytes instead. They are listed
    // last.
    const auto is_unfit = [&](const auto& attribute) {
      return known.describe(node, attribute).types.empty();
    };
    tenon::detail::tflite_option raw;
    const tenon::detail::attribute_view raw_alone{tenon::detail::tflite_custom_options, &raw};
    if (std::any_of(node.attributes.begin(), node.attributes.end(), is_unfit) &&
        node.attributes.back().name == raw_alone.name) {
      raw = *static_cast<const tenon::detail::tflite_option*>(node.attributes.back().value);
      raw.is_default = false;
      node.attributes = {&raw_alone, 1};
    }

    op_use& op = ops_[std::string(node.op)];
    op.nodes.add(node, known);
    op.output_counts.add(value_text(node.output_count));
    op.needs_outputs = op.needs_outputs || node.output_count != 1;
    op.is_quantized = op.is_quantized || step.is_quantized;
  }

  std::map<std::string, op_use> ops_;
  graph_constants constants_;
  std::size_t first_node_ = 0;  // Added to the nodes of a plan, so that those of two plans differ.
};

}  // namespace structs::models

namespace structs {

inline std::string tflite_header(const std::filesystem::path& path, const tenon::limits& bounds) {
  const tenon::detail::tflite_model model{tenon::detail::stored_file(path)};
  return tenon::detail::located_in({.file = model.file().name()}, [&] {
    tenon::detail::tflite_budget budget(model, bounds);
    const tenon::detail::flat_tables signatures = model.root().signatures();
    std::set<std::string> keys;
    for (std::size_t i = 0; i < signatures.size(); ++i)
      keys.insert(budget.copy(tenon::detail::tflite_signature{signatures[i]}.key()));
    if (keys.empty()) keys.emplace();

    models::tflite_survey survey;
    for (const std::string& key : keys) {
      const tenon::tflite::read_options options{.signature = key, .limits = bounds};
      tenon::detail::tflite_plan plan(model, budget, {}, options);
      survey.add(plan);
    }
    return survey.code(path);
  });
}

}  // namespace structs
