#pragma once

#include <tenon/config.hpp>
#include <tenon/models/tensorflow/graph_model.hpp>
#include <tenon/models/tensorflow/mappers/param_values.hpp>
#include <tenon/shards.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

inline std::vector<signature_entry> signature_entries(const config& signature, std::string_view side) {
  std::vector<signature_entry> entries;
  const config* tensors = find_key(signature, side);
  if (tensors == nullptr || tensors->is_null()) return entries;
  if (!tensors->is_object()) {
    throw error(errc::type_mismatch, "expected an object", {.path = join_path("signature", side)});
  }
  for (const auto& [key, tensor] : members_of(*tensors)) {
    const std::string_view name = find_text(tensor, "name");
    entries.push_back({key, name.empty() ? key : std::string(name)});
  }
  return entries;
}

TENON_DECL signature signature_in(const config& model) {
  const config* found = find_key(model, "signature");
  const config* metadata = find_key(model, "userDefinedMetadata");
  if ((found == nullptr || found->is_null()) && metadata != nullptr) found = find_key(*metadata, "signature");
  if (found == nullptr) return {};
  return {signature_entries(*found, "inputs"), signature_entries(*found, "outputs")};
}

inline bool has_values(const tensor_proto& constant) {
  return constant != tensor_proto{.dtype = constant.dtype,
                                  .tensor_shape = constant.tensor_shape,
                                  .version_number = constant.version_number};
}

/// Shards store only one type of each kind, so int64 comes as int32. The constant keeps the type that it
/// declares.
inline void store_weight(const weight_file& weights, const weight_entry& entry, tensor_proto& constant) {
  const extents shape = constant_shape(constant);
  if (shape != entry.shape) {
    throw error(errc::shape_mismatch, "the graph gives this constant the shape " + shape_text(shape) +
                                          ", but its weight has " + shape_text(entry.shape));
  }
  const auto type = to_dtype(constant.dtype);
  if (!type || tfjs_dtype(type) != tfjs_dtype(entry.dtype)) {
    throw error(errc::type_mismatch, "the graph gives this constant the type " +
                                         std::string(name_of(constant.dtype)) + ", but its weight is " +
                                         std::string(name_of(entry.dtype)));
  }
  if (type == dtype::string) {
    std::vector<std::string> strings;
    weights.read(entry.name, strings);
    constant.string_val.assign(strings.begin(), strings.end());
    return;
  }
  constant.tensor_content.resize(byte_count(shape, *type));
  const weight_index& index = index_of(weights);
  read_entry(index, index.position_of(entry),
             box_of({.data = constant.tensor_content.data(), .type = *type, .shape = shape}));
}

/// Hands the weights of a manifest to constants, and knows which were taken.
class weight_dealer {
 public:
  weight_dealer(const weight_file& weights, const limits& most)
      : weights_(weights), most_(most.constant_bytes), taken_(weights.entries().size()) {}

  /// `function` is empty for the graph's own nodes.
  void deal(std::vector<node_def>& nodes, const std::string& function) {
    for (node_def& node : nodes) {
      if (node.op == "Const") located_in({.path = node.name}, [&] { deal(node, function); });
    }
  }

  void refuse_unused() const {
    const auto first = std::find(taken_.begin(), taken_.end(), false);
    if (first == taken_.end()) return;
    const auto others = std::count(first + 1, taken_.end(), false);
    throw error(errc::unknown_name,
                "no constant of the graph takes the weight " +
                    in_quotes(weights_.entries()[static_cast<std::size_t>(first - taken_.begin())].name) +
                    (others == 0 ? "" : " or " + std::to_string(others) + " more") +
                    "; set unknown to ignore to read the graph all the same");
  }

 private:
  void deal(node_def& node, const std::string& function) {
    const tensor_proto& constant = value_of(node);
    // The converter names the weight FUNCTION/NAME, and renames the node to match.
    const weight_entry* entry = function.empty() ? nullptr : weights_.find(function + '/' + node.name);
    if (entry == nullptr &&
        (function.empty() || node.name.starts_with(function + '/') || !has_values(constant))) {
      entry = weights_.find(node.name);
    }
    if (entry != nullptr) {
      store_weight(weights_, *entry, *node.attr["value"].tensor);
      note_taken(*entry, constant);
    } else if (!has_values(constant) && element_count(constant_shape(constant)) != 0) {
      throw error(errc::missing, "the weights manifest has no weight for this constant");
    }
  }

  void note_taken(const weight_entry& entry, const tensor_proto& constant) {
    const std::size_t position = index_of(weights_).position_of(entry);
    if (taken_[position]) copied_bytes_ += constant_size(constant);
    taken_[position] = true;
    if (copied_bytes_ > most_) {
      throw past_limit("the size in bytes of the weights that several constants take", "constant_bytes",
                       most_);
    }
  }

  const weight_file& weights_;
  std::uint64_t most_;
  std::uint64_t copied_bytes_ = 0;
  std::vector<bool> taken_;
};

TENON_DECL void store_weights(graph_def& graph, const weight_file& weights, const read_options& options) {
  weight_dealer dealer(weights, options.limits);
  dealer.deal(graph.node, "");
  if (graph.library) {
    for (function_def& function : graph.library->function) {
      const std::string name = function.signature ? function.signature->name : "";
      located_in({.path = name}, [&] { dealer.deal(function.node_def, name); });
    }
  }
  if (options.unknown == unknown::error) dealer.refuse_unused();
}

TENON_DECL void refuse_initializer(const config& model) {
  const config* initializer = find_key(model, "modelInitializer");
  const config* nodes = initializer == nullptr ? nullptr : find_key(*initializer, "node");
  if (nodes == nullptr || nodes->empty()) return;
  throw error(
      errc::unsupported,
      "this graph must run before the model, and tenon does not read it; set unknown to ignore to read "
      "the model without it",
      {.path = "modelInitializer"});
}

}  // namespace tenon::detail
