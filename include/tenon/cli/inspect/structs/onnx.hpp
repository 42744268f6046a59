#pragma once

// The header for an ONNX model: one struct for each op and opset that its outputs need.

#include <tenon/cli/inspect/structs/model_header.hpp>
#include <tenon/cli/inspect/structs/op_survey.hpp>
#include <tenon/models/onnx/op_facts.hpp>
#include <tenon/onnx.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace structs::models {

inline constexpr auto onnx_inputs = std::to_array<input_names>({
    {"Add Sub Mul Div Mod Pow And Or Xor Equal Greater GreaterOrEqual Less LessOrEqual MatMul Gemm", "a b c"},
    {"Attention", "query key value mask past_key past_value"},
    {"BatchNormalization InstanceNormalization GroupNormalization LayerNormalization RMSNormalization",
     "x scale bias mean variance"},
    {"Clip", "x min max"},
    {"Concat Sum Mean Max Min Einsum SequenceConstruct", "values..."},
    {"ConstantOfShape", "shape"},
    {"Conv ConvTranspose", "x weights bias"},
    {"CumSum", "x axis"},
    {"Dropout", "x ratio training_mode"},
    {"Gather GatherElements GatherND Scatter ScatterElements ScatterND", "x indices updates"},
    {"If", "condition"},
    {"Loop", "trip_count condition values..."},
    {"LSTM GRU RNN", "x weights recurrence_weights bias sequence_lengths initial_h initial_c peepholes"},
    {"OneHot", "indices depth values"},
    {"Pad", "x pads value axes"},
    {"PRelu", "x slope"},
    {"QuantizeLinear DequantizeLinear", "x scale zero_point"},
    {"Range", "start limit delta"},
    {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum "
     "ReduceSumSquare Squeeze Unsqueeze",
     "x axes"},
    {"Reshape Expand", "x shape"},
    {"Resize Upsample", "x scales", 10},
    {"Resize", "x roi scales sizes"},
    {"Scan", "sequence_lengths values...", 8},
    {"Scan", "values..."},
    {"Slice", "x starts ends axes steps"},
    {"Split", "x sizes"},
    {"Tile", "x repeats"},
    {"TopK Trilu", "x k"},
    {"Where", "condition a b"},
});

/// Reads each attribute as a member would, so that one which cannot be read is the library's error.
class onnx_describer {
 public:
  explicit onnx_describer(tenon::detail::onnx_plan& plan) : plan_(plan) {}

  attribute_use operator()(const tenon::detail::node_view& node,
                           const tenon::detail::attribute_view& attribute) const {
    switch (static_cast<const tenon::detail::onnx_attribute*>(attribute.value)->type) {
      using enum tenon::detail::onnx_attribute_type;
      case integer:
        return describe_integer(node, attribute);
      case real:
        return {{"float"}, value_text(read<float>(attribute))};
      case word:
        return {{"std::string"}, value_text(read<std::string>(attribute))};
      case tensor:
      case sparse_tensor:
        return {{"tenon::stored_view"}, tenon::detail::shape_text(read<tenon::stored_view>(attribute).shape)};
      case graph:
        return {{"tenon::onnx::subgraph"}};
      case integers:
        return {{"std::vector<std::int64_t>"}, value_text(read<std::vector<std::int64_t>>(attribute))};
      case reals:
        return {{"std::vector<float>"}, value_text(read<std::vector<float>>(attribute))};
      case words:
        return {{"std::vector<std::string>"}, value_text(read<std::vector<std::string>>(attribute))};
      case tensors:
      case sparse_tensors:
        return {{"std::vector<tenon::stored_view>"},
                value_text(read<std::vector<tenon::stored_view>>(attribute).size()) + " tensors"};
      case graphs:
        return {{"std::vector<tenon::onnx::subgraph>"}};
      case undefined:  // An empty list of an early model.
        return {{"std::vector<std::int64_t>", "std::vector<float>", "std::vector<std::string>",
                 "std::vector<tenon::stored_view>", "std::vector<tenon::onnx::subgraph>"},
                "[]"};
      default:
        return {};
    }
  }

 private:
  template <class Member>
  [[nodiscard]] Member read(const tenon::detail::attribute_view& attribute) const {
    Member value{};
    plan_.read(attribute, value, {});
    return value;
  }

  [[nodiscard]] attribute_use describe_integer(const tenon::detail::node_view& node,
                                               const tenon::detail::attribute_view& attribute) const {
    const auto number = read<std::int64_t>(attribute);
    const bool is_standard = node.op.find('.') == std::string_view::npos;
    const auto type = tenon::onnx::to_dtype(number);
    if (is_standard && type && tenon::detail::is_listed(attribute.name, "to dtype"))
      return {{"tenon::dtype", "std::int64_t", "float"}, std::string(name_of(*type))};
    return {{"std::int64_t", "float"}, value_text(number)};
  }

