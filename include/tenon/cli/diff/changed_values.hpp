#pragma once

// The values besides tensors, such as GGUF's metadata, in which two files differ.

#include <tenon/cli/support/json_output.hpp>
#include <tenon/config.hpp>
#include <tenon/params/values/values.hpp>
#include <tenon/weights.hpp>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

struct changed_value {
  std::string key;
  std::optional<tenon::config> a{};
  std::optional<tenon::config> b{};
};

/// In the order of their keys.
inline std::vector<changed_value> changed_values(const tenon::weight_file& a, const tenon::weight_file& b) {
  std::map<std::string, changed_value> all;
  for (const auto& [file, side] : {std::pair(&a, &changed_value::a), std::pair(&b, &changed_value::b)}) {
    tenon::config values = tenon::params::values(*file);
    spell_non_finite(values);  // So that a NaN equals a NaN.
    for (auto& [key, value] : values.get_ref<tenon::config::object_t&>())
      (all.try_emplace(key, changed_value{key}).first->second.*side).emplace(std::move(value));
  }
  std::vector<changed_value> changed;
  for (auto& [key, value] : all) {
    if (!value.a || !value.b || *value.a != *value.b) changed.push_back(std::move(value));
  }
  return changed;
}
