#pragma once

// Finds the Constant nodes of a graph in its wire bytes. Some exporters keep a model's weights in them.

#include <tenon/codecs/pb/cursor.hpp>
#include <tenon/formats/onnx/elements.hpp>
#include <tenon/formats/onnx/record.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// One of the attributes in which a Constant may have its value.
struct onnx_constant_form {
  enum class holding { dense, sparse, scalar, list };

  std::string_view attribute;
  std::uint32_t field;  ///< Of the AttributeProto.
  holding holds;
  dtype type = dtype::float32;  ///< Of a scalar or a list.
};

inline constexpr auto onnx_constant_forms = std::to_array<onnx_constant_form>({
    {"value", 5, onnx_constant_form::holding::dense},
    {"sparse_value", 22, onnx_constant_form::holding::sparse},
    {"value_float", 2, onnx_constant_form::holding::scalar, dtype::float32},
    {"value_int", 3, onnx_constant_form::holding::scalar, dtype::int64},
    {"value_string", 4, onnx_constant_form::holding::scalar, dtype::string},
    {"value_floats", 7, onnx_constant_form::holding::list, dtype::float32},
    {"value_ints", 8, onnx_constant_form::holding::list, dtype::int64},
    {"value_strings", 9, onnx_constant_form::holding::list, dtype::string},
});

struct onnx_constant_node {
  std::string_view output;
  std::string_view attribute;  ///< The AttributeProto that holds the value.
  const onnx_constant_form* form;

  /// The value as a tensor, if the attribute holds a scalar or a list.
  [[nodiscard]] onnx_dense plain_values(const std::string_view& whole) const {
    const bool is_list = form->holds == onnx_constant_form::holding::list;
    const bool strings = form->type == dtype::string;
    const wire::wire_type encoded = wire_type_in(onnx_list_for(form->type));
    onnx_dense tensor{.type = form->type};
    std::size_t count = 0;
    for (wire::cursor from(attribute, whole); !from.done();) {
      const wire::tag field = from.next_tag();
      if (field.number != form->field) {
        from.skip(field, onnx_group_depth);
        continue;
      }
      if (!is_list && !strings) from.expect(field, encoded);
      const std::string_view run = strings ? from.delimited(field) : from.numbers(field, encoded);
      count += strings ? 1 : wire::count_numbers(run, encoded);
      // If a scalar is given several times, only the last counts.
      if (!is_list) tensor.records.assign(1, {field.start, from.position()});
    }
    if (is_list) {
      tensor.records = onnx_records_of(form->field, {&attribute, 1}, whole);
      tensor.shape = {count};
    }
    return tensor;
  }
};

/// The last value of a string field, which is the one that counts. Empty if it is absent.
inline std::string_view onnx_text_of(std::uint32_t number, std::string_view message,
                                     const std::string_view& whole) {
  const std::vector<std::string_view> all = onnx_values_of(number, {&message, 1}, whole);
  return all.empty() ? std::string_view() : all.back();
}

/// Nothing for another op, or for a Constant that lacks its output or its value.
inline std::optional<onnx_constant_node> as_onnx_constant(std::string_view node,
                                                          const std::string_view& whole) {
  constexpr std::uint32_t output_field = 2;
  constexpr std::uint32_t op_type_field = 4;
  constexpr std::uint32_t attribute_field = 5;
  constexpr std::uint32_t domain_field = 7;
  constexpr std::uint32_t attribute_name_field = 1;
  if (onnx_text_of(op_type_field, node, whole) != "Constant") return std::nullopt;
  const std::string_view domain = onnx_text_of(domain_field, node, whole);
  const std::string_view output = onnx_text_of(output_field, node, whole);
  if (output.empty() || (!domain.empty() && domain != "ai.onnx")) return std::nullopt;
  for (const std::string_view attribute : onnx_values_of(attribute_field, {&node, 1}, whole)) {
    const std::string_view name = onnx_text_of(attribute_name_field, attribute, whole);
    for (const onnx_constant_form& form : onnx_constant_forms) {
      if (form.attribute == name) return onnx_constant_node{output, attribute, &form};
    }
  }
  return std::nullopt;
}

}  // namespace tenon::detail
