#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/config.hpp>
#include <tenon/models/tensorflow/mappers/mapper.hpp>
#include <tenon/models/tensorflow/ops/attributes.hpp>

#include <array>
#include <concepts>
#include <optional>
#include <string>
#include <type_traits>

namespace tenon::detail {

/// The double that a file means by this float: 0.1, not 0.100000001490116.
TENON_DECL double as_written(float number);

/// TensorFlow.js has one type of each kind.
TENON_DECL config tfjs_dtype(std::optional<dtype> type);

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

TENON_DECL config attr_param_value(const attr_value& attr, param_type type);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/mappers/param_values.ipp>
#endif
