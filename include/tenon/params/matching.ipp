#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/matching.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_DECL offered_weights offer_weights(const weight_file& file, const load_options& options) {
  const weight_index& index = index_of(file);
  offered_weights offered;
  for (std::size_t position = 0; position < index.entries.size(); ++position) {
    std::string_view name = index.entries[position].name;
    if (index.entries[position].kind == weight_kind::gradient || !name.starts_with(options.prefix)) continue;
    name.remove_prefix(options.prefix.size());
    if (!ends_with_separator(options.prefix) && !name.empty()) {
      if (name.find_first_of("./") != 0) continue;
      name.remove_prefix(1);
    }
    std::string path = options.rename ? options.rename(std::string(name)) : std::string(name);
    if (path.empty() && !name.empty()) continue;
    if (const auto [other, fresh] = offered.emplace(std::move(path), position); !fresh) {
      throw error(errc::duplicate,
                  "this and " + in_quotes(index.entries[other->second].name) + " both stand for " +
                      in_quotes(other->first),
                  index.where(position));
    }
  }
  return offered;
}

TENON_DECL load_report match_weights(const weight_file& file, const offered_weights& offered,
                                     std::span<const weight_slot> slots, const load_options& options,
                                     weight_plan& plan) {
  std::vector<std::size_t> positions;
  for (const auto& [name, position] : offered) positions.push_back(position);
  std::ranges::sort(positions);

  load_report report;
  std::vector<bool> used(file.entries().size());
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const auto namesake = offered.find(slots[i].name);
    const bool by_order = options.match == match::by_order;
    if (by_order ? i >= positions.size() : namesake == offered.end()) {
      report.missing.push_back(slots[i].name);
      if (!options.allow_missing) plan.missing(slots[i].name);
      continue;
    }
    const std::size_t position = by_order ? positions[i] : namesake->second;
    used[position] = true;
    if (namesake == offered.end() || namesake->second == position) {
      plan.assign(position, slots[i]);
    } else {
      // Writers of safetensors sort by name, which would swap tensors of one shape in silence.
      plan.refuse(errc::invalid_argument, slots[i].name,
                  "by order this takes " + in_quotes(file.entries()[position].name) +
                      ", though the file has a tensor of its own name; match by name");
    }
  }
  for (const std::size_t position : positions) {
    if (used[position]) continue;
    report.unused.push_back(file.entries()[position].name);
    if (!options.allow_unused) plan.unused(position);
  }
  return report;
}

}  // namespace tenon::detail
