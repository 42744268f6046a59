#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/has_weights.hpp>
#include <tenon/params/slots.hpp>
#include <tenon/params/walk.hpp>
#include <tenon/weights.hpp>

#include <functional>
#include <type_traits>
#include <utility>

namespace tenon {
namespace detail {

/// `lone` is for a destination that is one tensor, and so has no name.
TENON_DECL load_report load_weights(const weight_file& file, const std::function<void(slot_collector&)>& walk,
                                    bool lone, load_options options);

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

}  // namespace params
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/load.ipp>
#endif
