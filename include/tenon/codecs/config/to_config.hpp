#pragma once

#include <tenon/codecs/config/hooks.hpp>
#include <tenon/codecs/config/tensors.hpp>
#include <tenon/codecs/config/writer.hpp>
#include <tenon/reflect/schema_of.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <tuple>
#include <variant>

namespace tenon {
namespace detail {

template <class T>
config write_whole(const void* address, config_writer& writer);

struct config_writing : config_format {
  template <class T>
  static constexpr bool has_own_schema =
      std::same_as<T, config> || has_get_config<T> || built_from_settings<T> || holds_unblank<T> ||
      tuple_type<T> || listed_tensor<T>;

  /// Leaves out `emplace`, which would need a default constructor.
  template <class Variant, std::size_t Index>
  static constexpr alternative_schema own_alternative(std::span<const std::string_view> names) {
    return {names, schema_of<config_writing, std::variant_alternative_t<Index, Variant>>(), nullptr,
            &erased<Variant>::template get_alternative<Index>};
  }

  template <class T>
  static constexpr writing_schema whole_table{{{schema_kind::custom}, &have_equal_configs}, &write_whole<T>};

  template <class T>
  static constexpr const schema* own_schema() {
    return &whole_table<T>;
  }

  template <class T>
  static config write(const T& object, config_writer& writer) {
    return writer.write(*schema_of<config_writing, T>(), std::addressof(object));
  }
};

template <class T>
config write_whole(const void* address, [[maybe_unused]] config_writer& writer) {
  const T& object = *static_cast<const T*>(address);
  if constexpr (std::same_as<T, config>) {
    return object;
  } else if constexpr (has_get_config<T>) {
    static_assert(
        requires {
          { object.get_config() } -> std::convertible_to<config>;
        }, "tenon: declare the hook as `tenon::config get_config() const`");
    return object.get_config();
  } else if constexpr (built_from_settings<T>) {
    return config_writing::write<typename T::settings>(object.get_settings(), writer);
  } else if constexpr (listed_tensor<T>) {
    return detail::lists_of(object, writer.options());
  } else if constexpr (tuple_type<T>) {
    config list = config::array();
    std::apply([&](const auto&... parts) { (list.push_back(config_writing::write(parts, writer)), ...); },
               object);
    return list;
  } else if constexpr (optional_type<T>) {
    return object ? config_writing::write(*object, writer) : config();
  } else {
    config list = config::array();
    for (const auto& element : object) list.push_back(config_writing::write(element, writer));
    return list;
  }
}

}  // namespace detail

/// The settings of `object`, and no weight unless the options ask for them.
template <class T>
[[nodiscard]] config to_config(const T& object, const json::write_options& options = {}) {
  return detail::config_writer(options).document(*detail::schema_of<detail::config_writing, T>(),
                                                 std::addressof(object));
}

}  // namespace tenon
