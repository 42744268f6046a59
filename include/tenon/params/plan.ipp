#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/params/plan.hpp>
#include <tenon/params/writing.hpp>

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_DECL void weight_plan::assign(std::size_t position, const weight_slot& slot) {
  if (fits(position, slot)) steps_.push_back({position, slot.destination});
}

TENON_DECL bool weight_plan::fits(std::size_t position, const weight_slot& slot) {
  const weight_entry& entry = index_.entries[position];
  try {
    index_.require_elements(position);
    if (slot.expected_shape &&
        *slot.expected_shape != (slot.flat ? extents{element_count(entry.shape)} : entry.shape)) {
      throw error(errc::shape_mismatch, "expected the shape " + shape_text(*slot.expected_shape) +
                                            ", found " + shape_text(entry.shape));
    }
    check_conversion(entry.dtype, slot.destination.check(entry.shape, entry.dtype), allow_lossy_);
    return true;
  } catch (const error& failure) {
    const bool renamed = !slot.name.empty() && slot.name != entry.name;
    refuse(failure.code(), entry.name,
           failure.message() + (renamed ? " (for " + in_quotes(slot.name) + ')' : ""));
    return false;
  }
}

TENON_DECL void weight_plan::missing(std::string name) {
  refuse(errc::missing, std::move(name), "missing from the file");
}

TENON_DECL void weight_plan::unused(std::size_t position) {
  const weight_entry& entry = index_.entries[position];
  refuse(errc::unknown_name, entry.name,
         entry.shape.empty()
             ? "unused: no tensor takes it, and a number does so only if it is marked .weight()"
             : "unused: no tensor takes it");
}

TENON_DECL void weight_plan::refuse(errc code, std::string name, std::string message) {
  problems_.push_back({code, std::move(name), std::move(message)});
}

TENON_DECL void weight_plan::check() const {
  if (problems_.empty()) return;
  const problem& first = problems_.front();
  if (problems_.size() == 1)
    throw error(first.code, first.message, {.file = index_.file, .path = excerpt(first.name)});

  constexpr std::size_t most_for_hints = 50;  // Each missing name is compared with each unused one.
  std::vector<std::string_view> unused_names;
  for (const problem& each : problems_) {
    if (each.code == errc::unknown_name && problems_.size() <= most_for_hints)
      unused_names.emplace_back(each.name);
  }
  std::string message = std::to_string(problems_.size()) + " tensors do not match:";
  for (const problem& each : problems_) {
    message += "\n  " + excerpt(each.name) + ": " + each.message;
    if (each.code == errc::missing) message += suggestion(each.name, unused_names);
  }
  throw error(first.code, std::move(message), {.file = index_.file});
}

TENON_DECL void weight_plan::run(const progress_callback& callback) const {
  check();
  element_progress progress(callback, "read");
  for (const step& each : steps_) progress.expect(index_.entries[each.position]);
  progress.start();
  for (const step& each : steps_) {
    index_.read(each.position, each.destination);
    progress.finish(index_.entries[each.position]);
  }
}

}  // namespace tenon::detail
