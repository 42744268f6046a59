#pragma once

// Every tensor of a model, and where it keeps its data.

#include <tenon/models/onnx/schema/model_proto.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Calls `visit` with each tensor in a part of a model, in attributes, subgraphs and functions too. `Part`
/// may be const.
template <class Part, class Visit>
void for_each_onnx_tensor(Part& part, const Visit& visit) {
  using type = std::remove_const_t<Part>;
  [[maybe_unused]] const auto descend = [&](auto&... members) {
    (detail::for_each_onnx_tensor(members, visit), ...);
  };
  if constexpr (std::same_as<type, onnx::tensor_proto>) {
    visit(part);
  } else if constexpr (std::same_as<type, onnx::sparse_tensor_proto>) {
    descend(part.values, part.indices);
  } else if constexpr (std::same_as<type, onnx::attribute_proto>) {
    descend(part.t, part.g, part.sparse_tensor, part.tensors, part.graphs, part.sparse_tensors);
  } else if constexpr (std::same_as<type, onnx::node_proto>) {
    descend(part.attribute);
  } else if constexpr (std::same_as<type, onnx::graph_proto>) {
    descend(part.initializer, part.sparse_initializer, part.node);
  } else if constexpr (std::same_as<type, onnx::function_proto>) {
    descend(part.attribute_proto, part.node);
  } else if constexpr (std::same_as<type, onnx::training_info_proto>) {
    descend(part.initialization, part.algorithm);
  } else if constexpr (std::same_as<type, onnx::model_proto>) {
    descend(part.graph, part.functions, part.training_info);
  } else if constexpr (requires { part.has_value(); }) {
    if (part.has_value()) descend(*part);
  } else {
    for (auto& item : part) descend(item);
  }
}

/// The file that holds the tensor's data; empty if it names none.
inline std::string external_location(const onnx::tensor_proto& tensor) {
  std::string location;
  if (tensor.data_location != onnx::data_location::EXTERNAL) return location;
  for (const onnx::string_string_entry_proto& entry : tensor.external_data) {
    if (entry.key == "location") location = entry.value.value_or("");
  }
  return location;
}

/// The bytes of the numbers that the message holds itself.
inline std::size_t embedded_bytes(const onnx::tensor_proto& tensor) {
  return (tensor.raw_data ? tensor.raw_data->size() : 0) +
         4 * (tensor.float_data.size() + tensor.int32_data.size()) +
         8 * (tensor.double_data.size() + tensor.int64_data.size() + tensor.uint64_data.size());
}

/// Frees the numbers of a tensor, and forgets where they were.
inline void clear_data(onnx::tensor_proto& tensor) {
  tensor = {.dims = std::move(tensor.dims),
            .data_type = tensor.data_type,
            .segment = std::move(tensor.segment),
            .name = std::move(tensor.name),
            .doc_string = std::move(tensor.doc_string),
            .metadata_props = std::move(tensor.metadata_props),
            .rest = std::move(tensor.rest)};
}

inline void embed_data(onnx::tensor_proto& tensor, std::string_view data) {
  clear_data(tensor);
  tensor.raw_data.emplace(data.data(), data.size());
}

inline void refer_to_data(onnx::tensor_proto& tensor, const std::string& location, std::uint64_t offset,
                          std::size_t length) {
  clear_data(tensor);
  tensor.data_location = onnx::data_location::EXTERNAL;
  tensor.external_data = {
      {"location", location}, {"offset", std::to_string(offset)}, {"length", std::to_string(length)}};
}

}  // namespace tenon::detail
