#pragma once

// From the nodes of a plan to the steps of a program.

#include <tenon/base/compiler.hpp>
#include <tenon/base/memory.hpp>
#include <tenon/error.hpp>
#include <tenon/graph/binder.hpp>
#include <tenon/graph/node_view.hpp>
#include <tenon/graph/program.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace tenon::detail {

/// A framework's graph, ordered and pruned.
template <class Plan>
concept step_source = graph_framework<Plan> && requires(Plan& plan, std::size_t node) {
  /// Valid until the next call.
  { plan.view(node) } -> std::same_as<const node_view&>;
  /// Throws one error that lists every op without a struct, if there is one.
  plan.refuse_unknown_ops();
  /// The position in the registry of the struct for a node.
  { plan.kind_of(node) } -> std::same_as<std::optional<std::size_t>>;
};

/// `unknown op A`, or `unknown ops A, B`.
TENON_COLD inline error unknown_ops(std::span<const std::string> ops, const std::string& advice) {
  std::string message = ops.size() == 1 ? "unknown op " : "unknown ops ";
  for (const std::string& op : ops) message += (&op == ops.data() ? "" : ", ") + op;
  return {errc::unknown_name, message + advice};
}

template <class Variant, std::size_t Index, class Plan>
Variant bind_alternative(node_binder<Plan>& binder, const node_view& node) {
  return Variant(std::in_place_index<Index>,
                 binder.template bind<std::variant_alternative_t<Index, Variant>>(node));
}

template <class Variant, class Plan, std::size_t... Index>
constexpr auto binders_for(std::index_sequence<Index...>) {
  using binder = Variant (*)(node_binder<Plan>&, const node_view&);
  return std::array<binder, sizeof...(Index)>{&bind_alternative<Variant, Index, Plan>...};
}

template <class Registry, step_source Plan>
std::vector<program_step<Registry>> bind_steps(Plan& plan, std::span<const std::size_t> nodes,
                                               const program_options& options) {
  refuse_namesakes(Registry{});
  static constexpr auto binders =
      binders_for<typename Registry::variant, Plan>(std::make_index_sequence<Registry::size>{});
  node_binder<Plan> binder(plan, {options.allow_lossy, options.unknown, options.limits});
  std::vector<program_step<Registry>> steps;
  steps.reserve(nodes.size());
  prefer_huge_pages(steps.data(), steps.capacity() * sizeof(steps[0]));
  try {
    for (const std::size_t node : nodes) {
      const std::optional<std::size_t> kind = plan.kind_of(node);
      if (!kind) throw error(errc::unknown_name, "unknown op");
      const node_view& view = plan.view(node);
      steps.push_back({std::string(view.name), node, binders[*kind](binder, view)});
    }
  } catch (const error&) {
    // Unknown ops are reported before any other error. Looking for them only now saves valid graphs a pass.
    plan.refuse_unknown_ops();
    throw;
  }
  return steps;
}

}  // namespace tenon::detail
