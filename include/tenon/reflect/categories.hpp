#pragma once

// What each C++ type means to the formats.

#include <tenon/reflect/box.hpp>
#include <tenon/tensor/traits.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace tenon {
struct stored_view;
}  // namespace tenon

namespace tenon::detail {

template <class T, template <class...> class Template>
inline constexpr bool is_instance = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance<Template<Arguments...>, Template> = true;

/// The length of a `std::array` or C array, else -1.
template <class T>
inline constexpr std::ptrdiff_t fixed_length =
    std::is_bounded_array_v<T> ? std::ptrdiff_t{std::extent_v<T>} : -1;
template <class T, std::size_t Length>
inline constexpr std::ptrdiff_t fixed_length<std::array<T, Length>> = Length;

template <class T>
concept optional_type =
    is_instance<T, std::optional> || is_instance<T, std::unique_ptr> || is_instance<T, box>;

template <class T>
concept sequence_type = is_instance<T, std::vector> || (fixed_length<T> >= 0);

template <class T>
concept map_type = requires(T& map, typename T::key_type key) {
  typename T::mapped_type;
  map.at(key);
  map.clear();
};

template <class T>
concept variant_type = is_instance<T, std::variant>;

template <class T>
concept tuple_type = is_instance<T, std::tuple> || is_instance<T, std::pair>;

template <class T>
concept container_type = optional_type<T> || sequence_type<T> || map_type<T>;

template <container_type T>
consteval auto content_identity() {
  if constexpr (is_instance<T, std::unique_ptr>) {
    return std::type_identity<typename T::element_type>{};
  } else if constexpr (map_type<T>) {
    return std::type_identity<typename T::mapped_type>{};
  } else if constexpr (std::is_array_v<T>) {
    return std::type_identity<std::remove_extent_t<T>>{};
  } else {
    return std::type_identity<typename T::value_type>{};
  }
}

/// What an optional, a sequence or a map holds.
template <container_type T>
using content_t = typename decltype(content_identity<T>())::type;

/// A tensor, or containers that end in one.
template <class T>
consteval bool holds_tensors() {
  if constexpr (has_tensor_traits<T> || std::same_as<T, stored_view>) {
    return true;
  } else if constexpr (container_type<T>) {
    return holds_tensors<content_t<T>>();
  } else {
    return false;
  }
}

/// Gives an optional a fresh value.
template <optional_type T>
content_t<T>& emplace_content(T& holder) {
  if constexpr (is_instance<T, std::unique_ptr>) {
    holder = std::make_unique<content_t<T>>();
    return *holder;
  } else if constexpr (requires { holder.emplace(); }) {
    return holder.emplace();
  } else {
    // Clang can cache "not constructible" for a nested struct with initializers (CWG 2335).
    return holder.emplace(content_t<T>{});
  }
}

template <class T>
concept named_class = requires { std::string_view{T::class_name}; };

/// `T::class_name`, then the further names in `T::class_aliases`.
template <named_class T>
inline constexpr auto class_names = [] {
  if constexpr (requires { std::size(T::class_aliases); }) {
    std::array<std::string_view, 1 + std::size(T::class_aliases)> names{T::class_name};
    for (std::size_t i = 1; i < names.size(); ++i) names[i] = T::class_aliases[i - 1];
    return names;
  } else {
    return std::array<std::string_view, 1>{T::class_name};
  }
}();

/// A class whose settings are a struct of their own, `T::settings`.
template <class T>
concept built_from_settings = std::constructible_from<T, typename T::settings> && requires(const T& object) {
  { object.get_settings() } -> std::convertible_to<typename T::settings>;
};

}  // namespace tenon::detail
