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

/// Whether each parameter of `node` is defined alike by the mapper for `op`, or else for the node's own op.
[[nodiscard]] TENON_DECL param_validation validate_param(const mapped_node& node,
                                                         std::span<const op_mapper> mappers,
                                                         std::optional<std::string_view> op = std::nullopt);

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/mappers/validate.ipp>
#endif
