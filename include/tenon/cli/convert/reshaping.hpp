#pragma once

// `--only`, `--skip`, `--rename` and `--dtype`. Each gives a file that reads from the one before.

#include <tenon/cli/convert/request.hpp>
#include <tenon/cli/scan/figures.hpp>
#include <tenon/cli/support/entry_text.hpp>
#include <tenon/cli/support/selection.hpp>
#include <tenon/params/index/joined_store.hpp>
#include <tenon/params/save/writing.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

inline tenon::weight_file selected(const tenon::weight_file& source, name_selection selection) {
  if (selection.empty()) return source;
  const auto store = std::make_shared<tenon::detail::joined_store>();
  store->files.push_back(source);
  tenon::detail::weight_index index = tenon::detail::index_of(source);
  index.entries.clear();
  index.store = store;
  index.plain = nullptr;  // It knows the parts of weights by their old positions.
  std::map<std::string, const tenon::weight_entry*> taken;
  for (const tenon::weight_entry& entry : source.entries()) {
    if (!selection.takes({entry.name})) continue;
    const std::string& name = index.entries.emplace_back(entry).name = selection.renamed(entry.name);
    if (name.empty() && !entry.name.empty())
      throw tenon::error(tenon::errc::invalid_argument,
                         {"--rename leaves nothing of ", tenon::detail::quote(entry.name)});
    if (const auto [earlier, fresh] = taken.emplace(name, &entry); !fresh)
      throw renamed_alike(earlier->second->name, entry.name, name);
    store->places.push_back({0, tenon::detail::index_of(source).position_of(entry)});
  }
  selection.require_matches(taken.size());
  return tenon::detail::file_of(std::move(index));
}

/// Whoever asks for a narrower type expects rounding, but not that a finite value becomes infinite.
inline void refuse_overflow(const tenon::weight_file& file, tenon::dtype type) {
  const tenon::detail::dtype_facts& narrow = tenon::detail::facts_of(type);
  std::vector<const tenon::weight_entry*> at_risk;
  for (const tenon::weight_entry& entry : file.entries()) {
    const bool is_float = tenon::detail::facts_of(tenon::detail::widened(entry.dtype)).kind == narrow.kind;
    const tenon::detail::dtype_facts& wide = tenon::detail::facts_of(entry.dtype);
    if (is_float && std::pair(wide.max_exponent, wide.digits) > std::pair(narrow.max_exponent, narrow.digits))
      at_risk.push_back(&entry);
  }
  // Halfway from the largest value to the next power of two.
  const double least_too_large = std::ldexp(1 - std::ldexp(1.0, -narrow.digits - 1), narrow.max_exponent);
  const std::vector<tensor_figures> figures = figures_of(file, at_risk, "check");
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const moments& values = figures[i].values;
    const double largest = values.max > -values.min ? values.max : values.min;
    if (values.finite == 0 || std::abs(largest) < least_too_large) continue;
    throw tenon::error(
        tenon::errc::out_of_range,
        {figure_text(largest), " is too large for ", name_of(type), "; --allow-lossy stores it as infinity"},
        {.file = tenon::detail::index_of(file).file, .path = tenon::detail::excerpt(at_risk[i]->name)});
  }
}

inline tenon::weight_file reshaped(const tenon::weight_file& source, const convert_request& asked) {
  if (!asked.dtype) return selected(source, asked.selection);
  const tenon::weight_file chosen = selected(source.dequantized(), asked.selection);
  if (!asked.allow_lossy) refuse_overflow(chosen, *asked.dtype);
  return tenon::detail::with_floats_as(chosen, asked.dtype, true);
}