  tenon::detail::onnx_plan& plan_;
};

/// What one struct stands for: the op's name, its domain and its opset.
using onnx_op_key = std::tuple<std::string_view, std::string_view, int>;

inline onnx_op_key key_of(const tenon::detail::onnx_op& op) { return {op.name, op.domain, *op.opset}; }

/// The tables that a registry would give if it had a struct for every op of a model that can have one.
class onnx_registry_tables {
 public:
  explicit onnx_registry_tables(tenon::detail::onnx_tensors& model) {
    const tenon::detail::onnx_plan plan(model, {}, {});
    std::set<onnx_op_key> seen;
    for (const auto& graph : plan.graphs) {
      for (const std::size_t step : graph.steps) {
        const tenon::detail::onnx_op& op = plan.op_of(step);
        if (op.name.empty() || !op.opset || !seen.insert(key_of(op)).second) continue;
        names_.push_back({op.name, scopes_.size()});
        scopes_.push_back({op.domain, *op.opset, *op.opset, true});
      }
    }
  }

  [[nodiscard]] tenon::detail::onnx_structs structs() const { return {names_, scopes_}; }

 private:
  std::vector<tenon::detail::registered_name> names_;
  std::vector<tenon::detail::class_scope> scopes_;
};

struct onnx_survey {
  op_survey nodes;
  samples output_counts;
  bool needs_outputs = false;
};

inline definition onnx_struct(const std::string& name, const onnx_op_key& op) {
  const auto& [class_name, domain, opset] = op;
  definition defined = registered_struct(name, class_name);
  if (!domain.empty())
    defined.constants.push_back("static constexpr std::string_view domain = " + literal(domain) + ';');
  defined.constants.push_back("static constexpr tenon::onnx::opsets opsets{" + value_text(opset) + ", " +
                              value_text(opset) + "};");
  return defined;
}

inline std::string onnx_code(tenon::detail::onnx_plan& plan, const std::filesystem::path& path) {
  plan.refuse_unknown_ops();
  const op_knowledge known{onnx_inputs, tenon::detail::onnx_unnamed_rules(),
                           &tenon::detail::onnx_plan::passes_unnamed, onnx_describer(plan)};
  graph_constants constants;
  for (const auto& constant : plan.constants)
    constants[constant.node] = {constant.value.dtype, constant.value.shape};
  std::map<onnx_op_key, onnx_survey> ops;
  for (const auto& graph : plan.graphs) {
    for (const std::size_t step : graph.steps) {
      onnx_survey& survey = ops[key_of(plan.op_of(step))];
      const tenon::detail::node_view& node = plan.view(step);
      survey.nodes.add(node, known);
      survey.output_counts.add(value_text(node.output_count));
      survey.needs_outputs = survey.needs_outputs || node.output_count != 1;
    }
  }

  std::map<std::string_view, std::size_t> namesakes;
  for (const auto& op : ops) ++namesakes[std::get<0>(op.first)];
  header whole;
  scope types = type_scope();
  types.reserve("ops");
  std::vector<std::string> registered;
  for (const auto& [op, survey] : ops) {
    const auto& [name, domain, opset] = op;
    const std::string variant = domain.empty() ? value_text(opset) : std::string(domain);
    registered.push_back(types.add(struct_word(name) + (namesakes[name] > 1 ? '_' + variant : "")));
    definition& defined = whole.definitions.emplace_back(onnx_struct(registered.back(), op));
    survey.nodes.fill(defined, known, constants);
    if (survey.needs_outputs) add_outputs(defined, "tenon::onnx::outputs", survey.output_counts);
  }
  return model_code({"onnx", "program", "ops", "node", "Identity"}, path, std::move(whole), registered);
}

}  // namespace structs::models

namespace structs {

inline std::string onnx_header(const std::filesystem::path& path, const tenon::limits& bounds) {
  // A plan spends some of its model's limits, so each of the two gets a model of its own.
  const tenon::detail::stored_file file(path);
  const auto first = tenon::detail::open_onnx_model(file, bounds);
  const auto second = tenon::detail::open_onnx_model(file, bounds);
  return tenon::detail::located_in({.file = first->name()}, [&] {
    const models::onnx_registry_tables tables(*first);
    tenon::detail::onnx_plan plan(*second, tables.structs(), {.limits = bounds});
    return models::onnx_code(plan, path);
  });
}

}  // namespace structs
