#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/config.hpp>
#include <tenon/models/tensorflow/graph_index.hpp>
#include <tenon/models/tensorflow/mappers/mapped_node.hpp>
#include <tenon/tensor.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {

struct resolved_param {
  std::vector<std::string> tensors{};  ///< The inputs that feed it; none for an attribute.
  config value{};                      ///< Null for tensors, and for what is known only at run time.

  bool operator==(const resolved_param&) const = default;
};

/// Gives the value of an input such as `axis` or `split:1`, or nothing if it is not known.
using value_lookup = std::function<std::optional<any_tensor>(const std::string& input_name)>;

[[nodiscard]] TENON_DECL resolved_param resolve_param(const mapped_node& node, std::string_view name,
                                                      const value_lookup& lookup = {});

/// With the constants of `graph` as the known values.
[[nodiscard]] TENON_DECL resolved_param resolve_param(const mapped_node& node, std::string_view name,
                                                      const graph_index& graph);

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/mappers/resolve.ipp>
#endif
