#pragma once

// Turns the tensors and ops of one subgraph into nodes and edges.

#include <tenon/error.hpp>
#include <tenon/formats/tflite/constants.hpp>
#include <tenon/graph/node_view.hpp>
#include <tenon/models/tflite/ends.hpp>
#include <tenon/models/tflite/flow.hpp>
#include <tenon/models/tflite/layout.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

class tflite_graph_builder {
 public:
  /// The ops of the subgraph get the next nodes, in the order of the file.
  tflite_graph_builder(const std::shared_ptr<tflite_nodes>& nodes, std::size_t index, tflite_layout& layout,
                       tflite_budget& budget)
      : owner_(nodes),
        model_(nodes->model),
        nodes_(nodes->list),
        layout_(layout),
        budget_(budget),
        index_(static_cast<std::uint32_t>(index)),
        graph_(model_.subgraph(index)),
        flow_(graph_, budget),
        first_node_(nodes_.size()),
        tensors_(graph_.tensor_count()) {
    reserve_more(nodes_, flow_.ops.size() + tensors_.size());
    nodes_.resize(first_node_ + flow_.ops.size());
    const tflite_indices inputs = graph_.inputs();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const std::uint32_t op = flow_.writers[graph_.position_of(inputs[i])].op;
      if (op != tflite_flow::none) throw error(errc::duplicate, {"operators[", op, "] writes to input ", i});
    }
  }

  [[nodiscard]] const tflite_subgraph& subgraph() const { return graph_; }

  /// With `prune`, it keeps only what the outputs need. Otherwise it keeps every op, as the interpreter does.
  tflite_planned_graph build(const tflite_ends& ends, bool prune) {
    tflite_planned_graph planned;
    for (const tflite_end& input : ends.inputs) planned.inputs.push_back(add_input(input));
    const std::vector<bool> needed = prune ? needed_ops(ends) : std::vector<bool>(flow_.ops.size(), true);
    const std::vector<std::size_t> order = flow_.running_order();
    planned.steps.reserve(order.size());
    make_room();
    for (const std::size_t op : order) {
      if (!needed[op]) continue;
      prefetch_after(op);
      located_in({.path = "operators", .index = op}, [&] { add_step(op); });
      planned.steps.push_back(first_node_ + op);
    }
    for (const tflite_end& output : ends.outputs) {
      planned.outputs.push_back({budget_.copy(graph_.tensor(output.tensor).name()), budget_.copy(output.key),
                                 read(output.tensor, false)});
    }
    const auto is_unused = [&](const tflite::graph_input& input) {
      return !tensors_[nodes_[input.node].position].is_read;
    };
    if (prune) std::erase_if(planned.inputs, is_unused);
    return planned;
  }

 private:
  struct tensor_state {
    edge from{};
    bool is_quantized = false;  ///< False for a constant, whose value comes decoded.
    bool is_read = false;
  };

  /// An op without outputs, or one that is given a resource, is there for what it does to the model's state.
  [[nodiscard]] bool acts_on_state(const tflite_flow::op& op) const {
    for (std::size_t i = 0; i < op.inputs.size(); ++i) {
      if (op.inputs[i] != tflite_no_tensor &&
          graph_.tensor(graph_.position_of(op.inputs[i])).type().name == "RESOURCE")
        return true;
    }
    return op.outputs.empty();
  }

  [[nodiscard]] std::vector<bool> needed_ops(const tflite_ends& ends) const {
    std::vector<std::size_t> roots;
    for (const tflite_end& output : ends.outputs) {
      if (const std::uint32_t op = flow_.writers[output.tensor].op; op != tflite_flow::none)
        roots.push_back(op);
    }
    for (std::size_t op = 0; op < flow_.ops.size(); ++op) {
      if (acts_on_state(flow_.ops[op])) roots.push_back(op);
    }
    return flow_.needed_by(roots);
  }

  /// Copying these lists as they grow, and faulting in their pages, would take a third of the time.
  void make_room() {
    budget_.spend(std::uint64_t{flow_.source_count} * sizeof(tflite::constant));
    reserve_more(layout_.constants, flow_.source_count);
    reserve_more(layout_.steps, flow_.ops.size());
    reserve_more(layout_.edges, flow_.edge_count);
  }

  /// An op's tensors are known only once the op itself has arrived, so that is asked for first.
  TENON_ALWAYS_INLINE void prefetch_after(std::size_t op) const {
    if (op + tflite_flow::ahead >= flow_.ops.size()) return;
    flow_.ops[op + tflite_flow::ahead].table.table.prefetch();
    const tflite_flow::op& soon = flow_.ops[op + tflite_flow::ahead / 2];
    graph_.prefetch(soon.inputs);
    graph_.prefetch(soon.outputs);
  }

  std::size_t add_node(node_role role, std::size_t tensor, std::size_t place = 0) {
    tensors_[tensor].from = {nodes_.size(), 0};
    nodes_.push_back({role, index_, static_cast<std::uint32_t>(tensor), static_cast<std::uint32_t>(place)});
    return nodes_.size() - 1;
  }

  stored_view value_of(const tflite_tensor& tensor) {
    return located_in({.path = tensor.name()}, [&] {
      stored_view value = tflite_stored(model_, tensor, budget_);
      if (!value.owner) value.owner = owner_;
      if (auto scaling = tflite_scaling_of(model_, graph_, tensor, value.shape, budget_))
        value = with_scales(value, std::move(scaling));
      return value;
    });
  }

  static bool has_no_elements(const tflite_tensor& tensor) {
    const flat_numbers<std::int32_t> shape = tensor.shape();
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      if (shape[axis] == 0) return true;
    }
    return false;
  }

  tflite::graph_input add_input(const tflite_end& end) {
    const tflite_tensor tensor = graph_.tensor(end.tensor);
    tensor_state& state = tensors_[end.tensor];
    if (state.from.node == edge::dangling) add_node(node_role::input, end.tensor);
    flow_.writers[end.tensor] = {};
    tflite::graph_input input{describe_tflite_tensor(model_, graph_, tensor, budget_), budget_.copy(end.key),
                              state.from.node};
    state.is_quantized = input.quantization.has_value();
    if (model_.has_data(tensor)) input.default_value = value_of(tensor);
    return input;
  }

  /// For a tensor that is no input, and that no op writes.
  void add_source(std::size_t position, bool may_be_scratch) {
    const tflite_tensor tensor = graph_.tensor(position);
    if (!tensor.is_variable() && (model_.has_data(tensor) || has_no_elements(tensor))) {
      const std::size_t node = add_node(node_role::constant, position, layout_.constants.size());
      layout_.constants.push_back({budget_.copy(tensor.name()), node, value_of(tensor)});
    } else if (tensor.is_variable() || may_be_scratch) {
      layout_.variables.push_back(add_input({tensor.name(), position}));
    } else {
      throw error(errc::missing, {"tensor ", position, ", ", quote(tensor.name()),
                                  ", has no data, is no input, and no op writes it"});
    }
  }

  edge read(std::size_t position, bool may_be_scratch) {
    tensor_state& state = tensors_[position];
    if (state.from.node == edge::dangling) add_source(position, may_be_scratch);
    if (state.from.output != 0) layout_.steps[nodes_[state.from.node].place].later_output_is_read = true;
    state.is_read = true;
    return state.from;
  }

  void add_step(std::size_t position) {
    const tflite_flow::op& op = flow_.ops[position];
    tflite_step step{.table = op.table,
                     .name = {},
                     .first_edge = layout_.edges.size(),
                     .input_count = static_cast<std::uint32_t>(op.inputs.size()),
                     .output_count = static_cast<std::uint32_t>(op.outputs.size()),
                     .op = op.table.code_index()};
    const tflite_op& code = layout_.ops[tflite_position(step.op, layout_.ops.size(), "operator code")];
    for (std::size_t i = 0; i < op.inputs.size(); ++i) {
      const auto tensor = static_cast<std::size_t>(op.inputs[i]);
      const bool is_given = op.inputs[i] != tflite_no_tensor;
      // Compilers for accelerators give their custom op working memory as inputs without data.
      layout_.edges.push_back(is_given ? read(tensor, code.is_custom) : omitted_input);
      step.is_quantized = step.is_quantized || (is_given && tensors_[tensor].is_quantized);
    }
    for (std::size_t i = 0; i < op.outputs.size(); ++i) {
      if (op.outputs[i] == tflite_no_tensor) continue;
      const tflite_tensor tensor = graph_.tensor(static_cast<std::size_t>(op.outputs[i]));
      if (i == 0) step.name = tensor.name();
      const bool is_quantized = tensor.is_quantized();
      step.is_quantized = step.is_quantized || is_quantized;
      tensor_state& state = tensors_[static_cast<std::size_t>(op.outputs[i])];
      // A tensor that the caller gives keeps that value.
      if (state.from.node == edge::dangling) state = {{first_node_ + position, i}, is_quantized};
    }
    budget_.spend(sizeof(step) + (step.name.empty() ? code.name.size() : step.name.size()));
    nodes_[first_node_ + position] = {node_role::step, index_, static_cast<std::uint32_t>(position),
                                      static_cast<std::uint32_t>(layout_.steps.size())};
    layout_.steps.push_back(step);
  }

  std::shared_ptr<const void> owner_;
  const tflite_model& model_;
  std::vector<tflite_node>& nodes_;
  tflite_layout& layout_;
  tflite_budget& budget_;
  std::uint32_t index_;
  tflite_subgraph graph_;
  tflite_flow flow_;
  std::size_t first_node_;
  std::vector<tensor_state> tensors_;
};

}  // namespace tenon::detail
