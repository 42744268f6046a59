#pragma once

#include <tenon/models/tensorflow/ops/attributes.hpp>

#include <string>
#include <string_view>

namespace tenon::detail {

TENON_DECL std::string attr_kind(const attr_value& attr) {
  if (!attr.list) return filled_field(attr).empty() ? "no value" : std::string(filled_field(attr));
  const std::string_view element = filled_field(*attr.list);
  return element.empty() ? "an empty list" : "a list of " + std::string(element);
}

TENON_DECL error wrong_attr(std::string_view wanted, const attr_value& found) {
  return {errc::type_mismatch, "expected " + std::string(wanted) + ", found " + attr_kind(found)};
}

}  // namespace tenon::detail
