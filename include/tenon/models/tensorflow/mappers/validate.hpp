#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/models/tensorflow/mappers/mapped_node.hpp>
#include <tenon/models/tensorflow/mappers/mapper.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {

struct param_validation {
  std::vector<std::string> mismatches{};

  explicit operator bool() const { return mismatches.empty(); }
};

/// Checks that the mapper for `op` defines each parameter of `node` the same way. `op` defaults to the node's
/// own.
[[nodiscard]] TENON_DECL param_validation validate_param(const mapped_node& node,
                                                         std::span<const op_mapper> mappers,
                                                         std::optional<std::string_view> op = std::nullopt);

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/mappers/validate.ipp>
#endif
