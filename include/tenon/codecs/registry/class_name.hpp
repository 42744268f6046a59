#pragma once

#include <tenon/reflect/categories.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>
#include <variant>

namespace tenon {
namespace detail {

template <class T>
concept has_constant_name =
    requires { typename std::integral_constant<std::size_t, std::string_view{T::class_name}.size()>; };

/// The class name and aliases of `T`, once they have passed the checks.
template <class T>
consteval std::span<const std::string_view> checked_names() {
  if constexpr (has_constant_name<T>) {
    static_assert(!class_names<T>.front().empty(), "tenon: the class_name of this class is empty");
    return class_names<T>;
  } else if constexpr (requires { T::class_name; }) {
    static_assert(has_constant_name<T>,
                  "tenon: class_name must be a string; declare it `static constexpr std::string_view`");
  } else {
    static_assert(has_constant_name<T>,
                  "tenon: this class has no class_name; add `static constexpr std::string_view class_name`");
  }
  return {};
}

}  // namespace detail

template <class T>
[[nodiscard]] constexpr std::string_view class_name_of(const T&) {
  return detail::checked_names<T>().front();
}

/// Of the class that `object` holds.
template <class... Classes>
[[nodiscard]] constexpr std::string_view class_name_of(const std::variant<Classes...>& object) {
  constexpr std::array names{detail::checked_names<Classes>().front()...};
  return names[object.index()];
}

}  // namespace tenon
