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

template <class T>
load_report load_object(const weight_file& file, [[maybe_unused]] const T& object, load_options options,
                        const std::function<void(slot_collector&)>& walk) {
  if constexpr (map_type<T>) {
    if (object.empty()) options.match = match::by_name;  // It has no order but the one its new keys give it.
  }
  return load_weights(file, walk, single_weight<T, true>, std::move(options));
}

}  // namespace detail

namespace params {

using tenon::load_options;
using tenon::load_report;

/// Fills a reflected struct, a container of tensors or one tensor.
template <class T>
load_report load(const weight_file& file, T&& object, load_options options = {}) {
  if constexpr (detail::require_weights<T>()) {
    return detail::load_object(file, object, std::move(options), [&](detail::slot_collector& collector) {
      detail::walk_weights<true>(object, "", collector);
    });
  } else {
    return {};
  }
}

}  // namespace params
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/load.ipp>
#endif
