#pragma once

// Reads the options of a builtin op, and says which of them a struct may leave out.

#include <tenon/formats/tflite/model.hpp>
#include <tenon/graph/node_view.hpp>
#include <tenon/graph/unnamed.hpp>
#include <tenon/models/tflite/builtin_ops.hpp>
#include <tenon/models/tflite/option.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tenon::detail {

/// Stands for the fields that a newer schema has added to an op's options.
inline constexpr std::string_view tflite_newer_options = "options of a newer schema";

inline tflite_value tflite_whole_value(const tflite_field& field, std::int64_t number) {
  using form = tflite_value::form;
  const auto position = static_cast<std::uint64_t>(number);
  if (field.kind == tflite_field::form::boolean) return {form::boolean, number != 0 ? 1 : 0};
  if (field.kind == tflite_field::form::tensor_type) {
    return {form::tensor_type, number, 0,
            position < tflite_types.size() ? tflite_types[static_cast<std::size_t>(position)].name : ""};
  }
  if (field.words.empty()) return {form::integer, number};
  return {form::word, number, 0,
          position < field.words.size() ? field.words[static_cast<std::size_t>(position)] : ""};
}

class tflite_builtin_reader {
 public:
  tflite_builtin_reader(tflite_node_options& to, tflite_budget& budget) : to_(to), budget_(budget) {}

  /// Adds every field of the op's table, with its default if the node leaves it out.
  void read(const tflite_operator& op, const tflite_builtin& builtin) {
    // As in the interpreter, the table of another op counts as none.
    const int type = op.options_type();
    if (type != 0 && (type == builtin.options_type || !has_known_fields(type))) table_ = op.options();
    if (type != builtin.options_type && !builtin.fields.empty()) table_ = {};

    for (std::size_t slot = 0; slot < builtin.fields.size(); ++slot) read_field(slot, builtin.fields[slot]);
    budget_.spend(table_.slot_count());
    for (std::size_t slot = builtin.fields.size(); slot < table_.slot_count(); ++slot) {
      if (!table_.has(slot)) continue;
      to_.options.push_back({.name = tflite_newer_options});
      break;
    }
  }

 private:
  static bool has_known_fields(int type) {
    static constexpr auto known = [] {
      std::array<bool, 2 * tflite_second_union> types{};
      for (const tflite_builtin& builtin : tflite_options::builtins)
        types[static_cast<std::size_t>(builtin.options_type)] = true;
      return types;
    }();
    return known[static_cast<std::size_t>(type)];
  }

  void read_field(std::size_t slot, const tflite_field& field) {
    switch (field.kind) {
      using enum tflite_field::form;
      case boolean:
      case uint8:
      case tensor_type:
        return read_numbers<std::uint8_t>(slot, field);
      case int32:
      case subgraph:
        return read_numbers<std::int32_t>(slot, field);
      case int64:
        return read_numbers<std::int64_t>(slot, field);
      case float32:
        return read_numbers<float>(slot, field);
      case text:
        return read_text(slot, field);
      case retired:
        return;
    }
  }

  tflite_option& add(const tflite_field& field) {
    tflite_option& option = to_.options.emplace_back();
    option.name = field.name;
    option.is_builtin = true;
    option.names_subgraphs = field.kind == tflite_field::form::subgraph;
    return option;
  }

  void read_text(std::size_t slot, const tflite_field& field) {
    tflite_option& option = add(field);
    option.value = {.kind = tflite_value::form::text, .text = table_.text(slot)};
    option.is_default = option.value.text.empty();
    budget_.spend(option.value.text.size());
  }

  template <class Number>
  void read_numbers(std::size_t slot, const tflite_field& field) {
    const auto value_of = [&](Number number) -> tflite_value {
      if constexpr (std::is_floating_point_v<Number>) {
        return {.kind = tflite_value::form::real, .real = number};
      } else {
        return tflite_whole_value(field, number);
      }
    };
    tflite_option& option = add(field);
    if (!field.is_list) {
      const auto absent = static_cast<Number>(field.absent);
      const auto number = table_.number<Number>(slot, absent);
      option.value = value_of(number);
      option.is_default = number == absent;
      return;
    }
    const flat_numbers<Number> numbers = table_.numbers<Number>(slot);
    budget_.spend(std::uint64_t{numbers.size()} * sizeof(tflite_value));
    option.value.kind = tflite_value::form::list;
    option.first_item = to_.items.size();
    option.item_count = numbers.size();
    option.is_default = numbers.empty();
    for (std::size_t i = 0; i < numbers.size(); ++i) to_.items.push_back(value_of(numbers[i]));
  }

  tflite_node_options& to_;
  tflite_budget& budget_;
  flat_table table_;
};

/// The subgraphs that a node's options name.
inline std::vector<std::size_t> tflite_callees(const tflite_node_options& node, const tflite_model& model) {
  std::vector<std::size_t> callees;
  for (const tflite_option& option : node.options) {
    if (!option.names_subgraphs) continue;
    const bool is_list = option.value.kind == tflite_value::form::list;
    for (const tflite_value& index : is_list ? node.items_of(option) : std::span(&option.value, 1))
      callees.push_back(tflite_position(index.whole, model.subgraph_count(), "subgraph"));
  }
  return callees;
}

/// The options that pass at another value than their default. Any other passes only at its default.
inline constexpr auto tflite_unnamed_rules = std::to_array<unnamed_rule>({
    // The schema's default for these is 0, which changes the result or has none.
    {"stride_w", plain_value::integer(1)},
    {"stride_h", plain_value::integer(1)},
    {"stride_d", plain_value::integer(1)},
    {"beta", plain_value::real(1), "SOFTMAX"},
    // These choose how the interpreter approximates, or what it checks.
    {"asymmetric_quantize_inputs"},
    {"validate_indices"},
    // The node's tensors show these.
    {"depth_multiplier"},
    {"quantized_bias_type"},
    {"values_count"},
    {"num"},
    {"num_splits"},
    {"in_data_type"},
    {"out_type"},
    {"output_type"},
    {"idx_out_type"},
});

inline bool tflite_passes_unnamed(const node_view& node, const tflite_option& option) {
  const auto decides = [&](const unnamed_rule& rule) {
    return rule.attribute == option.name && rule.applies_to(node);
  };
  if (!option.is_builtin || std::none_of(tflite_unnamed_rules.begin(), tflite_unnamed_rules.end(), decides))
    return option.is_default;
  return passes_unnamed(tflite_unnamed_rules, node, option.name, [&] {
    return option.value.kind == tflite_value::form::real
               ? plain_value::real(static_cast<float>(option.value.real))
               : plain_value::integer(option.value.whole);
  });
}

}  // namespace tenon::detail
