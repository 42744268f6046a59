#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/params/load/map_keys.hpp>
#include <tenon/params/load/slots.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_DECL slot_collector::slot_collector(const offered_weights& offered, const limits& bounds)
    : offered_(offered), depth_(bounds.depth) {}

TENON_DECL slot_collector::slot_collector(const slot_collector& parent, const offered_weights& offered)
    : keep_shapes(parent.keep_shapes),
      entries(parent.entries),
      file(parent.file),
      options(parent.options),
      offered_(offered),
      depth_(parent.depth_),
      choices_(parent.choices_) {}

TENON_DECL slot_collector::~slot_collector() {
  for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
}

TENON_DECL void slot_collector::keep() { undo_.clear(); }

TENON_DECL weight_slot& slot_collector::add(const std::string& name, const tensor_destination& destination) {
  weight_slot& slot = slots.emplace_back(context_.slot(name, destination));
  slot.takes_any_name = new_items_ != 0;
  if (new_items_ != 0) --new_items_;
  return slot;
}

TENON_DECL std::vector<std::string_view> slot_collector::keys_before(std::span<const weight_member> members,
                                                                     const std::string& name) const {
  return keys_for(offered_, name, members);
}

TENON_DECL bool slot_collector::is_incidental_without_floats(const std::string& name) const {
  const auto found = offered_.find(name);
  if (found == offered_.end() || found->second >= entries.size() || !entries[found->second].incidental)
    return false;
  const dtype_kind kind = facts_of(widened(entries[found->second].dtype)).kind;
  return kind != dtype_kind::real && kind != dtype_kind::complex;
}

TENON_DECL void slot_collector::record_growth(const std::string& name, std::function<void()> undo) {
  if (static_cast<std::size_t>(std::count(name.begin(), name.end(), '.')) >= depth_) {
    throw past_limit("the nesting of this name", "depth", depth_, {.path = excerpt(name)});
  }
  undo_.push_back(std::move(undo));
  if (!has_grown(name)) grown_ = name;
}

TENON_DECL bool slot_collector::has_grown(const std::string& name) const {
  return grown_ && (name == *grown_ || name.starts_with(child_name(*grown_, "")));
}

}  // namespace tenon::detail
