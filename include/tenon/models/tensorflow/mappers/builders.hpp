#pragma once

// Parameters made by hand, for tests of kernels and mappers.

#include <tenon/models/tensorflow/mappers/mapped_node.hpp>
#include <tenon/models/tensorflow/mappers/param_values.hpp>
#include <tenon/tensor/dtype.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tenon {

[[nodiscard]] inline attr_param number_attr(double number) { return {param_type::number, number}; }
[[nodiscard]] inline attr_param string_attr(const std::string& text) { return {param_type::string, text}; }
[[nodiscard]] inline attr_param bool_attr(bool flag) { return {param_type::boolean, flag}; }

[[nodiscard]] inline attr_param string_list_attr(const std::vector<std::string>& texts) {
  return {param_type::string_list, texts};
}
[[nodiscard]] inline attr_param number_list_attr(const std::vector<double>& numbers) {
  return {param_type::number_list, numbers};
}
[[nodiscard]] inline attr_param shape_attr(const std::vector<std::int64_t>& shape) {
  return {param_type::shape, shape};
}
[[nodiscard]] inline attr_param dtype_attr(dtype type) {
  return {param_type::dtype, detail::tfjs_dtype(type)};
}

[[nodiscard]] inline input_param number_input(int index) { return {param_type::number, index}; }
[[nodiscard]] inline input_param number_list_input(int index) { return {param_type::number_list, index}; }
[[nodiscard]] inline input_param tensor_input(int index) { return {param_type::tensor, index}; }

/// `end` is not included; 0 takes all the rest.
[[nodiscard]] inline input_param tensors_input(int start, int end) {
  return {param_type::tensors, start, end};
}

}  // namespace tenon
