#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/params/load/placing.hpp>
#include <tenon/params/load/plan.hpp>
#include <tenon/params/load/problems.hpp>
#include <tenon/params/read/filling.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <utility>

namespace tenon::detail {

/// Throws unless `slot` may take `shape`.
inline void check_expected(const weight_slot& slot, const extents& shape) {
  if (!slot.expected_shape) return;
  const extents& expected = *slot.expected_shape;
  if (slot.flat ? expected.size() != 1 || expected[0] != element_count(shape) : expected != shape)
    throw error(errc::shape_mismatch, {"expected the shape ", expected, ", found ", shape});
}

inline plan_item item_for(const weight_slot& slot, const extents& shape, dtype type, block_format blocks,
                          bool mapped) {
  return {slot.name, type, shape, bytes_spanned({type, blocks, shape}), blocks, mapped};
}

TENON_DECL weight_plan::weight_plan(const weight_file& file, const plan_options& options)
    : index_(index_of(file)), options_(options) {}

TENON_DECL weight_plan::weight_plan(const weight_file& file, bool allow_lossy)
    : weight_plan(file, plan_options{.allow_lossy = allow_lossy}) {}

TENON_DECL void weight_plan::reserve(std::span<const weight_slot> slots) {
  const auto copied = static_cast<std::size_t>(std::count_if(
      slots.begin(), slots.end(), [](const weight_slot& slot) { return slot.viewer == nullptr; }));
  fills_.steps.reserve(copied);
  fills_.parts.reserve(copied + 1);
  viewed_.reserve(slots.size() - copied);
}

TENON_DECL void weight_plan::observe(const entry_group& group, const weight_slot& slot) const {
  try {
    if (slot.declared.rule != nullptr) group_placer(index_, group, slot, sizes).observe();
  } catch (const error&) {
    return;  // `assign` meets the same problem, and reports it.
  }
}

TENON_DECL void weight_plan::settle_sizes() {
  for (weight_problem& problem : detail::settle_sizes(*sizes)) problems_.push_back(std::move(problem));
}

TENON_DECL void weight_plan::assign(const entry_group& group, const weight_slot& slot) {
  takes_any_ = true;
  const std::size_t first_part = fills_.parts.size();
  group_placer placer(index_, group, slot, sizes);
  try {
    const placement placed = placer.place(fills_.parts);
    check_expected(slot, placed.shape);
    const auto view = slot.viewer != nullptr ? slot.viewer->take(index_, placed, slot) : std::nullopt;
    if (!view) return add_step(placed, slot, placer.blamed);
    for (const fill_part& part : placed.parts) viewed_.push_back(part.from.position);
    if (items != nullptr) items->push_back(item_for(slot, placed.shape, view->dtype, view->blocks, true));
  } catch (const error& failure) {
    const std::string& name = placer.blamed != nullptr ? placer.blamed->name : slot.name;
    refuse(failure.code(), name, {failure.message()});
    if (!slot.name.empty() && slot.name != name)
      append_pieces(problems_.back().message, {" (for ", quote(slot.name), ")"});
  }
  fills_.parts.resize(first_part);
}

TENON_DECL block_format weight_plan::blocks_to_keep(const placement& placed, const weight_slot& slot) const {
  if (!slot.destination.takes_blocks() || slot.decodes_blocks || slot.transposed) return block_format::none;
  const auto blocks_of = [&](const fill_part& part) {
    return part.from.position == not_stored ? block_format::none : index_.stored_blocks(part.from.position);
  };
  const auto text = [](block_format blocks) {
    return blocks == block_format::none ? "plain" : name_of(blocks);
  };
  const block_format first = blocks_of(placed.parts[0]);
  for (const fill_part& part : placed.parts.subspan(1)) {
    if (blocks_of(part) == first) continue;
    throw error(errc::type_mismatch,
                {"cannot keep parts that are ", text(first), " and ", text(blocks_of(part)),
                 " as one tensor of blocks; ", "give each its own member, or use a tensor of floats"});
  }
  return first;
}

TENON_DECL void weight_plan::add_step(const placement& placed, const weight_slot& slot,
                                      const weight_entry*& blamed) {
  const block_format blocks = blocks_to_keep(placed, slot);
  const bool is_plain = blocks == block_format::none;
  const dtype held = is_plain ? slot.destination.check(placed.shape, placed.offered) : dtype::float32;
  for (const fill_part& part : placed.parts) {
    if (part.from.position == not_stored || !is_plain) continue;
    blamed = &index_.entries[part.from.position];
    index_.require_elements(part.from.position);
    check_conversion(blamed->dtype, held, options_.allow_lossy);
  }
  const std::size_t end = fills_.parts.size();
  fills_.steps.push_back({slot.destination, placed.shape, placed.offered, blocks, placed.arranged,
                          end - placed.parts.size(), end});
  if (items != nullptr) items->push_back(item_for(slot, placed.shape, held, blocks, false));
}

TENON_DECL bool weight_plan::fits(std::size_t position, const weight_slot& slot) {
  const std::size_t steps = fills_.steps.size();
  const std::size_t parts = fills_.parts.size();
  const std::size_t problems = problems_.size();
  assign(position, slot);
  fills_.steps.resize(steps);
  fills_.parts.resize(parts);
  return problems_.size() == problems;
}

TENON_DECL void weight_plan::missing(const std::string& name, text_pieces message) {
  report.missing.push_back(name);
  if (!options_.allow_missing) refuse(errc::missing, name, message);
}

TENON_DECL void weight_plan::unused(std::size_t position) {
  const weight_entry& entry = index_.entries[position];
  if (entry.incidental) return;
  report.unused.push_back(entry.name);
  if (options_.allow_unused) return;
  refuse(errc::unknown_name, entry.name,
         {"unused: no tensor takes it", entry.shape.empty() && entry.unreadable.empty()
                                            ? ", and a number does so only if it is marked .weight()"
                                            : ""});
}

TENON_DECL void weight_plan::refuse(errc code, const std::string& name, text_pieces message) {
  problems_.push_back({code, name, text_from(message)});
}

TENON_DECL void weight_plan::check() const {
  if (has_problems()) throw mismatch_error(index_.file, problems_, advice);
}

TENON_DECL void weight_plan::run(const progress_callback& callback, const task_runner& parallel,
                                 bool direct) const {
  check();
  weight_reader reader(index_, direct);
  for (const std::size_t position : viewed_) {
    const entry_origin origin = index_.store->origin(position);
    reader.watch(position, origin, origin.verifies_views);
  }
  weight_filler filler(reader, index_, fills_, callback);
  parallel ? filler.fill_with(parallel) : filler.fill();
  reader.finish();
}

}  // namespace tenon::detail
