#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/file.hpp>
#include <tenon/params/options.hpp>
#include <tenon/params/plan.hpp>

#include <cstddef>
#include <functional>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace tenon::detail {

/// The entries on offer: from the field path that each stands for to its position in the file.
using offered_weights = std::map<std::string, std::size_t, std::less<>>;

/// A prefix is whole parts of a name, so that `layer1` does not take in `layer10`.
inline bool ends_with_separator(std::string_view prefix) {
  return prefix.find_last_of("./_:") + 1 == prefix.size();
}

TENON_DECL offered_weights offer_weights(const weight_file& file, const load_options& options);

/// Adds to `plan` an entry for each of `slots`, or what is wrong.
TENON_DECL load_report match_weights(const weight_file& file, const offered_weights& offered,
                                     std::span<const weight_slot> slots, const load_options& options,
                                     weight_plan& plan);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/matching.ipp>
#endif
