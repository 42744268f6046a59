#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/hooks.hpp>
#include <tenon/codecs/config/reader.hpp>
#include <tenon/codecs/config/tensors.hpp>
#include <tenon/reflect/schema_of.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace tenon {
namespace detail {

/// A type that is constructed from its config, instead of being default-constructed and then filled.
template <class T>
concept made_whole = std::same_as<T, config> || has_from_config<T> || built_from_settings<T> ||
                     holds_unblank<T> || tuple_type<T>;

template <class T>
T make_from_config(const config& item, config_reader& reader);

template <class T>
void assign_from_config(void* object, const config& item, config_reader& reader) {
  *static_cast<T*>(object) = make_from_config<T>(item, reader);
}

template <class Variant, std::size_t Index>
void emplace_from_config(void* variant, const config& item, config_reader& reader) {
  using type = std::variant_alternative_t<Index, Variant>;
  static_cast<Variant*>(variant)->template emplace<Index>(make_from_config<type>(item, reader));
}

template <listed_tensor T>
void read_tensor(void* tensor, const config& item, config_reader& reader) {
  detail::fill_from_lists(*static_cast<T*>(tensor), item, reader.open_weight, reader.options().dialect,
                          reader.path);
}

template <class T>
inline constexpr reading_schema tensor_table{
    {schema_kind::custom}, &read_tensor<T>, false, false, nullptr, {}, &takes_shape<T>};

struct config_reading;

/// The tables of a tuple's parts. Any other type has none.
template <class T>
inline constexpr std::array<const schema*, 0> part_schemas{};

template <template <class...> class Tuple, class... Parts>
  requires tuple_type<Tuple<Parts...>>
inline constexpr std::array<const schema*, sizeof...(Parts)> part_schemas<Tuple<Parts...>>{
    schema_of<config_reading, Parts>()...};

template <class T>
constexpr const schema* settings_schema() {
  if constexpr (built_from_settings<T> && !has_from_config<T>) {
    return schema_of<config_reading, typename T::settings>();
  } else {
    return nullptr;
  }
}

/// `Read` makes a `T`.
template <class T, auto Read>
inline constexpr reading_schema reading_table{{schema_kind::custom},
                                              Read,
                                              optional_type<T> || std::same_as<T, config>,
                                              std::same_as<T, config>,
                                              settings_schema<T>(),
                                              part_schemas<T>};

inline void* whole_variant(void* variant) { return variant; }

struct config_reading : config_format {
  template <class T>
  static constexpr bool has_own_schema = made_whole<T> || variant_type<T> || listed_tensor<T>;

  template <class Variant, std::size_t Index>
  static constexpr alternative_schema own_alternative(std::span<const std::string_view> names) {
    using type = std::variant_alternative_t<Index, Variant>;
    if constexpr (made_whole<type> || !starts_blank<type>) {
      return {names, &reading_table<type, &emplace_from_config<Variant, Index>>, &whole_variant, nullptr};
    } else {
      return {names, schema_of<config_reading, type>(), &erased<Variant>::template emplace_alternative<Index>,
              nullptr};
    }
  }

  template <class Variant>
  static constexpr variant_schema variant_table{
      {schema_kind::variant}, alternatives_of<config_reading, Variant>, nullptr, class_key_of<Variant>()};

