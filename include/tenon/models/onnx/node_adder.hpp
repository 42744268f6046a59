#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/models/onnx/catalog.hpp>
#include <tenon/models/onnx/flat_graph.hpp>
#include <tenon/models/onnx/graph_ends.hpp>
#include <tenon/models/onnx/records.hpp>
#include <tenon/models/onnx/scope.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Limits inlining. Without it, a small file of functions that each call the next one twice could fill all
/// memory.
class inlining_budget {
 public:
  /// What a node that inlining makes counts as, beyond its bytes in the file.
  static constexpr std::size_t node_bytes = 100;

  explicit inlining_budget(const limits& most) : most_(most.header_bytes) {}

  void spend(std::size_t bytes) {
    spent_ += bytes;
    if (spent_ > most_) throw past_limit("the size in bytes of the inlined functions", "header_bytes", most_);
  }

  /// The name of each node starts with `call_path`.
  void spend_on_nodes(std::size_t count, std::string_view call_path) {
    spend(count * (node_bytes + call_path.size()));
  }

 private:
  std::uint64_t most_;
  std::uint64_t spent_ = 0;
};

struct onnx_call {
  onnx_node node;
  const onnx_function* function;
  std::vector<scoped_attribute> attributes;
  std::vector<std::pair<std::size_t, std::size_t>> results;  // Each output, and the edge that awaits it.
};

struct onnx_graph_owner {
  std::size_t node;
  // Each graph attribute, with the scope in which its names are looked up.
  std::vector<std::pair<std::size_t, const onnx_scope*>> graphs;
};

/// What must wait until all the values of a body have names.
struct onnx_later_passes {
  wire_parts inputs;
  std::vector<onnx_call> calls;
  std::vector<onnx_graph_owner> owners;
};

/// The first pass over a body: adds each NodeProto to the flat graph, and its outputs to the scope.
class onnx_node_adder {
 public:
  onnx_node_adder(onnx_flat_graph& flat, const onnx_model_record& model, std::string_view whole,
                  onnx_structs structs, inlining_budget& budget)
      : flat_(flat),
        model_(model),
        budget_(budget),
        whole_(whole),
        catalog_(model, whole_, structs, flat.ops) {}

  void add(onnx_scope& scope, std::string_view message, onnx_later_passes& later) {
    const std::size_t first_input = later.inputs.size();
    record_.scan(message, whole_, later.inputs);
    const auto& meaning =
        catalog_.find(record_, scope.frame != nullptr ? scope.frame->function->imports : model_.imports);
    const std::uint32_t input_count = flat_position(later.inputs.size() - first_input);
    const std::size_t slot = flat_.nodes.size();
    onnx_node& node = added_to(flat_.nodes);
    node.name = record_.name;
    node.bytes = message;
    node.source = meaning.source;
    node.graph = scope.graph;
    node.call = scope.call_path();
    node.op = meaning.op;
    node.first_edge = flat_position(flat_.edges.size() + first_input);
    node.input_count = node.need_count = input_count;
    node.first_attribute = flat_position(flat_.attributes.size());
    node.output_count = flat_position(record_.outputs.size());
    try {
      if (scope.is_inlined) budget_.spend_on_nodes(1, flat_.call_paths[scope.call_path()]);
      if (!add_plain_attributes(meaning)) add_attributes(scope, meaning, later);
    } catch (const error& failure) {
      throw relocated(failure, {.path = node.name});
    }
    if (meaning.is_inlined) return add_call(scope, meaning, later);

    node.attribute_count = flat_position(flat_.attributes.size()) - node.first_attribute;
    // A constant is known by the name of its value.
    if (node.source == onnx_source::constant && !record_.outputs.empty()) node.name = record_.outputs.front();
    for (std::size_t i = 0; i < record_.outputs.size(); ++i) {
      if (record_.outputs[i].empty()) continue;
      named_edge& value = added_to(scope.values.items);
      value.name = record_.outputs[i];
      value.from = {flat_position(slot), i};
    }
  }

