#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/graph/input.hpp>
#include <tenon/models/tensorflow/constant.hpp>
#include <tenon/models/tensorflow/graph_index.hpp>
#include <tenon/models/tensorflow/ops/attributes.hpp>
#include <tenon/models/tensorflow/ops/values.hpp>
#include <tenon/reflect.hpp>

#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenon {

struct bind_options {
  /// Allows a constant to fill a tensor member by a conversion that can change values.
  bool allow_lossy = false;
  /// `ignore` passes over every attribute and input that the struct does not name, whatever it may change.
  tenon::unknown unknown = unknown::error;
  tenon::limits limits{};
};

namespace detail {

/// Fills op structs from nodes, one after another.
class node_binder {
 public:
  /// Gives the value behind an edge, valid until the next call; null if it is not a constant.
  using constant_source = std::function<const any_tensor*(edge)>;

  node_binder(constant_source constants, const bind_options& options)
      : constants_(std::move(constants)), options_(options) {}

  template <class Op>
  Op bind(const node_def& node, std::span<const edge> edges) {
    if constexpr (built_from_settings<Op>) {
      auto settings = bind<typename Op::settings>(node, edges);
      return located_in({.path = node.name}, [&] { return Op(std::move(settings)); });
    } else {
      static_assert(reflected<Op>,
                    "tenon: make this op an aggregate, or list its `members` in tenon::describe<T>");
      start(node, edges);
      Op op{};
      try {
        detail::for_each_member(op, [&](std::size_t index, auto& member) {
          field_ = &fields_of<Op>[index];
          this->fill(member);
        });
      } catch (const error& failure) {
        throw relocated(failure, {.path = join_path(excerpt(node.name), field_->name)});
      }
      if (options_.unknown == unknown::error) refuse_unnamed();
      return op;
    }
  }

 private:
  TENON_DECL void start(const node_def& node, std::span<const edge> edges);

  template <int Index, class Value>
  void fill(input<Index, Value>& member) {
    member.from = take(Index);
    if constexpr (!std::is_void_v<Value>) {
      const any_tensor* constant = constants_(member.from);
      member.value = constant == nullptr
                         ? std::nullopt
                         : std::optional(constant_as<Value>(*constant, {options_.allow_lossy}));
    }
  }

  template <int Index, class Value>
  void fill(std::optional<input<Index, Value>>& member) {
    if (position_in(edges_.size(), Index)) fill(member.emplace());
  }

  template <int Start, int End>
  void fill(inputs<Start, End>& member) {
    member.from = take(Start, End);
  }

  template <class Member>
  void fill(Member& member) {
    if (const attr_value* attr = find_attr())
      member = attr_as<Member>(*attr, {options_.allow_lossy, options_.limits});
  }

  TENON_DECL edge take(int index);

  TENON_DECL std::vector<edge> take(int start, int end);

  TENON_DECL const attr_value* find_attr();

  TENON_DECL void refuse_unnamed() const;

  [[nodiscard]] TENON_DECL error unnamed(const std::string& attr) const;

  constant_source constants_;
  bind_options options_;
  const node_def* node_ = nullptr;
  std::span<const edge> edges_;
  const field_info* field_ = nullptr;  // The one being filled.
  std::vector<bool> taken_;
  std::vector<const field_info*> attr_fields_;
};

}  // namespace detail

/// The node with this name as an `Op`. Its edges are as the graph has them: an Identity is not passed over.
template <class Op>
[[nodiscard]] Op bind_node(const graph_index& graph, std::string_view name,
                           const bind_options& options = {}) {
  any_tensor value;
  const auto constants = [&](edge from) -> const any_tensor* {
    const tensor_proto* stored = graph.constant(from);
    if (stored == nullptr) return nullptr;
    read_constant(*stored, value, {.limits = options.limits});
    return &value;
  };
  const std::size_t node = graph.at(name).node;
  return detail::node_binder(constants, options).bind<Op>(graph[node], graph.inputs(node));
}

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/ops/bind.ipp>
#endif
