#pragma once

// The steps by which readers build an index. They are kept out of line, since each copy of a container's
// growth takes long to compile.

#include <tenon/base/compiler.hpp>
#include <tenon/params/entry.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_NOINLINE inline void reserve_entries(std::vector<weight_entry>& entries, std::size_t count) {
  entries.reserve(count);
}

TENON_NOINLINE inline weight_entry& add_entry(std::vector<weight_entry>& entries, weight_entry&& entry) {
  entries.push_back(std::move(entry));
  return entries.back();
}

TENON_NOINLINE inline void add_copy(std::vector<weight_entry>& entries, const weight_entry& entry) {
  add_entry(entries, weight_entry(entry));
}

/// The value for `key`, which is empty if the key is new.
TENON_NOINLINE inline std::string& value_for(weight_metadata& pairs, const std::string& key) {
  return pairs[key];
}

/// Gives false, and changes nothing, if the key is there.
inline bool add_metadata(weight_metadata& pairs, const std::string& key, const std::string& value) {
  const std::size_t before = pairs.size();
  std::string& kept = value_for(pairs, key);
  if (pairs.size() != before) kept = value;
  return pairs.size() != before;
}

TENON_NOINLINE inline void add_position(std::vector<std::size_t>& positions, std::size_t position) {
  positions.push_back(position);
}

}  // namespace tenon::detail
