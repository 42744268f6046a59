#pragma once

#include <tenon/models/tensorflow/mappers/mapper.hpp>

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

TENON_DECL const op_mapper* find_mapper(std::span<const op_mapper> mappers, std::string_view op) {
  const auto found = std::ranges::find(mappers, op, &op_mapper::tf_op_name);
  return found == mappers.end() ? nullptr : &*found;
}

}  // namespace detail

template <>
struct describe<detail::stored_mapper> {
  static constexpr std::tuple fields{field<&detail::stored_mapper::tf_op_name>.required()};
};

TENON_DECL op_mapper op_mapper::from_config(const config& stored) {
  auto parts = tenon::from_config<detail::stored_mapper>(stored);
  return {.tf_op_name = std::move(parts.tf_op_name),
          .category = std::move(parts.category),
          .inputs = parts.inputs.value_or(std::vector<input_mapper>()),
          .attrs = parts.attrs.value_or(std::vector<attr_mapper>()),
          .outputs = std::move(parts.outputs),
          .always_list_inputs = parts.inputs && parts.inputs->empty(),
          .always_list_attrs = parts.attrs && parts.attrs->empty()};
}

TENON_DECL config op_mapper::get_config() const {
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
