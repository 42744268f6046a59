#pragma once

// Tensors to and from nested lists of numbers.

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/config/hooks.hpp>
#include <tenon/codecs/config/options.hpp>
#include <tenon/reflect/schema_of.hpp>
#include <tenon/reflect/weight_words.hpp>
#include <tenon/tensor/any_tensor.hpp>
#include <tenon/tensor/copy.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

namespace tenon::detail {

template <class T>
using traits_element = std::remove_pointer_t<decltype(traits_of<T>::data(std::declval<T&>()))>;

template <class T>
concept writable_on_host =
    !std::is_const_v<traits_element<T>> && (std::is_void_v<traits_element<T>> || element<traits_element<T>>);

/// A tensor that lists can fill. One that says how it is read is read in that way.
template <class T>
concept listed_tensor =
    adapted<T> && !lists_members<T> && !has_hooks<T> && (device_tensor<T> || writable_on_host<T>);

template <class T>
concept ordinary_map = map_type<T> && requires(T& map, typename T::key_type key, content_t<T> value) {
  requires std::integral<decltype(key)> || std::same_as<decltype(key), std::string>;
  map.insert_or_assign(map.end(), key, std::move(value));
};

/// Such a tensor, or containers that a reader can fill with them. A struct may hold any other weight too,
/// which configs then pass over.
template <class T>
consteval bool holds_listed_tensors() {
  if constexpr (!std::is_const_v<T> && holds_tensors<T>()) {
    if constexpr (adapted<T>) {
      return listed_tensor<T>;
    } else if constexpr (is_instance<T, std::unique_ptr>) {
      return std::same_as<T, std::unique_ptr<content_t<T>>> && std::default_initializable<content_t<T>> &&
             holds_listed_tensors<content_t<T>>();
    } else if constexpr (optional_type<T> || sequence_type<T> || ordinary_map<T>) {
      return std::default_initializable<content_t<T>> && std::movable<content_t<T>> &&
             holds_listed_tensors<content_t<T>>();
    }
  }
  return false;
}

/// What reading and writing a config have in common, so that a struct has the same layout in both.
struct config_format : basic_format {
  static constexpr bool has_own_alternatives = true;
  static constexpr bool has_weights = true;
  template <class Member>
  static constexpr bool takes_weight = holds_listed_tensors<Member>();
};

/// The shape that the first item of each level shows. A number has no axes.
TENON_DECL extents listed_shape(const config& lists);

/// Throws unless `shape` has the axes and the plain numbers that a `.shape()` among `words` declares. Lists
/// show no axis after an empty one.
TENON_DECL void check_listed_shape(weight_words words, const extents& shape);

/// Refuses ragged lists. Gives the dtype that holds every value: bool, int64 or float64.
TENON_DECL dtype listed_dtype(const config& lists, const extents& shape, config_path& path);

/// The values of lists that passed `listed_dtype`, in `wanted` or a dtype that rounds to it. A value that
/// `wanted` cannot hold is an error, as it is for a member of that type.
TENON_DECL stored_view listed_values(const config& lists, const extents& shape, dtype wanted,
                                     json::dialect dialect, config_path& path);

TENON_DECL config nested_lists(const stored_view& values, const json::write_options& options);

template <listed_tensor T>
void fill_from_lists(T& tensor, const config& lists, weight_words words, json::dialect dialect,
                     config_path& path) {
  const extents shape = listed_shape(lists);
  const dtype found = listed_dtype(lists, shape, path);
  check_listed_shape(words, shape);
  const dtype wanted = tensor_destination(tensor).check(shape, found);
  tenon::copy(listed_values(lists, shape, wanted, dialect, path), tensor, {.allow_lossy = true});
}

template <listed_tensor T>
config lists_of([[maybe_unused]] const T& tensor, [[maybe_unused]] const json::write_options& options) {
  if constexpr (!device_tensor<T>) {
    return nested_lists(detail::source_of(tensor), options);
  } else if constexpr (requires(std::span<std::byte> bytes) {
                         traits_of<T>::download(tensor, std::size_t{}, bytes);
                       }) {
    any_tensor on_host;
    tenon::copy(tensor, on_host);
    return lists_of(on_host, options);
  } else {  // Not a compile error, since a program may write only the settings beside it.
    throw error(errc::unsupported, "to write a tensor on a device, give its tensor_traits a download");
  }
}

/// Whether a new `T` can be given `shape`.
template <listed_tensor T>
bool takes_shape([[maybe_unused]] const extents& shape) {
  if constexpr (std::default_initializable<T>) {
    try {
      static_cast<void>(tensor_destination(*std::make_unique<T>()).check(shape, dtype::float32));
    } catch (const error&) {
      return false;
    }
  }
  return true;
}

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/config/tensors.ipp>
#endif
