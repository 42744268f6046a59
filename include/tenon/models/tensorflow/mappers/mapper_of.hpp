#pragma once

#include <tenon/graph/input.hpp>
#include <tenon/models/tensorflow/mappers/mapper.hpp>
#include <tenon/models/tensorflow/mappers/param_values.hpp>
#include <tenon/models/tensorflow/ops/attributes.hpp>
#include <tenon/reflect.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tenon {
namespace detail {

constexpr param_type list_type_of(param_type element) {
  switch (element) {
    case param_type::number:
      return param_type::number_list;
    case param_type::string:
      return param_type::string_list;
    case param_type::boolean:
      return param_type::bool_list;
    case param_type::shape:
      return param_type::shape_list;
    case param_type::dtype:
      return param_type::dtype_list;
    case param_type::tensor:
      return param_type::tensors;
    default:
      return element;
  }
}

template <class T>
constexpr param_type param_type_of() {
  if constexpr (is_instance<T, std::optional>) {
    return param_type_of<content_t<T>>();
  } else if constexpr (sequence_type<T>) {
    return list_type_of(param_type_of<content_t<T>>());
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::same_as<T, bool> ? param_type::boolean : param_type::number;
  } else if constexpr (dtype_enum<T> || word_type<T>) {
    return dtype_enum<T> ? param_type::dtype : param_type::string;
  } else if constexpr (std::same_as<T, tensor_shape_proto>) {
    return param_type::shape;
  } else {
    return std::same_as<T, name_attr_list> ? param_type::func : param_type::tensor;
  }
}

/// Adds one member of an op struct to its mapper.
struct param_lister {
  op_mapper& mapper;
  std::string name;  ///< In the source.
  const field_info& info;

  template <int Index, class Value>
  void operator()(const input<Index, Value>&) const {
    mapper.inputs.push_back({name, param_type_of<Value>(), Index});
  }

  template <int Index, class Value>
  void operator()(const std::optional<input<Index, Value>>&) const {
    (*this)(input<Index, Value>());
  }

  template <int Start, int End>
  void operator()(const inputs<Start, End>&) const {
    mapper.inputs.push_back({name, param_type::tensors, Start, End});
  }

  template <class Member>
  void operator()(const Member& initial) const {
    mapper.attrs.push_back({.tf_name = std::string(info.name),
                            .name = name,
                            .type = param_type_of<Member>(),
                            .default_value = info.required ? config() : param_value(initial),
                            .tf_deprecated_name = std::string(info.alias_slots.front())});
  }
};

template <class Op>
void list_params(op_mapper& mapper) {
  if constexpr (built_from_settings<Op>) {
    list_params<typename Op::settings>(mapper);
  } else {
    constexpr auto names = source_names<Op>(field_indices<Op>{});
    const Op initial{};
    detail::for_each_member(initial, [&](std::size_t index, const auto& member) {
      param_lister{mapper, std::string(names[index]), fields_of<Op>[index]}(member);
    });
  }
}

}  // namespace detail

/// The mapper that an op struct stands for. Its category is `Op::category`, or else "custom".
template <class Op>
[[nodiscard]] op_mapper mapper_of() {
  static_assert(detail::named_class<Op>,
                "tenon: give this op a `static constexpr std::string_view class_name`");
  op_mapper mapper{.tf_op_name = std::string(Op::class_name), .category = "custom"};
  if constexpr (requires { std::string_view{Op::category}; }) mapper.category = Op::category;
  detail::list_params<Op>(mapper);
  return mapper;
}

}  // namespace tenon
