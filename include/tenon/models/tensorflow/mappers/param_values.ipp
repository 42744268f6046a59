#pragma once

#include <tenon/base/read_real.hpp>
#include <tenon/base/text.hpp>
#include <tenon/models/tensorflow/constant.hpp>
#include <tenon/models/tensorflow/mappers/param_values.hpp>
#include <tenon/models/tensorflow/schema/attr_value.hpp>

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenon::detail {

TENON_DECL double as_written(float number) {
  std::array<char, 32> text{};
  char* const end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
  return read_real<double>({text.data(), end}).value();
}

TENON_DECL config tfjs_dtype(std::optional<dtype> type) {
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

TENON_DECL config attr_param_value(const attr_value& attr, param_type type) {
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
