#pragma once

#include <tenon/models/onnx/attributes.hpp>
#include <tenon/models/onnx/records.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

TENON_COLD inline error wrong_attribute(onnx_attribute_type wanted, onnx_attribute_type found) {
  constexpr std::array names{
      "no value", "FLOAT",   "INT",    "STRING",        "TENSOR",         "GRAPH",      "FLOATS",     "INTS",
      "STRINGS",  "TENSORS", "GRAPHS", "SPARSE_TENSOR", "SPARSE_TENSORS", "TYPE_PROTO", "TYPE_PROTOS"};
  return {errc::type_mismatch, std::string("expected ") + names[static_cast<std::size_t>(wanted)] +
                                   ", found " + names[static_cast<std::size_t>(found)]};
}

/// Calls `take(bits)` for each number of a list attribute.
void for_each_number(const onnx_attribute& attribute, wire::wire_type type, const std::string_view& whole,
                     const auto& take) {
  const std::uint32_t wanted = onnx_attribute_fields[static_cast<std::size_t>(attribute.type)];
  scan_fields(attribute.bytes, whole, [&](const wire::tag& field, wire::cursor& from) {
    if (field.number == wanted) scan_numbers(field, from, type, whole, take);
    return field.number == wanted;
  });
}

inline float float_from_bits(std::integral auto bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

TENON_DECL void onnx_attribute_reader::expect(onnx_attribute_type wanted) const {
  if (attribute_.type != wanted) throw wrong_attribute(wanted, attribute_.type);
}

/// Before IR 2, an empty list has neither a type nor a value.
TENON_DECL void onnx_attribute_reader::expect_list(onnx_attribute_type wanted) const {
  if (attribute_.type != onnx_attribute_type::undefined) expect(wanted);
}

TENON_DECL std::int64_t onnx_attribute_reader::integer() const {
  expect(onnx_attribute_type::integer);
  return attribute_.number;
}

TENON_DECL float onnx_attribute_reader::real() const {
  if (attribute_.type == onnx_attribute_type::integer) return static_cast<float>(attribute_.number);
  expect(onnx_attribute_type::real);
  return float_from_bits(attribute_.number);
}

TENON_DECL std::string_view onnx_attribute_reader::word() const {
  expect(onnx_attribute_type::word);
  return attribute_.bytes;
}

TENON_DECL onnx::subgraph onnx_attribute_reader::graph() const {
  expect(onnx_attribute_type::graph);
  return {static_cast<std::size_t>(attribute_.number)};
}

TENON_DECL stored_view onnx_attribute_reader::tensor() const {
  const bool is_sparse = attribute_.type == onnx_attribute_type::sparse_tensor;
  if (!is_sparse) expect(onnx_attribute_type::tensor);
  const wire_parts parts = value_parts(attribute_, store_.bytes());
  return is_sparse ? store_.sparse(parts) : store_.dense(parts);
}

TENON_DECL const std::vector<std::int64_t>& onnx_attribute_reader::integers() const {
  expect_list(onnx_attribute_type::integers);
  numbers_.clear();
  for_each_number(attribute_, wire::wire_type::varint, store_.bytes(),
                  [&](std::uint64_t bits) { numbers_.push_back(static_cast<std::int64_t>(bits)); });
  return numbers_;
}

TENON_DECL std::vector<float> onnx_attribute_reader::reals() const {
  expect_list(onnx_attribute_type::reals);
  std::vector<float> all;
  for_each_number(attribute_, wire::wire_type::fixed32, store_.bytes(),
                  [&](std::uint64_t bits) { all.push_back(float_from_bits(bits)); });
  return all;
}

TENON_DECL std::vector<std::string_view> onnx_attribute_reader::words() const {
  expect_list(onnx_attribute_type::words);
  return value_parts(attribute_, store_.bytes());
}

TENON_DECL std::vector<onnx::subgraph> onnx_attribute_reader::graphs() const {
  expect_list(onnx_attribute_type::graphs);
  std::vector<onnx::subgraph> all(attribute_.count);
  for (std::size_t i = 0; i < all.size(); ++i) all[i].index = static_cast<std::size_t>(attribute_.number) + i;
  return all;
}

TENON_DECL std::vector<stored_view> onnx_attribute_reader::tensors() const {
  const bool is_sparse = attribute_.type == onnx_attribute_type::sparse_tensors;
  if (!is_sparse) expect_list(onnx_attribute_type::tensors);
  std::vector<stored_view> all;
  for (const std::string_view message : value_parts(attribute_, store_.bytes())) {
    all.push_back(is_sparse ? store_.sparse(message) : store_.dense(message));
  }
  return all;
}

TENON_DECL dtype onnx_attribute_reader::dtype_numbered(std::int64_t number) {
  if (const auto type = onnx_dtype(number)) return *type;
  throw error(errc::unsupported, "the type " + std::to_string(number) + " has no tenon::dtype");
}

TENON_DECL stored_view onnx_attribute_reader::constant() const {
  const auto keep_list = [&]<class T>(std::vector<T> values) {
    const extents shape{values.size()};
    return store_.keep(std::move(values), shape);
  };
  const std::string_view name = attribute_.name;
  if (name == "value" || name == "sparse_value") return tensor();
  if (name == "value_int") return store_.keep(std::vector{integer()}, {});
  if (name == "value_float") return store_.keep(std::vector{real()}, {});
  if (name == "value_string") return store_.keep(std::vector<std::string>(1, std::string(word())), {});
  if (name == "value_ints") return keep_list(integers());
  if (name == "value_floats") return keep_list(reals());
  if (name == "value_strings") return keep_list(attribute_as<std::vector<std::string>>(*this));
  throw error(errc::unknown_name, "a Constant has no such attribute");
}

}  // namespace tenon::detail
