#pragma once

// Decides which quantized weights an object gets decoded, and which as they are stored.

#include <tenon/error.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/index/plain_model.hpp>
#include <tenon/params/load/matching.hpp>
#include <tenon/params/load/slot.hpp>
#include <tenon/params/load/spellings.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace tenon::detail {

/// The entries that an object's members would take.
struct member_survey {
  struct use {
    std::size_t position;
    number_kind holds;
    bool takes_any_name;
  };

  std::vector<use> uses{};
  std::size_t members = 0;  ///< Without the items of maps that have grown.
  bool lacks_any = false;

  void add(const weight_slot& slot, number_kind holds, const offered_weights& offered) {
    members += slot.takes_any_name ? 0 : 1;
    const std::size_t before = uses.size();
    const auto take = [&](const std::string& name) {
      const auto found = offered.find(name);
      if (found != offered.end()) uses.push_back({found->second, holds, slot.takes_any_name});
      return found != offered.end();
    };
    if (take(slot.name)) return;
    for (const spelled_part& part : best_spelling(offered, slot.parent(), slot.words).names) take(part.name);
    lacks_any = lacks_any || uses.size() == before;
  }
};

/// Walks the object as if the file were to be loaded, and leaves it as it was.
using surveyor = std::function<member_survey(const weight_file& file, const offered_weights& offered)>;

/// Whether the member wants codes, even under the name that the plain weight has.
inline bool wants_codes(const member_survey::use& use) {
  return use.holds == number_kind::integers || (use.takes_any_name && use.holds == number_kind::any);
}

/// Whether the object is simply one for the plain model. If so, `rename` never sees the name of a part.
inline bool takes_plain_model(const weight_file& plain, const load_options& options, const surveyor& survey) {
  const offered_weights offered = offer_weights(plain, options);
  const member_survey found = survey(plain, offered);
  const weight_index& index = index_of(plain);
  std::vector<std::size_t> taken;
  for (const member_survey::use& use : found.uses) {
    if (!wants_codes(use)) taken.push_back(use.position);
  }
  std::sort(taken.begin(), taken.end());
  return !found.lacks_any && !offered.empty() &&
         std::all_of(offered.begin(), offered.end(), [&](const auto& item) {
           const bool is_decoded =
               index.entries[item.second].quantization || index.store->origin(item.second).grouped != nullptr;
           return !is_decoded || std::binary_search(taken.begin(), taken.end(), item.second);
         });
}

/// The positions of the entries that the members want as they are stored.
inline std::vector<std::size_t> wanted_as_stored(const weight_file& file, const member_survey& found) {
  const weight_index& index = index_of(file);
  const weight_groups none;
  const weight_groups& groups = index.plain ? index.plain->groups(file) : none;
  const weight_file plain = file.dequantized();
  std::vector<std::size_t> kept;
  for (const member_survey::use& use : found.uses) {
    const weight_entry& entry = index.entries[use.position];
    if (entry.quantization) {
      if (use.holds == number_kind::integers) kept.push_back(use.position);
    } else if (!groups.weights.empty() && (!use.takes_any_name || use.holds != number_kind::floats)) {
      const bool is_part = index.plain->weight_with(use.position) != plain_model::no_weight;
      if (plain.find(entry.name) == nullptr || (is_part && wants_codes(use))) kept.push_back(use.position);
    }
  }
  return kept;
}

/// Whether keeping those entries leaves all that is offered as it is in `file`.
inline bool decodes_none(const weight_file& file, const offered_weights& offered,
                         const std::vector<std::size_t>& kept) {
  const weight_index& index = index_of(file);
  if (kept.empty() || index.has_scaled_entries) return false;
  std::vector<std::size_t> weights{plain_model::no_weight};
  for (const std::size_t position : kept) weights.push_back(index.plain->weight_with(position));
  std::sort(weights.begin(), weights.end());
  return std::all_of(offered.begin(), offered.end(), [&](const auto& item) {
    return std::binary_search(weights.begin(), weights.end(), index.plain->weight_with(item.second));
  });
}

/// The file to match the object with. A weight is decoded, unless the object has a member for one of its
/// parts, or takes it as integers.
inline weight_file file_for_members(const weight_file& file, const load_options& options,
                                    const surveyor& survey) {
  const weight_index& index = index_of(file);
  weight_file plain = file.dequantized();
  if (&index_of(plain) == &index && !index.has_scaled_entries) return file;
  if (options.rename && takes_plain_model(plain, options, survey)) return plain;
  offered_weights offered;
  member_survey found;
  try {
    offered = offer_weights(file, options);
    found = survey(file, offered);
  } catch (const error&) {
    return plain;  // The names of the parts do not suit the object. Any other problem will show again.
  }
  if (options.match == match::by_order && !offered.empty() && found.members == offered.size()) return file;
  const std::vector<std::size_t> kept = wanted_as_stored(file, found);
  return decodes_none(file, offered, kept) ? file : decoded_except(file, kept);
}

}  // namespace tenon::detail
