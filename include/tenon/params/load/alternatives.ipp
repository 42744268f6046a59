#pragma once

#include <tenon/params/load/alternatives.hpp>
#include <tenon/params/load/matching.hpp>

#include <cstddef>
#include <string>

namespace tenon::detail {

/// A trial is matched against these alone, so that its cost does not grow with the rest of the file.
inline offered_weights offered_at(const offered_weights& all, const std::string& name) {
  offered_weights some;
  if (const auto own = all.find(name); own != all.end()) some.insert(*own);
  const std::string start = child_name(name, "");
  for (auto next = all.lower_bound(start); next != all.end() && next->first.starts_with(start); ++next)
    some.insert(some.end(), *next);
  return some;
}

TENON_DECL alternative_trial::alternative_trial(slot_collector& parent, const std::string& name)
    : offered_(offered_at(parent.context().offered(), name)), slots_(parent, offered_) {
  slots_.context().sizes.table.give(slots_.options->sizes);
  slots_.context().sizes.split = parent.context().sizes.split;
  slots_.record_growth(name, [] {});  // So that each variant inside is left to the file too.
}

TENON_DECL void alternative_trial::count(const std::string& name) {
  const std::size_t entries = slots_.context().entries_for(name);
  how_.keys += entries;
  how_.unfilled += entries == 0 ? 1 : 0;
}

TENON_DECL fit alternative_trial::rate() {
  if (how_.keys == 0) return {};
  weight_plan plan(*slots_.file, {slots_.options->allow_lossy, true, true});
  match_weights(*slots_.file, slots_.context(), slots_.slots, match::by_name, plan);
  // A size that only the rest of the model determines gives another code, and counts against no alternative.
  for (const weight_problem& problem : plan.problems()) {
    if (problem.code != errc::shape_mismatch && problem.code != errc::type_mismatch) continue;
    how_.grade = fitness::faulty;
    ++how_.unfilled;
  }
  return how_;
}

}  // namespace tenon::detail
