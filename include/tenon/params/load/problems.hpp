#pragma once

// Words the error for a file that does not match a program's tensors.

#include <tenon/base/compiler.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/load/plan.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// Determines the sizes, once every shape has been observed. Gives the containers whose count is wrong.
inline std::vector<weight_problem> settle_sizes(size_scopes& sizes) {
  for (const counted_container& each : sizes.counted)
    sizes.table.observe(each.formula, each.object, each.items, each.name);
  sizes.table.solve();
  std::vector<weight_problem> problems;
  for (const counted_container& each : sizes.counted) {
    try {
      sizes.table.check(each.formula, each.object, each.items, "items");
    } catch (const error& failure) {
      problems.push_back({failure.code(), each.name, failure.message()});
    }
  }
  return problems;
}

/// Suggests which of `unused` stands for `missing`. Names in one layer share all but their last part, so
/// their similarity means little: `norm.beta` looks more like `norm.weight` than `norm.gamma` does. Unless
/// some last parts are similar too, this therefore lists all of that layer's.
TENON_COLD inline std::string hint_for(std::string_view missing, std::span<const std::string_view> unused) {
  constexpr std::size_t most = 4;
  const auto last_part = [](std::string_view name) { return name.substr(name.rfind('.') + 1); };
  std::string_view nearest = nearest_name(missing, unused);
  // The names in the file still have their prefix, which may make them look too different.
  const std::string own_layer = text_from({".", missing.substr(0, missing.rfind('.') + 1)});
  for (const std::string_view name : unused) {
    if (nearest.empty() && own_layer != "." && name.substr(0, name.rfind('.') + 1).ends_with(own_layer))
      nearest = name;
  }
  if (nearest.empty()) return {};
  const std::string_view layer = nearest.substr(0, nearest.rfind('.') + 1);
  std::vector<std::string_view> in_layer;
  std::vector<std::string_view> similar;
  for (const std::string_view name : unused) {
    const std::string_view last = last_part(name);
    if (name.substr(0, name.size() - last.size()) != layer) continue;
    in_layer.push_back(name);
    if (!nearest_name(last_part(missing), {&last, 1}).empty()) similar.push_back(name);
  }
  const std::vector<std::string_view>& fitting = similar.empty() ? in_layer : similar;
  if (layer.empty() || last_part(nearest) == last_part(missing) || fitting.size() > most)
    return suggestion(missing, unused);
  std::string text = "; did you mean ";
  for (std::size_t i = 0; i < fitting.size(); ++i)
    append_pieces(text, {i == 0 ? "" : " or ", quote(fitting[i])});
  return text + '?';
}

/// A line for each problem, or for the first few of each kind if they are many.
TENON_COLD inline std::string list_of(const std::vector<weight_problem>& problems) {
  constexpr std::size_t most_in_full = 12;
  constexpr std::size_t most_of_a_kind = 4;
  // Each missing name that is shown is compared with each unused one.
  constexpr std::size_t most_for_hints = 1000;
  std::vector<std::string_view> unused_names;
  for (const weight_problem& each : problems) {
    if (each.code == errc::unknown_name && problems.size() <= most_for_hints)
      unused_names.push_back(each.name);
  }

  std::string text;
  std::array<std::size_t, 3> counts{};  // Missing, unused and any other.
  for (const weight_problem& each : problems) {
    const std::size_t kind = each.code == errc::missing ? 0 : each.code == errc::unknown_name ? 1 : 2;
    if (++counts[kind] > most_of_a_kind && problems.size() > most_in_full) continue;
    append_pieces(text, {"\n  ", excerpt(each.name), ": ", each.message});
    if (each.code == errc::missing) text += hint_for(each.name, unused_names);
  }
  if (problems.size() <= most_in_full) return text;

  constexpr std::array<std::string_view, 3> kinds{" more missing", " more unused", " more that do not fit"};
  std::string_view separator = "\n  and ";
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    if (counts[kind] <= most_of_a_kind) continue;
    append_pieces(text, {separator, counts[kind] - most_of_a_kind, kinds[kind]});
    separator = ", ";
  }
  return text;
}

TENON_COLD inline error mismatch_error(const std::string& file, const std::vector<weight_problem>& problems,
                                       const std::string& advice) {
  const weight_problem& first = problems[0];
  if (problems.size() == 1)
    return error_at({.file = file, .path = first.name}, first.code,
                    {first.message, advice.empty() ? "" : "; ", advice});
  return error_at(
      {.file = file}, first.code,
      {problems.size(), " tensors do not match:", list_of(problems), advice.empty() ? "" : "\n  ", advice});
}

}  // namespace tenon::detail
