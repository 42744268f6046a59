#pragma once

#include <tenon/base/memory.hpp>
#include <tenon/error.hpp>
#include <tenon/models/onnx/flat_graph.hpp>
#include <tenon/models/onnx/graph_ends.hpp>
#include <tenon/models/onnx/node_adder.hpp>
#include <tenon/models/onnx/records.hpp>
#include <tenon/models/onnx/scope.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Makes the flat graph of a model. Nodes may come in any order, so each body is read in three passes. The
/// first adds the nodes, the second resolves their inputs, and the third adds functions and subgraphs, which
/// may read any of the body's values.
class onnx_flattener {
 public:
  onnx_flattener(onnx_flat_graph& flat, const onnx_tensors& tensors, onnx_structs structs,
                 const program_options& options)
      : flat_(flat),
        tensors_(tensors),
        options_(options),
        whole_(tensors.bytes()),
        model_(whole_),
        budget_(options.limits),
        nodes_(flat, model_, whole_, structs, budget_) {}

  void flatten() {
    try {
      add_graph(open_body(nullptr, {}, {}), model_.graph);
      while (!bodies_.empty()) continue_with(bodies_.back());
    } catch (const error& failure) {
      throw placed(failure);
    }
    options_.progress({"parse", whole_.size(), whole_.size()});
  }

 private:
  /// A graph or call that still has functions or subgraphs to add. These are kept on the heap instead of
  /// recursing, because a thread's stack may be small.
  struct body {
    const body* around = nullptr;
    std::string_view node_name{};       // Of the call, or of the node that holds the graph.
    std::string_view attribute_name{};  // The attribute that holds the graph.
    std::size_t depth = 0;
    onnx_frame frame{};
    onnx_scope scope{};
    onnx_later_passes later{};
    std::size_t done = 0;  // Counts finished calls, and then finished nodes with subgraphs.
  };

  body& open_body(const body* around, std::string_view node_name, std::string_view attribute_name) {
    body& opened = bodies_.emplace_back();
    opened.around = around;
    opened.node_name = node_name;
    opened.attribute_name = attribute_name;
    opened.depth = around == nullptr ? 0 : around->depth + 1;
    opened.scope.is_inlined = around != nullptr && around->scope.is_inlined;
    if (opened.depth > options_.limits.depth) {
      throw past_limit("the nesting of subgraphs and function calls", "depth", options_.limits.depth);
    }
    return opened;
  }

  void continue_with(body& open) {
    const std::size_t next = open.done++;
    const std::size_t calls = open.later.calls.size();
    if (next < calls) {
      inline_call(open, open.later.calls[next]);
    } else if (next - calls < open.later.owners.size()) {
      add_subgraphs(open, open.later.owners[next - calls]);
    } else {
      bodies_.pop_back();
    }
  }

  /// An error always belongs to the body that was opened last.
  [[nodiscard]] TENON_COLD error placed(error failure) const {
    for (const body* place = bodies_.empty() ? nullptr : &bodies_.back(); place != nullptr;
         place = place->around) {
      failure = relocated(relocated(failure, {.path = place->attribute_name}), {.path = place->node_name});
    }
    return failure;
  }

  void add_graph(body& open, std::span<const std::string_view> parts) {
    onnx_scope& scope = open.scope;
    const onnx_graph_record graph(parts, whole_);
    const std::size_t given =
        graph.inputs.size() + graph.initializers.size() + graph.sparse_initializers.size();
    if (scope.is_inlined) budget_.spend_on_nodes(given, flat_.call_paths[scope.call_path()]);
    reserve_more(flat_.nodes, graph.nodes.size() + given);
    reserve_more(scope.values.items, graph.nodes.size() + given);
    add_given_values(flat_, scope, graph, tensors_, model_.ir_version);
    add_nodes(open, graph.nodes);
    std::vector<named_edge>& outputs = flat_.graphs[scope.graph].outputs;
    if (open.depth == 0) {
      for (const std::string& name : options_.outputs) outputs.push_back(scope.output(name));
      if (!outputs.empty()) return;
    }
    for (const std::string_view message : graph.outputs) {
      outputs.push_back(scope.output(value_info_name(message, whole_)));
    }
  }

