#pragma once

// Values as TensorFlow.js has them in a node's parameters.

#include <tenon/base/text.hpp>
#include <tenon/config.hpp>
#include <tenon/models/tensorflow/constant.hpp>
#include <tenon/models/tensorflow/mappers/mapper.hpp>
#include <tenon/models/tensorflow/ops/attributes.hpp>
#include <tenon/models/tensorflow/schema/attr_value.hpp>

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenon::detail {

/// The double that a file means by this float: 0.1, not 0.100000001490116.
inline double as_written(float number) {
  std::array<char, 32> text{};
  const char* const end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
  double wide = 0;
  std::from_chars(text.data(), end, wide);
  return wide;
}

/// TensorFlow.js has one type of each kind.
inline config tfjs_dtype(std::optional<dtype> type) {
  if (!type) return nullptr;
  if (type == dtype::boolean) return "bool";
  switch (facts_of(*type).kind) {
    case dtype_kind::unsigned_integer:
    case dtype_kind::signed_integer:
      return "int32";
    case dtype_kind::real:
      return "float32";
    case dtype_kind::complex:
      return "complex64";
    case dtype_kind::string:
      return "string";
    default:
      return nullptr;
  }
}

/// Null for what has no such value: a tensor, a shape of unknown rank.
template <class T>
config param_value([[maybe_unused]] const T& member) {
  if constexpr (std::same_as<T, float>) {
    return as_written(member);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return member;
  } else if constexpr (std::derived_from<T, std::string>) {
    return static_cast<const std::string&>(member);
  } else if constexpr (std::same_as<T, data_type>) {
    return tfjs_dtype(to_dtype(member));
  } else if constexpr (std::same_as<T, dtype>) {
    return tfjs_dtype(member);
  } else if constexpr (described_enum<T>) {
    return tenon::name_of<T>(member);
  } else if constexpr (std::same_as<T, tensor_dim>) {
    return member.size;
  } else if constexpr (std::same_as<T, tensor_shape_proto>) {
    return member.unknown_rank ? config() : param_value(member.dim);
  } else if constexpr (std::same_as<T, name_attr_list>) {
    return member.name;
  } else if constexpr (is_instance<T, std::optional>) {
    return member ? param_value(*member) : config();
  } else if constexpr (sequence_type<T>) {
    config list = config::array();
    for (const auto& element : member) list.push_back(param_value<content_t<T>>(element));
    return list;
  } else {
    return nullptr;
  }
}

inline config attr_param_value(const attr_value& attr, param_type type) {
  const auto as = [&]<class T>(const T&) { return param_value(attr_as<T>(attr)); };
  switch (type) {
    case param_type::number:
      return attr.f ? as(float()) : as(std::int64_t());
    case param_type::string:
      return lower_case(attr_as<std::string>(attr));
    case param_type::boolean:
      return as(bool());
    case param_type::shape:
      return as(tensor_shape_proto());
    case param_type::dtype:
      return as(data_type());
    case param_type::func:
      return as(name_attr_list());
    case param_type::number_list:
      return attr.list && !attr.list->f.empty() ? as(std::vector<float>()) : as(std::vector<std::int64_t>());
    case param_type::string_list: {
      auto words = attr_as<std::vector<std::string>>(attr);
      for (std::string& word : words) word = lower_case(word);
      return words;
    }
    case param_type::bool_list:
      return as(std::vector<bool>());
    case param_type::shape_list:
      return as(std::vector<tensor_shape_proto>());
    case param_type::dtype_list:
      return as(std::vector<data_type>());
    default:
      return nullptr;  // As in TensorFlow.js, a tensor attribute has no value.
  }
}

}  // namespace tenon::detail
