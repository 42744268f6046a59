#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/load/matching.hpp>
#include <tenon/params/load/spellings.hpp>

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
  std::string renamed;
  std::vector<std::size_t> positions = weight_file_access::positions_under(file, options.prefix);
  // Among weights, a constant would shift the order of all that follow it.
  const auto is_incidental = [&](std::size_t position) { return index.entries[position].incidental; };
  if (options.match == match::by_order && !std::all_of(positions.begin(), positions.end(), is_incidental))
    std::erase_if(positions, is_incidental);
  for (const std::size_t position : positions) {
    if (index.entries[position].kind == weight_kind::gradient) continue;
    const std::string_view name = *under_prefix(index.entries[position].name, options.prefix);
    if (options.rename) renamed = options.rename(std::string(name));
    const std::string_view path = options.rename ? renamed : name;
    if (path.empty() && !name.empty()) continue;
    // Names often come in order, so the end is a good hint.
    if (const std::size_t taken = offered.emplace_hint(offered.end(), path, position)->second;
        taken != position) {
      throw index.refusal(position, errc::duplicate,
                          {"this and ", quote(index.entries[taken].name), " both stand for ", quote(path)});
    }
  }
  return offered;
}

class weight_matcher {
 public:
  weight_matcher(const weight_file& file, const field_context& context, match rule, weight_plan& plan)
      : entries_(file.entries()),
        offered_(context.offered()),
        by_order_(rule == match::by_order),
        plan_(plan),
        used_(offered_.size()) {
    positions_.reserve(offered_.size());
    for (const auto& [name, position] : offered_) positions_.push_back(position);
    std::sort(positions_.begin(), positions_.end());
    for (const std::string_view name : context.ignored) used_[place_of(offered_.find(name)->second)] = true;
  }

  /// Shapes are checked only when all slots have their entries, since any of them may determine a size.
  void match_all(const std::vector<weight_slot>& slots) {
    std::vector<found_entries> all;
    all.reserve(slots.size());
    found_.reserve(slots.size());
    plan_.reserve(slots);
    for (const weight_slot& slot : slots) {
      const found_entries& each = all.emplace_back(find(slot));
      if (each.absent == none && slot.declared.rule != nullptr) plan_.observe(group_of(each), slot);
    }
    plan_.settle_sizes();
    for (std::size_t i = 0; i < slots.size(); ++i) assign(all[i], slots[i]);
    for (std::size_t i = 0; i < positions_.size(); ++i) {
      if (!used_[i]) plan_.unused(positions_[i]);
    }
  }

 private:
  static constexpr std::size_t none = ~std::size_t{0};

  struct found_entries {
    std::size_t first = 0;  ///< In `found_`.
    std::size_t count = 0;
    std::size_t parts = 1;
    bool stacked = false;
    bool has_some = false;
    bool misordered = false;
    std::size_t absent = none;  ///< The first name that the file lacks, in `absent_`.
  };

  [[nodiscard]] entry_group group_of(const found_entries& found) const {
    return {std::span(found_).subspan(found.first, found.count), found.parts, found.stacked};
  }

  [[nodiscard]] std::size_t place_of(std::size_t position) const {
    return static_cast<std::size_t>(std::lower_bound(positions_.begin(), positions_.end(), position) -
                                    positions_.begin());
  }

  found_entries find(const weight_slot& slot) {
    found_entries found{.first = found_.size()};
    const auto add = [&](const std::string& name, bool may_be_zeros) {
      if (may_be_zeros && !offered_.contains(name)) return found_.push_back(not_stored);
      if (take(name, found.misordered)) {
        found.has_some = true;
      } else if (found.absent == none) {
        found.absent = absent_.size();
        absent_.push_back(name);
      }
    };
    const bool has_parts =
        has_word(slot.words, word_kind::joined) || has_word(slot.words, word_kind::stacked);
    if (!has_parts || offered_.contains(slot.name)) {
      add(slot.name, false);
    } else if (const spelled_parts spelled = best_spelling(offered_, slot.parent(), slot.words);
               !by_order_ && slot.declared.rule != nullptr && spelled.is_all_zeros()) {
      found_.push_back(not_stored);
    } else {
      for (const spelled_part& part : spelled.names)
        add(part.name, part.may_be_zeros && spelled.offered != 0);
      found.parts = spelled.parts;
      found.stacked = spelled.stacked;
    }
    found.count = found_.size() - found.first;
    return found;
  }

  void assign(const found_entries& found, const weight_slot& slot) {
    if (found.absent == none) {
      if (!found.misordered) plan_.assign(group_of(found), slot);
      return;
    }
    const std::string& absent = absent_[found.absent];
    if (found.has_some)
      return plan_.refuse(errc::missing, absent,
                          {"missing from the file, which has other parts of ", quote(slot.name)});
    const bool is_part = absent != slot.name;
    plan_.missing(slot.name, {"missing from the file", is_part ? ", as is its part " : "",
                              is_part ? quote(absent) : ""});
  }

  /// Adds the entry for `name` to `found_`, if there is one.
  bool take(const std::string& name, bool& misordered) {
    // Fields often come in the order of their names.
    const auto namesake = guess_ != offered_.end() && guess_->first == name ? guess_ : offered_.find(name);
    if (namesake != offered_.end()) guess_ = std::next(namesake);
    while (by_order_ && next_ < used_.size() && used_[next_]) ++next_;
    if (by_order_ ? next_ == positions_.size() : namesake == offered_.end()) return false;
    const std::size_t place = by_order_ ? next_ : place_of(namesake->second);
    used_[place] = true;
    found_.push_back(positions_[place]);
    if (namesake != offered_.end() && namesake->second != found_.back()) {
      // Writers of safetensors sort by name, so matching by order could silently swap tensors of the same
      // shape.
      plan_.refuse(errc::invalid_argument, name,
                   {"by order this takes ", quote(entries_[found_.back()].name),
                    ", though the file has a tensor of its own name; match by name"});
      misordered = true;
    }
    return true;
  }

  const std::vector<weight_entry>& entries_;
  const offered_weights& offered_;
  offered_weights::const_iterator guess_ = offered_.begin();
  bool by_order_;
  weight_plan& plan_;
  std::vector<std::size_t> positions_;  // The positions of all offered entries, in the order of the file.
  std::vector<bool> used_;              // For each of them.
  std::size_t next_ = 0;
  std::vector<std::size_t> found_;  // The entries of one slot after another.
  std::vector<std::string> absent_;
};

TENON_DECL void match_weights(const weight_file& file, field_context& context,
                              const std::vector<weight_slot>& slots, match rule, weight_plan& plan) {
  plan.sizes = &context.sizes;
  weight_matcher(file, context, rule, plan).match_all(slots);
}

}  // namespace tenon::detail