  void add_nodes(body& open, const wire_parts& nodes) {
    reserve_more(open.later.inputs, 2 * nodes.size());
    reserve_more(flat_.attributes, 2 * nodes.size());
    constexpr std::size_t nodes_per_report = 1U << 14U;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (open.depth == 0 && i % nodes_per_report == 0) {
        options_.progress(
            {"parse", static_cast<std::size_t>(nodes[i].data() - whole_.data()), whole_.size()});
      }
      nodes_.add(open.scope, nodes[i], open.later);
    }
    open.scope.values.close("values");
    if (open.depth == 0) cut_at(flat_, open.scope, options_.inputs);
    add_edges(open.scope, std::exchange(open.later.inputs, {}));
  }

  void add_edges(const onnx_scope& scope, const wire_parts& names) {
    constexpr std::size_t ahead = name_table::ahead;
    reserve_more(flat_.edges, names.size());
    // In a sorted graph, many an input is the value after the latest one that was read.
    const std::vector<named_edge>& values = scope.values.items;
    std::size_t next = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty()) {
        flat_.edges.push_back(omitted_input);
        continue;
      }
      if (next < values.size() && same_name(names[i], values[next].name)) {
        flat_.edges.push_back(values[next++].from);
        continue;
      }
      if (i + ahead < names.size()) scope.values.prefetch(names[i + ahead]);
      if (const auto position = scope.values.position_of(names[i])) {
        flat_.edges.push_back(values[*position].from);
        next = std::max(next, *position + 1);
      } else if (const named_edge* value = scope.outer != nullptr ? scope.outer->find(names[i]) : nullptr) {
        flat_.edges.push_back(value->from);
      } else {
        flat_.edges.push_back({edge::dangling, flat_.unknown_names.size()});
        flat_.unknown_names.push_back(names[i]);
      }
    }
  }

  void inline_call(const body& caller, onnx_call& site) {
    const onnx_function& function = *site.function;
    body& open = open_body(&caller, site.node.name, {});
    check_call(caller.scope, site);
    std::string path = std::string(flat_.call_paths[caller.scope.call_path()]).append(site.node.name) + '/';
    budget_.spend(function.size + path.size());
    open.frame.function = &function;
    open.frame.caller = caller.scope.frame;
    open.frame.path = flat_position(flat_.call_paths.size());
    flat_.call_paths.push_back(std::move(path));
    open.frame.attributes.items = std::move(site.attributes);
    open.frame.attributes.close("attributes");

    onnx_scope& scope = open.scope;
    scope.frame = &open.frame;
    scope.graph = caller.scope.graph;
    scope.is_inlined = true;
    const std::span<const edge> given = flat_.inputs_of(site.node);
    for (std::size_t i = 0; i < function.inputs.size(); ++i) {
      scope.values.items.push_back({function.inputs[i], i < given.size() ? given[i] : omitted_input});
    }
    add_nodes(open, function.nodes);
    for (const auto& [output, place] : site.results) {
      flat_.edges[place] = scope.output(function.outputs[output]).from;
    }
  }

  void check_call(const onnx_scope& caller, const onnx_call& site) const {
    const auto refuse = [&](errc code, const std::string& fault) {
      throw error(code, "the function " + in_quotes(flat_.ops[site.node.op].full_name) + fault);
    };
    for (const onnx_frame* frame = caller.frame; frame != nullptr; frame = frame->caller) {
      if (frame->function == site.function) refuse(errc::cycle, " calls itself");
    }
    if (site.node.input_count > site.function->inputs.size()) {
      refuse(errc::shape_mismatch, " has no input " + std::to_string(site.node.input_count - 1));
    }
    if (!site.results.empty() && site.results.back().first >= site.function->outputs.size()) {
      refuse(errc::shape_mismatch, " has no output " + std::to_string(site.results.back().first));
    }
  }

  /// The node then needs its subgraphs' outputs, and through them every outer value that they read.
  void add_subgraphs(const body& around, const onnx_graph_owner& holder) {
    const std::span<const edge> inputs = flat_.inputs_of(flat_.nodes[holder.node]);
    std::vector<edge> needs(inputs.begin(), inputs.end());
    for (const auto& [position, home] : holder.graphs) {
      add_graphs_in(around, flat_.nodes[holder.node].name, position, *home, needs);
    }
    onnx_node& node = flat_.nodes[holder.node];
    node.first_edge = flat_position(flat_.edges.size());
    node.need_count = flat_position(needs.size());
    flat_.edges.insert(flat_.edges.end(), needs.begin(), needs.end());
  }

  void add_graphs_in(const body& around, std::string_view node_name, std::size_t position,
                     const onnx_scope& home, std::vector<edge>& needs) {
    onnx_attribute& attribute = flat_.attributes[position];  // Valid only until a graph is added.
    const wire_parts parts = value_parts(attribute, whole_);
    const std::string_view name = attribute.name;
    const bool is_list = attribute.type == onnx_attribute_type::graphs;
    const std::size_t first = flat_.graphs.size();
    const std::size_t count = is_list ? parts.size() : 1;
    attribute.number = static_cast<std::int64_t>(first);
    attribute.count = flat_position(count);
    flat_.graphs.resize(first + count);
    for (std::size_t i = 0; i < count; ++i) {
      body& open = open_body(&around, node_name, name);
      open.scope.outer = &home;
      open.scope.frame = home.frame;
      open.scope.graph = flat_position(first + i);
      const std::span<const std::string_view> all(parts);
      add_graph(open, is_list ? all.subspan(i, 1) : all);
      // A long list of plain graphs need not be open all at once.
      if (open.later.calls.empty() && open.later.owners.empty()) bodies_.pop_back();
      for (const named_edge& output : flat_.graphs[first + i].outputs) needs.push_back(output.from);
    }
  }

  template <class Item>
  static void reserve_more(std::vector<Item>& list, std::size_t more) {
    if (list.capacity() - list.size() >= more) return;
    list.reserve(std::max(list.size() + more, 2 * list.capacity()));
    prefer_huge_pages(list.data(), list.capacity() * sizeof(Item));
  }

  onnx_flat_graph& flat_;
  const onnx_tensors& tensors_;
  const program_options& options_;
  std::string_view whole_;
  onnx_model_record model_;
  inlining_budget budget_;
  onnx_node_adder nodes_;
  std::deque<body> bodies_;
};

}  // namespace tenon::detail
