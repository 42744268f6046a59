#pragma once

#include <tenon/error.hpp>
#include <tenon/params/load/advice.hpp>
#include <tenon/params/load/load.hpp>
#include <tenon/params/load/quantized.hpp>

#include <string>
#include <utility>

namespace tenon {
namespace detail {

inline void list_slots(slot_collector& collector, const weight_file& file, const load_target& target,
                       const load_options& options) {
  const weight_index& index = index_of(file);
  collector.keep_shapes = options.keep_shapes;
  collector.entries = index.entries;
  collector.file = &file;
  collector.options = &options;
  collector.slots.reserve(collector.context().offered().size());
  size_scopes& sizes = collector.context().sizes;
  sizes.table.give(options.sizes);
  const split_options& split = options.split;
  if (split.rank >= split.ranks) {
    throw error(errc::invalid_argument,
                {".split.rank is ", split.rank, ", and must be below .split.ranks, which is ", split.ranks});
  }
  if (!split.sizes.empty() || split.ranks != 1) sizes.split = &split;
  located_in({.file = index.file}, [&] { target.call(target.walk, collector); });
}

inline member_survey survey_members(const weight_file& file, const offered_weights& offered,
                                    const load_target& target, const load_options& options) {
  slot_collector collector(offered, options.limits);
  list_slots(collector, file, target, options);
  member_survey survey;
  for (const weight_slot& slot : collector.slots) survey.add(slot, slot.destination.holds(), offered);
  return survey;
}

TENON_DECL load_report load_weights(const weight_file& stored, const load_target& target,
                                    const load_options& options) {
  const weight_file file =
      file_for_members(stored, options, [&](const weight_file& tried, const offered_weights& names) {
        return survey_members(tried, names, target, options);
      });
  if (target.matched != nullptr) *target.matched = file;
  const weight_index& index = index_of(file);
  const offered_weights offered = offer_weights(file, options);
  slot_collector collector(offered, options.limits);
  list_slots(collector, file, target, options);
  size_scopes& sizes = collector.context().sizes;

  const bool lone = target.lone;
  match rule = target.unordered ? match::by_name : options.match;
  if (!lone && offered.empty() && !options.prefix.empty()) throw nothing_under(index, options.prefix);
  if (lone && offered.size() > 1 && rule == match::by_name && !offered.contains("")) {
    throw error_at(
        {.file = index.file}, errc::invalid_argument,
        {"there are ", offered.size(), " tensors for one destination; give the name of one as .prefix"});
  }
  if (lone && offered.empty()) collector.slots[0].name = options.prefix;
  if (offered.size() == 1 && collector.slots.size() == 1 && (lone || index.nameless)) rule = match::by_order;

  weight_plan plan(file, {options.allow_lossy, options.allow_missing, options.allow_unused});
  plan.items = target.items;
  match_weights(file, collector.context(), collector.slots, rule, plan);
  if (plan.has_problems() && rule == match::by_name) advise(plan, offered, collector.slots, options, lone);
  if (!plan.has_problems() && !plan.takes_any() && !offered.empty())
    throw nothing_taken(index, offered, collector.slots, plan.report, options);
  plan.check();
  // A wrong file may lack the layers in which a size occurs, and that is the better error.
  located_in({.file = index.file}, [&] { sizes.check_split(); });
  if (target.items == nullptr) {
    plan.run(options.progress, options.parallel, options.direct);
    collector.keep();
  }
  plan.report.sizes = sizes.table.known();
  return std::move(plan.report);
}

}  // namespace detail

}  // namespace tenon
