#pragma once

#include <tenon/base/text.hpp>
#include <tenon/graph/attributes.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

TENON_DECL std::int64_t enumerator_for(std::span<const enumerator> all, std::string_view word) {
  if (const enumerator* exact = find_enumerator(all, word)) return exact->number;
  std::vector<std::string_view> names;
  for (const enumerator& candidate : all) {
    if (lower_case(candidate.name) == lower_case(word)) return candidate.number;
    names.push_back(candidate.name);
  }
  throw error(errc::unknown_name, "unknown value " + in_quotes(word) + suggestion(word, names));
}

}  // namespace tenon::detail
