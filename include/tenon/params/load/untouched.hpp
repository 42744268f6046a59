#pragma once

// Whether an object is as a new one is, so that nothing is lost if a load puts another in its place.

#include <tenon/params/load/slot.hpp>
#include <tenon/params/load/walk.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <type_traits>

namespace tenon::detail {

/// Adds up the elements that the program has given to an object's tensors.
struct element_counter : passive_visitor {
  std::size_t count = 0;

  void tensor(const std::string& /*name*/, const auto& value) {
    if (const auto shape = detail::given_shape(value)) count += element_count(*shape);
  }
  static void scalar(const std::string& /*name*/, const auto& /*value*/) {}
};

template <bool Marked, class T>
std::size_t given_elements(const T& object) {
  element_counter counter;
  walk_weights<Marked>(object, "", counter);
  return counter.count;
}

template <bool Marked, class T>
bool has_new_sizes(const T& object) {
  return given_elements<Marked>(object) == given_elements<Marked>(*std::make_unique<T>());
}

/// False where that cannot be told, as for a class that keeps its settings to itself.
template <class T>
bool have_equal_settings([[maybe_unused]] const T& a, [[maybe_unused]] const T& b) {
  if constexpr (single_weight<T, false> && !sequence_type<T>) {
    return true;
  } else if constexpr (std::is_scalar_v<T> || std::same_as<T, std::string>) {
    return a == b;
  } else if constexpr (optional_type<T>) {
    return a && b ? have_equal_settings(*a, *b) : !a && !b;
  } else if constexpr (sequence_type<T>) {
    return std::equal(std::begin(a), std::end(a), std::begin(b), std::end(b),
                      &have_equal_settings<content_t<T>>);
  } else if constexpr (reflected<T> && !built_from_settings<T> && !requires { &T::from_config; }) {
    return detail::apply_members(a, [&](const auto&... first) {
      return detail::apply_members(
          b, [&](const auto&... second) { return (have_equal_settings(first, second) && ...); });
    });
  } else {
    return false;
  }
}

}  // namespace tenon::detail
