#pragma once

#include <tenon/codecs/config/from_config.hpp>
#include <tenon/codecs/config/to_config.hpp>
#include <tenon/codecs/registry/class_name.hpp>
#include <tenon/codecs/registry/class_scope.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <variant>

namespace tenon {
namespace detail {

struct registered_name {
  std::string_view name;
  std::size_t index;

  friend constexpr bool operator<(const registered_name& a, const registered_name& b) {
    return a.name != b.name ? a.name < b.name : a.index < b.index;
  }
};

/// Every name of every class, sorted.
template <std::size_t Count>
consteval auto sorted_names(std::span<const std::span<const std::string_view>> classes) {
  std::array<registered_name, Count> all{};
  std::size_t count = 0;
  for (std::size_t index = 0; index < classes.size(); ++index) {
    for (const std::string_view name : classes[index]) all[count++] = {name, index};
  }
  std::sort(all.begin(), all.end());
  return all;
}

/// The first two classes that share a name and have overlapping scopes. Two whose `families` are equal and
/// not empty do not count.
consteval std::optional<std::array<std::size_t, 2>> first_clash(std::span<const registered_name> sorted,
                                                                std::span<const class_scope> scopes,
                                                                std::span<const std::string_view> families) {
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    for (std::size_t j = i + 1; j < sorted.size() && sorted[j].name == sorted[i].name; ++j) {
      const std::size_t one = sorted[i].index;
      const std::size_t other = sorted[j].index;
      const bool related = one != other && !families[one].empty() && families[one] == families[other];
      if (!related && scopes[one].meets(scopes[other])) return std::array{one, other};
    }
  }
  return std::nullopt;
}

template <class... Classes>
inline constexpr std::array<class_scope, sizeof...(Classes)> scopes_of{scope_of<Classes>()...};

/// A template, so that the compiler shows the two classes.
template <class First, class Second>
consteval void refuse_shared_name() {
  static_assert(
      sizeof(First) == 0,
      "tenon: two classes of this registry have one class_name; rename or remove one, or give ONNX ops "
      "opsets that do not overlap");
}

/// With `Namesakes`, classes may have one `class_name` if they have members by which a file can choose.
template <bool Namesakes, class... Classes>
consteval auto sorted_class_names() {
  constexpr std::array<std::string_view, sizeof...(Classes)> families{
      (Namesakes && !std::is_empty_v<Classes> ? checked_names<Classes>().front() : std::string_view())...};
  constexpr std::array<std::span<const std::string_view>, sizeof...(Classes)> classes{
      checked_names<Classes>()...};
  constexpr auto table = sorted_names<(checked_names<Classes>().size() + ... + 0)>(classes);
  if constexpr (constexpr auto clash = first_clash(table, scopes_of<Classes...>, families);
                clash.has_value()) {
    using variant = std::variant<Classes...>;
    refuse_shared_name<std::variant_alternative_t<(*clash)[0], variant>,
                       std::variant_alternative_t<(*clash)[1], variant>>();
  }
  return table;
}

template <class... Classes>
inline constexpr auto name_table_of = sorted_class_names<true, Classes...>();

template <class... Classes>
inline constexpr std::array<std::string_view, sizeof...(Classes)> first_names{
    checked_names<Classes>().front()...};

}  // namespace detail

/// The classes that a file may name. They may be incomplete until a function is called, which checks them.
template <class... Classes>
struct registry {
  using variant = std::variant<Classes...>;
  static constexpr std::size_t size = sizeof...(Classes);

  /// The `class_name` of each alternative of `variant`.
  [[nodiscard]] static constexpr std::span<const std::string_view, size> names() {
    check();
    return detail::first_names<Classes...>;
  }

  /// The first alternative of `variant` that has this class name or alias.
  [[nodiscard]] static constexpr std::optional<std::size_t> index_of(std::string_view name) {
    const auto& table = detail::name_table_of<Classes...>;
    const auto found = std::lower_bound(
        table.begin(), table.end(), name,
        [](const detail::registered_name& entry, std::string_view wanted) { return entry.name < wanted; });
    return found != table.end() && found->name == name ? std::optional(found->index) : std::nullopt;
  }

  [[nodiscard]] static constexpr bool contains(std::string_view name) { return index_of(name).has_value(); }

  /// From `{"class_name": ..., "config": {...}}`.
  [[nodiscard]] static variant from_config(const config& tagged, const json::read_options& options = {}) {
    check();
    return tenon::from_config<variant>(tagged, options);
  }

  [[nodiscard]] static config to_config(const variant& object, const json::write_options& options = {}) {
    check();
    return tenon::to_config(object, options);
  }

 private:
  /// For a reader that chooses by the name and its scope alone, as those of graphs do.
  friend constexpr void refuse_namesakes(registry /*tag*/) {
    static_cast<void>(detail::sorted_class_names<false, Classes...>());
  }

  static constexpr void check() { static_cast<void>(detail::name_table_of<Classes...>.size()); }
};

namespace detail {

template <class T>
concept registry_type = is_instance<T, registry>;

template <class Joined, class... Rest>
struct joiner : std::type_identity<Joined> {};

template <class Joined, class... Rest>
struct joiner<Joined, registry<>, Rest...> : joiner<Joined, Rest...> {};

template <class... Taken, class Next, class... Others, class... Rest>
struct joiner<registry<Taken...>, registry<Next, Others...>, Rest...>
    : joiner<std::conditional_t<(std::is_same_v<Next, Taken> || ...), registry<Taken...>,
                                registry<Taken..., Next>>,
             registry<Others...>, Rest...> {};

}  // namespace detail

/// One registry of the classes of several, in order. A class that is in two of them comes once.
template <detail::registry_type First, detail::registry_type... Rest>
using joined = typename detail::joiner<First, Rest...>::type;

}  // namespace tenon