  template <class T>
  static constexpr const schema* own_schema() {
    if constexpr (variant_type<T>) {
      return &variant_table<T>;
    } else if constexpr (listed_tensor<T>) {
      return &tensor_table<T>;
    } else {
      return &reading_table<T, &assign_from_config<T>>;
    }
  }
};

/// For a variant whose first alternative has no default constructor.
template <class Variant, std::size_t... Index>
Variant make_variant(const config& item, config_reader& reader, std::index_sequence<Index...>) {
  using maker = void (*)(std::optional<Variant>&, const config&, config_reader&);
  static constexpr std::array<maker, sizeof...(Index)> makers{
      [](std::optional<Variant>& made, const config& body, config_reader& inner) {
        made.emplace(std::in_place_index<Index>,
                     make_from_config<std::variant_alternative_t<Index, Variant>>(body, inner));
      }...};
  const variant_schema& table = config_reading::variant_table<Variant>;
  const alternative_schema& chosen = reader.choose(table, item);
  const maker make = makers[static_cast<std::size_t>(&chosen - table.alternatives.data())];
  std::optional<Variant> made;
  reader.inside(table, chosen, item, [&](const config& body) { make(made, body, reader); });
  return std::move(*made);
}

template <class Tuple, std::size_t... Index>
Tuple make_from_list(const config& item, config_reader& reader, std::index_sequence<Index...>) {
  [[maybe_unused]] const config& list = config_reader::list_of(sizeof...(Index), item);
  return Tuple{reader.from_item(list, Index, [&](const config& part) {
    return make_from_config<std::tuple_element_t<Index, Tuple>>(part, reader);
  })...};
}

template <holds_unblank T>
T make_holder(const config& item, config_reader& reader) {
  using content = content_t<T>;
  T holder;
  if constexpr (!optional_type<T>) {
    reader.each_item(item,
                     [&](const config& one) { holder.push_back(make_from_config<content>(one, reader)); });
  } else if constexpr (is_instance<T, std::unique_ptr>) {
    if (!item.is_null()) holder = std::make_unique<content>(make_from_config<content>(item, reader));
  } else {
    if (!item.is_null()) holder.emplace(make_from_config<content>(item, reader));
  }
  return holder;
}

template <class T>
T make_from_config(const config& item, [[maybe_unused]] config_reader& reader) {
  if constexpr (std::same_as<T, config>) {
    return item;
  } else if constexpr (has_from_config<T>) {
    static_assert(
        requires {
          { T::from_config(item) } -> std::same_as<T>;
        }, "tenon: declare the hook as `static T from_config(const tenon::config&)`");
    return T::from_config(item);
  } else if constexpr (built_from_settings<T>) {
    return T(make_from_config<typename T::settings>(item, reader));
  } else if constexpr (holds_unblank<T>) {
    return make_holder<T>(item, reader);
  } else if constexpr (tuple_type<T>) {
    return make_from_list<T>(item, reader, std::make_index_sequence<std::tuple_size_v<T>>{});
  } else if constexpr (variant_type<T> && !starts_blank<T>) {
    return make_variant<T>(item, reader, std::make_index_sequence<std::variant_size_v<T>>{});
  } else {
    static_assert(starts_blank<T>,
                  "tenon: give this class a default constructor, a `settings` struct to be built from, or "
                  "`static T from_config(const tenon::config&)`");
    T object = T();
    reader.read(*schema_of<config_reading, T>(), std::addressof(object), item);
    return object;
  }
}

/// The start of a walk: its errors gain their path here.
template <class T>
T read_config(const config& item, config_reader& reader) {
  try {
    return make_from_config<T>(item, reader);
  } catch (...) {
    reader.path.rethrow_located();
  }
}

/// The value of `key`, in snake_case or camelCase; a null pointer if it is absent. A null value counts as
/// absent unless `takes_null` is set.
TENON_DECL const config* find_setting(const config& settings, std::string_view key, bool takes_null = false);

}  // namespace detail

template <class T>
[[nodiscard]] T from_config(const config& settings, const json::read_options& options = {}) {
  detail::config_reader reader(options);
  return detail::read_config<T>(settings, reader);
}

/// The checked value under `key`. One that is absent or null is an error, unless `T` is an optional.
template <class T>
[[nodiscard]] T get(const config& settings, std::string_view key) {
  const config* found = detail::find_setting(settings, key);
  if (found == nullptr) {
    if constexpr (detail::optional_type<T>) return T();
    throw error(errc::missing, {"missing field ", detail::quote(key)});
  }
  const json::read_options options;
  detail::config_reader reader(options);
  reader.path.enter(key);
  return detail::read_config<T>(*found, reader);
}

/// The same, with `fallback` for a value that is absent. Null empties an optional, and gives the fallback
/// for any other type.
template <class T>
[[nodiscard]] T get(const config& settings, std::string_view key, T fallback) {
  return detail::find_setting(settings, key, detail::optional_type<T>) == nullptr
             ? std::move(fallback)
             : tenon::get<T>(settings, key);
}

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/config/from_config.ipp>
#endif
