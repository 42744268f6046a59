#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/load/alternatives.hpp>
#include <tenon/params/load/has_weights.hpp>
#include <tenon/params/load/slots.hpp>
#include <tenon/params/load/walk.hpp>
#include <tenon/weights.hpp>

#include <concepts>
#include <optional>

namespace tenon {
namespace detail {

/// What a load needs to know of the program's object.
struct load_target {
  const void* walk;  ///< A function that lists the object's weights; `call` invokes it.
  void (*call)(const void* walk, slot_collector& collector);
  bool lone;                                ///< It is one tensor, and so has no name.
  bool unordered = false;                   ///< It is an empty map, which has no order to match by.
  std::vector<plan_item>* items = nullptr;  ///< If it is set, the load is only planned, and listed here.
  /// If it is set, it gets the file that was matched, in which quantized weights may be decoded.
  std::optional<weight_file>* matched = nullptr;
};

TENON_DECL load_report load_weights(const weight_file& stored, const load_target& target,
                                    const load_options& options);

template <class T, std::invocable<slot_collector&> Walk>
load_report load_object(const weight_file& file, [[maybe_unused]] const T& object,
                        const load_options& options, const Walk& walk,
                        std::vector<plan_item>* items = nullptr,
                        std::optional<weight_file>* matched = nullptr) {
  const auto call = [](const void* erased, slot_collector& collector) {
    (*static_cast<const Walk*>(erased))(collector);
  };
  load_target target{&walk, call, single_weight<T, true>, false, items, matched};
  if constexpr (map_type<T>) target.unordered = object.empty();
  return load_weights(file, target, options);
}

}  // namespace detail

namespace params {

using tenon::load_options;
using tenon::load_report;

/// Fills a reflected struct, a container of tensors or one tensor.
template <class T>
load_report load(const weight_file& file, T&& object, const load_options& options = {}) {
  if constexpr (detail::require_weights<T>()) {
    return detail::load_object(file, object, options, [&](detail::slot_collector& collector) {
      detail::load_visitor visitor{collector};
      detail::walk_weights<true>(object, "", visitor);
    });
  } else {
    return {};
  }
}

}  // namespace params
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/load/load.ipp>
#endif
