#pragma once

// The data and the scales of a tensor.

#include <tenon/error.hpp>
#include <tenon/formats/tflite/model.hpp>
#include <tenon/tensor.hpp>
#include <tenon/tensor/quantized/views.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// strings = count:u32 {start:u32} end:u32 {byte}
inline void decode_tflite_strings(std::string_view bytes, stored_view& view, tflite_budget& budget) {
  const std::size_t count = element_count(view.shape);
  const flat_numbers<std::uint32_t> numbers(bytes);
  if (count != 0 && (numbers.size() < count + 2 || numbers[0] != count))
    throw error(errc::shape_mismatch, {"its buffer does not list the ", count, " strings of its shape"});
  budget.spend(std::uint64_t{count} * sizeof(std::string));
  const auto strings = std::make_shared<std::vector<std::string>>(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t start = numbers[i + 1];
    const std::uint32_t end = numbers[i + 2];
    if (start > end || end > bytes.size())
      throw error(errc::syntax, {"string ", i, " lies outside its buffer"});
    (*strings)[i] = budget.copy(bytes.substr(start, end - start));
  }
  view.bytes = std::as_bytes(std::span(*strings));
  view.owner = strings;
}

/// The elements as the file has them. Only strings are copied, and only they have an `owner`.
inline stored_view tflite_stored(const tflite_model& model, const tflite_tensor& tensor,
                                 tflite_budget& budget) {
  if (tensor.is_sparse()) throw error(errc::unsupported, "it is sparse, and tenon reads only dense tensors");
  if (tensor.has_external_buffer()) throw error(errc::unsupported, "its data is in another file");
  const tflite_type type = tensor.type();
  if (!type.elements)
    throw error(errc::unsupported,
                {"its type, ", type.name, " (", tensor.type_number(), "), has no tenon::dtype"});
  const std::string_view bytes = model.buffer(tensor.buffer()).bytes(model.file().bytes());
  const flat_numbers<std::int32_t> shape = tensor.shape();
  stored_view view{.dtype = *type.elements, .shape = {}};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) view.shape.push_back(shape[axis]);
  const std::size_t needed = padded_byte_count(view.shape, view.dtype);
  view.strides = strides_of(view.shape, memory_order::row_major);
  if (view.dtype == dtype::string) {
    decode_tflite_strings(bytes, view, budget);
    return view;
  }

  // The interpreter allows spare bytes too.
  if (bytes.size() < needed)
    throw error(errc::truncated,
                {"its buffer has ", bytes.size(), " bytes, and the shape ", view.shape, " needs ", needed});
  budget.count_data(needed);
  view.bytes = std::as_bytes(std::span(bytes.data(), needed));
  return view;
}

/// Blockwise scales and zero points are tensors of their own.
inline std::vector<float> tflite_floats_at(std::int32_t index, const tflite_model& model,
                                           const tflite_subgraph& graph, tflite_budget& budget) {
  const stored_view stored = tflite_stored(model, graph.tensor(graph.position_of(index)), budget);
  budget.spend(std::uint64_t{element_count(stored.shape)} * sizeof(float));
  tensor<float> numbers;
  tenon::copy(stored, numbers, {.allow_lossy = true});
  return {numbers.begin(), numbers.end()};
}

/// For a tensor that `is_quantized()`. The result is not checked against the shape.
inline quantization tflite_quantization_of(const tflite_model& model, const tflite_subgraph& graph,
                                           const tflite_tensor& tensor, tflite_budget& budget) {
  const tflite_quantization stated = tensor.quantization();
  const std::size_t rank = tensor.shape().size();
  quantization found{tensor.type().elements.value_or(dtype::int8)};
  if (stated.kind() == tflite_quantization::scheme::blockwise) {
    const tflite_blocks blocks{stated.details()};
    if (blocks.size() <= 0 || rank == 0) throw error(errc::syntax, "its blocks have no values");
    found.scales = tflite_floats_at(blocks.scales(), model, graph, budget);
    if (blocks.zero_points() != tflite_no_tensor)
      found.zero_points = tflite_floats_at(blocks.zero_points(), model, graph, budget);
    found.axis = rank - 1;
    found.block_size = static_cast<std::size_t>(blocks.size());
    return found;
  }
  if (stated.kind() != tflite_quantization::scheme::affine)
    throw error(errc::unsupported, "its quantization is custom or has several axes");
  budget.spend((std::uint64_t{stated.scales().size()} + stated.zero_points().size()) * sizeof(float));
  found.scales = stated.scales().to_vector<float>();
  found.zero_points = stated.zero_points().to_vector<float>();
  // Some converters gave a bias the axis of its filter.
  if (found.scales.size() > 1 && rank != 1)
    found.axis = tflite_position(stated.axis(), rank, "quantized axis");
  return found;
}

/// The quantization of a constant with this shape; null if it has none.
inline std::shared_ptr<const quantization> tflite_scaling_of(const tflite_model& model,
                                                             const tflite_subgraph& graph,
                                                             const tflite_tensor& tensor,
                                                             const extents& shape, tflite_budget& budget) {
  if (!tensor.is_quantized()) return nullptr;
  auto scaling = std::make_shared<const quantization>(tflite_quantization_of(model, graph, tensor, budget));
  check_quantization(*scaling, shape);
  return scaling;
}

}  // namespace tenon::detail
