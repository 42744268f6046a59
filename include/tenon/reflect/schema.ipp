#pragma once

#include <tenon/reflect/schema.hpp>

#include <string_view>
#include <vector>

namespace tenon::detail {

TENON_DECL std::vector<std::string_view> message_layout::names() const {
  std::vector<std::string_view> all;
  all.reserve(fields.size());
  for (const field_schema& field : fields) all.push_back(field.name);
  return all;
}

TENON_DECL std::vector<std::string_view> variant_schema::class_names() const {
  std::vector<std::string_view> all;
  for (const alternative_schema& one : alternatives) {
    for (const std::string_view& name : one.names) all.push_back(name);
  }
  return all;
}

}  // namespace tenon::detail
