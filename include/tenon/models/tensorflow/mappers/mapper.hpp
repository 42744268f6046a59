#pragma once

// The op mappers of the TensorFlow.js converter, and their JSON.

#include <tenon/config.hpp>
#include <tenon/reflect.hpp>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace tenon {

enum class param_type {
  number,
  string,
  boolean,
  shape,
  dtype,
  func,
  tensor,
  number_list,
  string_list,
  bool_list,
  shape_list,
  dtype_list,
  tensors,
};

struct input_mapper {
  std::string name{};
  param_type type = param_type::tensor;
  int start = 0;             ///< Counts from the back if it is negative.
  std::optional<int> end{};  ///< Of `tensors`; not included. 0 takes all the rest.
  config default_value{};    ///< Null if there is none.
  bool not_supported = false;

  bool operator==(const input_mapper&) const = default;
};

struct attr_mapper {
  std::string tf_name{};
  std::string name{};
  param_type type = param_type::number;
  config default_value{};  ///< Null if there is none.
  std::string tf_deprecated_name{};
  bool not_supported = false;

  bool operator==(const attr_mapper&) const = default;
};

/// Which input or attribute of a node feeds which named parameter.
struct op_mapper {
  std::string tf_op_name{};
  std::string category{};
  std::vector<input_mapper> inputs{};
  std::vector<attr_mapper> attrs{};
  std::vector<std::string> outputs{};
  /// Whether the JSON has the list even when it is empty. Files do both, and are saved as they were.
  bool always_list_inputs = false;
  bool always_list_attrs = false;

  static op_mapper from_config(const config& stored);
  [[nodiscard]] config get_config() const;

  bool operator==(const op_mapper&) const = default;
};

template <>
struct describe<param_type> {
  static constexpr std::array values{
      value<param_type::number>,
      value<param_type::string>,
      value<param_type::boolean>.name("bool"),
      value<param_type::shape>,
      value<param_type::dtype>,
      value<param_type::func>,
      value<param_type::tensor>,
      value<param_type::number_list>.name("number[]"),
      value<param_type::string_list>.name("string[]"),
      value<param_type::bool_list>.name("bool[]"),
      value<param_type::shape_list>.name("shape[]"),
      value<param_type::dtype_list>.name("dtype[]"),
      value<param_type::tensors>,
  };
};

template <>
struct describe<input_mapper> {
  using self = input_mapper;
  static constexpr std::tuple fields{field<&self::name>.required(), field<&self::type>.required(),
                                     field<&self::start>.required()};
};

template <>
struct describe<attr_mapper> {
  using self = attr_mapper;
  static constexpr std::tuple fields{field<&self::tf_name>.required(), field<&self::name>.required(),
                                     field<&self::type>.required()};
};

namespace detail {

struct stored_mapper {
  std::string tf_op_name{};
  std::string category{};
  std::optional<std::vector<input_mapper>> inputs{};
  std::optional<std::vector<attr_mapper>> attrs{};
  std::vector<std::string> outputs{};
};

/// Adds the keys that inputs and attributes share.
inline config with_param_keys(config keys, const auto& param) {
  keys["name"] = param.name;
  keys["type"] = name_of(param.type);
  if (!param.default_value.is_null()) keys["defaultValue"] = param.default_value;
  if (param.not_supported) keys["notSupported"] = true;
  return keys;
}

inline const op_mapper* find_mapper(std::span<const op_mapper> mappers, std::string_view op) {
  const auto found = std::ranges::find(mappers, op, &op_mapper::tf_op_name);
  return found == mappers.end() ? nullptr : &*found;
}

}  // namespace detail

template <>
struct describe<detail::stored_mapper> {
  static constexpr std::tuple fields{field<&detail::stored_mapper::tf_op_name>.required()};
};

inline op_mapper op_mapper::from_config(const config& stored) {
  auto parts = tenon::from_config<detail::stored_mapper>(stored);
  return {.tf_op_name = std::move(parts.tf_op_name),
          .category = std::move(parts.category),
          .inputs = parts.inputs.value_or(std::vector<input_mapper>()),
          .attrs = parts.attrs.value_or(std::vector<attr_mapper>()),
          .outputs = std::move(parts.outputs),
          .always_list_inputs = parts.inputs && parts.inputs->empty(),
          .always_list_attrs = parts.attrs && parts.attrs->empty()};
}

inline config op_mapper::get_config() const {
  config stored{{"tfOpName", tf_op_name}, {"category", category}};
  if (always_list_inputs) stored["inputs"] = config::array();
  for (const input_mapper& param : inputs) {
    config keys{{"start", param.start}};
    if (param.end) keys["end"] = *param.end;
    stored["inputs"].push_back(detail::with_param_keys(std::move(keys), param));
  }
  if (always_list_attrs) stored["attrs"] = config::array();
  for (const attr_mapper& param : attrs) {
    config keys{{"tfName", param.tf_name}};
    if (!param.tf_deprecated_name.empty()) keys["tfDeprecatedName"] = param.tf_deprecated_name;
    stored["attrs"].push_back(detail::with_param_keys(std::move(keys), param));
  }
  if (!outputs.empty()) stored["outputs"] = outputs;
  return stored;
}

}  // namespace tenon
