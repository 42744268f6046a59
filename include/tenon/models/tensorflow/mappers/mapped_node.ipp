#pragma once

#include <tenon/error.hpp>
#include <tenon/graph/edge.hpp>
#include <tenon/models/tensorflow/graph_index.hpp>
#include <tenon/models/tensorflow/mappers/mapped_node.hpp>
#include <tenon/models/tensorflow/mappers/param_values.hpp>

#include <span>
#include <string>

namespace tenon {

namespace detail {

inline attr_param map_attr(const node_def& node, const attr_mapper& param) {
  for (const std::string* name : {&param.tf_name, &param.tf_deprecated_name}) {
    const auto found = node.attr.find(*name);
    if (name->empty() || found == node.attr.end() || found->second == attr_value{}) continue;
    return {param.type,
            located_in({.path = *name}, [&] { return attr_param_value(found->second, param.type); })};
  }
  return {param.type, param.default_value};
}

}  // namespace detail

TENON_DECL mapped_node map_node(const node_def& node, const op_mapper& mapper) {
  mapped_node mapped{.name = node.name, .op = node.op, .category = mapper.category};
  for (const std::string& name : node.input) {
    if (name.starts_with('^')) {
      mapped.control_names.push_back(name.substr(1));
    } else {
      mapped.input_names.push_back(name);
    }
  }
  for (const input_mapper& param : mapper.inputs) {
    mapped.input_params[param.name] = {param.type, param.start, param.end, param.default_value};
  }
  for (const attr_mapper& param : mapper.attrs) {
    mapped.attr_params[param.name] =
        detail::located_in({.path = node.name}, [&] { return detail::map_attr(node, param); });
  }
  return mapped;
}

TENON_DECL mapped_node map_node(const node_def& node, std::span<const op_mapper> mappers) {
  if (const op_mapper* mapper = detail::find_mapper(mappers, node.op)) return map_node(node, *mapper);
  throw detail::node_error(errc::unknown_name, node, "no mapper for the op " + detail::in_quotes(node.op));
}

}  // namespace tenon
