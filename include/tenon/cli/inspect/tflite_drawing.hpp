#pragma once

#include <tenon/cli/inspect/drawing.hpp>
#include <tenon/cli/inspect/tflite_summary.hpp>
#include <tenon/models/tflite/builtin_options.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// Draws every subgraph. If there are several, each is a cluster.
class tflite_painter {
 public:
  explicit tflite_painter(tflite_outline& outline) : outline_(outline) {}

  drawing paint() && {
    outline_.for_each_subgraph(
        [&](std::size_t index, const auto& graph, const auto& flow) { add_subgraph(index, graph, flow); });
    // Dashed arrows lead from a subgraph's results to each op that calls it.
    for (const auto& [callee, caller] : calls_) {
      tenon::detail::located_in({.file = outline_.model.file().name()}, [&, count = results_[callee].size()] {
        outline_.budget.spend(count * sizeof(drawing::arrow));
      });
      for (const source& result : results_[callee])
        picture_.arrows.push_back({result.box, caller, result.output, true});
    }
    return std::move(picture_);
  }

 private:
  static constexpr std::size_t none = ~std::size_t{0};

  struct source {
    std::size_t box = none;
    std::size_t output = 0;
  };

  void add_subgraph(std::size_t index, const tenon::detail::tflite_subgraph& graph,
                    const tenon::detail::tflite_flow& flow) {
    scope_.clear();
    if (outline_.model.subgraph_count() > 1)
      scope_ = std::to_string(index) + ' ' + tenon::detail::excerpt(graph.name()) + '/';
    sources_.assign(graph.tensor_count(), {});
    const tenon::detail::tflite_ends ends(graph, outline_.budget);
    for (const auto& input : ends.inputs) add_tensor(graph, input.tensor, drawing::input_style);

    const std::size_t first = picture_.boxes.size();
    for (const auto& op : flow.ops) add_op(graph, op);
    for (std::size_t op = 0; op < flow.ops.size(); ++op) {
      for (const std::int32_t input : flow.ops[op].inputs.to_vector<std::int32_t>()) {
        if (input == tenon::detail::tflite_no_tensor) continue;
        const source from = find(graph, static_cast<std::size_t>(input));
        picture_.arrows.push_back({from.box, first + op, from.output});
      }
    }
    std::vector<source>& results = results_.emplace_back();
    for (const auto& output : ends.outputs) results.push_back(find(graph, output.tensor));
  }

  /// The name of a fused op joins those of all its parts with semicolons. The first is enough to find it by.
  void add_box(std::string_view name, std::string caption, std::string_view style) {
    outline_.budget.spend(sizeof(drawing::box) + scope_.size() + name.size());
    picture_.boxes.push_back(
        {scope_ + std::string(name.substr(0, name.find(';'))), std::move(caption), style});
  }

  void add_tensor(const tenon::detail::tflite_subgraph& graph, std::size_t position, std::string_view style) {
    sources_[position] = {picture_.boxes.size(), 0};
    const tenon::detail::tflite_tensor tensor = graph.tensor(position);
    add_box(tensor.name(), outline_.type_text(graph, position), style);
  }

  void add_op(const tenon::detail::tflite_subgraph& graph, const tenon::detail::tflite_flow::op& op) {
    std::string_view name;
    for (std::size_t i = 0; i < op.outputs.size(); ++i) {
      if (op.outputs[i] == tenon::detail::tflite_no_tensor) continue;
      const auto position = static_cast<std::size_t>(op.outputs[i]);
      sources_[position] = {picture_.boxes.size(), i};
      if (i == 0) name = graph.tensor(position).name();
    }
    add_box(name, outline_.op_name(op.table), "");

    const tenon::detail::tflite_operator_code code{
        outline_.model.root().operator_codes()[op.table.code_index()]};
    const tenon::detail::tflite_builtin* const builtin = tenon::detail::tflite_builtin_of(code.code());
    if (builtin == nullptr) return;
    tenon::detail::tflite_node_options options;
    tenon::detail::tflite_builtin_reader(options, outline_.budget).read(op.table, *builtin);
    for (const std::size_t callee : tenon::detail::tflite_callees(options, outline_.model))
      calls_.emplace_back(callee, picture_.boxes.size() - 1);
  }

  source find(const tenon::detail::tflite_subgraph& graph, std::size_t position) {
    if (sources_[position].box == none) {
      const bool is_constant = outline_.model.has_data(graph.tensor(position));
      add_tensor(graph, position, is_constant ? drawing::constant_style : drawing::missing_style);
    }
    return sources_[position];
  }

  tflite_outline& outline_;
  drawing picture_;
  std::vector<std::vector<source>> results_;                // Of each subgraph.
  std::vector<std::pair<std::size_t, std::size_t>> calls_;  // A subgraph, and the box of an op that calls it.

  // Of the subgraph being drawn.
  std::string scope_;
  std::vector<source> sources_;
};

inline drawing draw(tflite_outline outline) { return tflite_painter(outline).paint(); }
