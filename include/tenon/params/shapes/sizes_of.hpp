#pragma once

#include <tenon/params/index/options.hpp>
#include <tenon/reflect/categories.hpp>
#include <tenon/reflect/fields.hpp>

#include <concepts>
#include <cstddef>
#include <string_view>

namespace tenon {
namespace detail {

template <class T>
void add_size([[maybe_unused]] std::string_view name, [[maybe_unused]] const T& member,
              [[maybe_unused]] model_sizes& sizes) {
  if constexpr (optional_type<T>) {
    if (member) detail::add_size(name, *member, sizes);
  } else if constexpr (std::integral<T> && !std::same_as<T, bool>) {
    // Configs write -1 for "none", as for a token that does not exist.
    if (member > 0) sizes.emplace(name, static_cast<std::size_t>(member));
  }
}

}  // namespace detail

/// The positive integers among a struct's members, by their fields' names.
template <reflected T>
[[nodiscard]] model_sizes sizes_of(const T& settings) {
  model_sizes sizes;
  for_each_field(settings,
                 [&](std::string_view name, const auto& member) { detail::add_size(name, member, sizes); });
  return sizes;
}

}  // namespace tenon
