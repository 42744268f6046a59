#pragma once

#include <tenon/error.hpp>
#include <tenon/params/formats.hpp>
#include <tenon/params/has_weights.hpp>
#include <tenon/params/slots.hpp>
#include <tenon/params/walk.hpp>
#include <tenon/weights.hpp>

#include <filesystem>
#include <functional>
#include <string>
#include <type_traits>

namespace tenon {
namespace detail {

/// `lone` is for a destination that is one tensor, and so has no name.
inline load_report load_weights(const weight_file& file, const std::function<void(slot_collector&)>& walk,
                                bool lone, load_options options) {
  const location where{.file = index_of(file).file};
  const offered_weights offered = offer_weights(file, options);
  slot_collector collector(offered, options.limits);
  collector.keep_shapes = options.keep_shapes;
  located_in({.file = where.file}, [&] { walk(collector); });

  if (!lone && offered.empty() && !options.prefix.empty() && !options.allow_missing) {
    throw error(errc::missing, "no tensor is under the prefix " + in_quotes(options.prefix), where);
  }
  if (lone && offered.size() > 1 && options.match == match::by_name && !offered.contains("")) {
    throw error(errc::invalid_argument,
                "there are " + std::to_string(offered.size()) +
                    " tensors for one destination; give the name of one as .prefix",
                where);
  }
  if (lone && offered.empty()) collector.slots.front().name = options.prefix;
  if (offered.size() == 1 && collector.slots.size() == 1 && (lone || index_of(file).nameless))
    options.match = match::by_order;

  weight_plan plan(file, options.allow_lossy);
  load_report report = match_weights(file, offered, collector.slots, options, plan);
  plan.run(options.progress);
  collector.keep();
  return report;
}

}  // namespace detail

namespace params {

using tenon::load_options;
using tenon::load_report;

/// Fills a reflected struct, a container of tensors or one tensor.
template <class T>
load_report load(const weight_file& file, T&& object, load_options options = {}) {
  using plain = std::remove_cvref_t<T>;
  if constexpr (detail::map_type<plain>) {
    if (object.empty()) options.match = match::by_name;  // It has no order but the one its new keys give it.
  }
  if constexpr (detail::require_weights<T>()) {
    const auto walk = [&](detail::slot_collector& collector) {
      detail::walk_weights<true>(object, "", collector);
    };
    return detail::load_weights(file, walk, detail::single_weight<plain, true>, std::move(options));
  } else {
    return {};
  }
}

template <class T>
load_report load(const std::filesystem::path& path, T&& object, const load_options& options = {}) {
  return params::load(params::open(path, {.limits = options.limits}), object, options);
}

}  // namespace params
}  // namespace tenon
