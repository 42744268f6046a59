#pragma once

#include <tenon/config.hpp>
#include <tenon/models/tensorflow/graph_model.hpp>
#include <tenon/models/tensorflow/mappers/param_values.hpp>
#include <tenon/shards.hpp>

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

/// Shards have one type of each kind, such as int32 for int64. The constant keeps the type that it declares.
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
  index.store->fill(index.position_of(entry), entry,
                    {.data = constant.tensor_content.data(), .type = *type, .shape = shape});
}

TENON_DECL void store_weights(graph_def& graph, const weight_file& weights) {
  for (node_def& node : graph.node) {
    if (node.op != "Const") continue;
    located_in({.path = node.name}, [&] {
      const tensor_proto& constant = value_of(node);
      if (const weight_entry* entry = weights.find(node.name)) {
        store_weight(weights, *entry, *node.attr["value"].tensor);
      } else if (!has_values(constant) && element_count(constant_shape(constant)) != 0) {
        throw error(errc::missing, "the weights manifest has no weight for this constant");
      }
    });
  }
}

}  // namespace tenon::detail
