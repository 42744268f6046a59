#pragma once

#include <tenon/error.hpp>
#include <tenon/models/tensorflow/mappers/validate.hpp>

#include <algorithm>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {

namespace detail {

/// Collects how the parameters of one node differ from their definitions.
class param_comparison {
 public:
  template <class Params, class Definition>
  void compare_all(std::string_view kind, const Params& params, const std::vector<Definition>& definitions) {
    for (const auto& [name, param] : params) {
      subject_ = std::string(kind) + ' ' + in_quotes(name);
      const auto definition = std::ranges::find(definitions, name, &Definition::name);
      if (definition == definitions.end()) {
        result.mismatches.push_back(subject_ + " is not in the mapper");
        continue;
      }
      compare("type", name_of(param.type), name_of(definition->type));
      if constexpr (std::same_as<Definition, input_mapper>) {
        compare("start", index_text(param.start), index_text(definition->start));
        compare("end", index_text(param.end), index_text(definition->end));
      }
    }
  }

  param_validation result;

 private:
  static std::string index_text(std::optional<int> index) { return index ? std::to_string(*index) : "none"; }

  void compare(std::string_view part, std::string_view found, std::string_view defined) {
    if (found == defined) return;
    result.mismatches.push_back(subject_ + " has " + std::string(part) + ' ' + std::string(found) +
                                ", but the mapper has " + std::string(defined));
  }

  std::string subject_;
};

}  // namespace detail

TENON_DECL param_validation validate_param(const mapped_node& node, std::span<const op_mapper> mappers,
                                           std::optional<std::string_view> op) {
  const std::string_view wanted = op.value_or(node.op);
  const op_mapper* mapper = detail::find_mapper(mappers, wanted);
  if (mapper == nullptr) return {{"no mapper for the op " + detail::in_quotes(wanted)}};
  detail::param_comparison comparison;
  comparison.compare_all("input", node.input_params, mapper->inputs);
  comparison.compare_all("attribute", node.attr_params, mapper->attrs);
  return comparison.result;
}

}  // namespace tenon
