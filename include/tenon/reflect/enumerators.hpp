#pragma once

#include <tenon/reflect/describe.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

namespace tenon {

template <class Enum>
concept described_enum = std::is_enum_v<Enum> && requires { describe<Enum>::values; };

namespace detail {

struct enumerator : name_set {
  std::int64_t number = 0;
};

template <class Named, std::size_t Count>
consteval bool names_are_distinct(const std::array<Named, Count>& all) {
  const Named* named = all.data();
  for (std::size_t i = 0; i < Count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!named[i].name.empty() && named[i].collides_with(named[j])) return false;
    }
  }
  return true;
}

template <described_enum Enum>
consteval auto list_enumerators() {
  std::array<enumerator, std::size(describe<Enum>::values)> all{};
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = {describe<Enum>::values[i].names, static_cast<std::int64_t>(describe<Enum>::values[i].value)};
  }
  return all;
}

template <described_enum Enum>
inline constexpr auto enumerators_of = [] {
  constexpr auto all = list_enumerators<Enum>();
  static_assert(names_are_distinct(all),
                "tenon: two values of this enum have one name; change one with .name()");
  return all;
}();

/// An open enum also takes numbers that have no name.
template <class Enum>
concept open_enum = requires { requires describe<Enum>::open; };

constexpr const enumerator* find_enumerator(std::span<const enumerator> all, std::string_view name) {
  for (const enumerator& candidate : all) {
    if (candidate.answers_to(name)) return &candidate;
  }
  return nullptr;
}

constexpr const enumerator* find_enumerator(std::span<const enumerator> all, std::int64_t number) {
  for (const enumerator& candidate : all) {
    if (candidate.number == number) return &candidate;
  }
  return nullptr;
}

}  // namespace detail

/// Empty for a value that is not listed.
template <described_enum Enum>
[[nodiscard]] constexpr std::string_view name_of(Enum wanted) {
  const auto* found =
      detail::find_enumerator(detail::enumerators_of<Enum>, static_cast<std::int64_t>(wanted));
  return found ? found->name : std::string_view();
}

/// The value that has this name or alias.
template <described_enum Enum>
[[nodiscard]] constexpr std::optional<Enum> enum_named(std::string_view name) {
  const auto* found = detail::find_enumerator(detail::enumerators_of<Enum>, name);
  return found ? std::optional(static_cast<Enum>(found->number)) : std::nullopt;
}

}  // namespace tenon
