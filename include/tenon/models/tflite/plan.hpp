#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/graph/binder.hpp>
#include <tenon/graph/node_view.hpp>
#include <tenon/graph/wiring.hpp>
#include <tenon/models/tflite/layout.hpp>
#include <tenon/models/tflite/option.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// The structs of a registry.
struct tflite_structs {
  std::optional<std::size_t> (*index_of)(std::string_view name) = nullptr;  ///< Null if there is no registry.
  std::span<const std::string_view> names{};
  std::span<const bool> takes_quantized{};
};

/// A model, as `bind_steps` sees it.
class tflite_plan {
 public:
  tflite_layout layout;

  /// `budget` is for this model. It and `options` outlive the plan.
  TENON_DECL tflite_plan(const tflite_model& model, tflite_budget& budget, const tflite_structs& structs,
                         const tflite::read_options& options);

  [[nodiscard]] std::size_t node_count() const { return nodes_->list.size(); }

  /// Takes the layout's variables.
  TENON_DECL void describe(tflite::model_info& info);

  TENON_DECL const node_view& view(std::size_t node);

  /// Of the node that was last viewed.
  [[nodiscard]] const tflite_node_options& node_options() const { return node_options_; }

  [[nodiscard]] const tflite_step& step_of(std::size_t node) const {
    return layout.steps[nodes_->list[node].place];
  }

  [[nodiscard]] std::optional<std::size_t> kind_of(std::size_t node) const {
    return layout.ops[step_of(node).op].kind;
  }

  TENON_DECL void refuse_unknown_ops() const;

  template <class Value>
  const stored_view* constant_for(edge from) {
    const tflite_node& node = nodes_->list[from.node];
    if (node.role != node_role::constant) return nullptr;
    const stored_view& value = layout.constants[node.place].value;
    if constexpr (!std::same_as<Value, stored_view>) copies_.copy(node.place, value);
    if constexpr (holds_integers<Value>()) {
      if (value.parts) return &integers_of(node);
    }
    return &value;
  }

  template <class Member>
  void read(const attribute_view& attribute, Member& member, const bind_options& /*options*/) {
    const tflite_option& option = take(attribute);
    member = attribute_as<Member>(tflite_option_reader(option.value, node_options_.items_of(option)));
  }

  /// A builtin op's view lists all its options, with their defaults.
  template <class Member>
  void read_default(const field_info& /*field*/, Member& /*member*/) {}

  void fill(tflite::outputs& member) {
    took_outputs_ = true;
    member.count = view_.output_count;
  }

  /// Throws if the node that was bound needs an `outputs` member, and its struct has none.
  TENON_DECL void finish() const;

  TENON_DECL static bool passes_unnamed(const node_view& node, const attribute_view& attribute);

 private:
  TENON_DECL void list_ops();
  TENON_DECL void add_graph(std::size_t index, const tflite_signature* signature);
  TENON_DECL void add_callees(std::size_t index, std::size_t depth);
  TENON_DECL std::vector<std::size_t> callees_of(std::size_t node);

  /// Fills `node_options_`.
  TENON_DECL void read_options_of(std::size_t node);
  TENON_DECL void read_cast_types(std::size_t node);

  TENON_DECL const stored_view& integers_of(const tflite_node& constant);

  TENON_DECL const tflite_option& take(const attribute_view& attribute);

  std::shared_ptr<tflite_nodes> nodes_;
  tflite_budget& budget_;
  tflite_structs structs_;
  const tflite::read_options& options_;
  constant_budget copies_;
  std::vector<std::size_t>
      heights_;  // Of each subgraph that is done: its longest chain of calls, with itself.
  std::size_t bound_ = 0;

  // Of the node being bound.
  std::size_t node_ = 0;
  bool took_outputs_ = false;
  node_view view_;
  std::string name_;
  stored_view integers_;
  tflite_node_options node_options_;
  std::vector<attribute_view> attributes_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tflite/plan.ipp>
#endif