 private:
  /// Most nodes have just the attributes that they state, with no graph or reference among them. For any
  /// other node, this gives false and adds nothing.
  bool add_plain_attributes(const onnx_catalog::meaning& meaning) {
    if (meaning.function != nullptr || meaning.trains_by_default) return false;
    const std::size_t first = flat_.attributes.size();
    for (const std::string_view message : record_.attributes) {
      const onnx_attribute_record record(message, whole_);
      if (!record.reference.empty() || record.attribute.holds_graphs()) {
        flat_.attributes.resize(first);
        return false;
      }
      added_to(flat_.attributes) = record.attribute;
    }
    return true;
  }

  /// Those of a call that is inlined stay in `attributes_`.
  TENON_NOINLINE void add_attributes(const onnx_scope& scope, const onnx_catalog::meaning& meaning,
                                     onnx_later_passes& later) {
    gather_attributes(scope, meaning);
    if (meaning.is_inlined) return;
    onnx_graph_owner holder{flat_.nodes.size() - 1, {}};
    for (const scoped_attribute& attribute : attributes_) {
      if (attribute.holds_graphs()) holder.graphs.emplace_back(flat_.attributes.size(), attribute.home);
      flat_.attributes.push_back(attribute);
    }
    if (!holder.graphs.empty()) later.owners.push_back(std::move(holder));
  }

  void gather_attributes(const onnx_scope& scope, const onnx_catalog::meaning& meaning) {
    attributes_.clear();
    for (const std::string_view message : record_.attributes) {
      const onnx_attribute_record record(message, whole_);
      const auto attribute = scope.attribute(record);
      if (!attribute) continue;
      if (!record.reference.empty()) budget_.spend(attribute->bytes.size());
      attributes_.push_back(*attribute);
    }
    if (meaning.is_inlined) return;
    if (meaning.function != nullptr) {
      for (scoped_attribute fallback : meaning.function->defaults.items) {
        budget_.spend(inlining_budget::node_bytes + fallback.bytes.size());
        fallback.origin = attribute_origin::neutral_default;
        fallback.home = &scope;
        attributes_.push_back(fallback);
      }
    }
    const auto is_test = [](const scoped_attribute& attribute) { return attribute.name == "is_test"; };
    if (meaning.trains_by_default && std::none_of(attributes_.begin(), attributes_.end(), is_test)) {
      attributes_.push_back({{.name = "is_test",
                              .type = onnx_attribute_type::integer,
                              .origin = attribute_origin::training_default}});
    }
  }

  /// Each output of a call gets its own Identity node, so that unused outputs can be pruned.
  TENON_NOINLINE void add_call(onnx_scope& scope, const onnx_catalog::meaning& meaning,
                               onnx_later_passes& later) {
    onnx_call site{flat_.nodes.back(), meaning.function, attributes_, {}};
    flat_.nodes.pop_back();  // The call itself is no node.
    for (std::size_t i = 0; i < record_.outputs.size(); ++i) {
      if (record_.outputs[i].empty()) continue;
      const std::uint32_t place = flat_position(flat_.edges.size() + later.inputs.size());
      later.inputs.emplace_back();
      site.results.emplace_back(i, place);
      const onnx_node result{.name = record_.outputs[i],
                             .source = onnx_source::identity,
                             .first_edge = place,
                             .input_count = 1,
                             .need_count = 1};
      scope.values.items.push_back({result.name, add_flat_node(flat_, scope, result)});
    }
    later.calls.push_back(std::move(site));
  }

  onnx_flat_graph& flat_;
  const onnx_model_record& model_;
  inlining_budget& budget_;
  std::string_view whole_;
  onnx_catalog catalog_;

  // Of the node being added.
  onnx_node_record record_;
  std::vector<scoped_attribute> attributes_;
};

}  // namespace tenon::detail
