#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/load/context.hpp>
#include <tenon/params/load/plan.hpp>

#include <span>
#include <vector>

namespace tenon::detail {

TENON_DECL offered_weights offer_weights(const weight_file& file, const load_options& options);

/// Finds the entries for each of `slots`, and adds them to `plan`, along with any problems.
TENON_DECL void match_weights(const weight_file& file, field_context& context,
                              const std::vector<weight_slot>& slots, match rule, weight_plan& plan);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/load/matching.ipp>
#endif
