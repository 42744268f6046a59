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

/// By a hash table, because comparing each pair of a few hundred names takes more steps than Clang allows.
template <class Named, std::size_t Count>
consteval bool names_are_distinct(const std::array<Named, Count>& all) {
  constexpr std::size_t size = 6 * Count + 1;  // More than there can be names and aliases.
  struct entry {
    std::string_view name;
    std::size_t owner;  // From 1.
  } table[size]{};
  for (std::size_t owner = 1; owner <= Count; ++owner) {
    const Named& one = all[owner - 1];
    for (std::size_t i = 0; i <= one.alias_count && !one.name.empty(); ++i) {
      const std::string_view name = i == 0 ? one.name : one.alias_slots[i - 1];
      std::size_t slot = 0;
      for (const char letter : name) slot = slot * 131 + static_cast<unsigned char>(letter);
      for (slot %= size; table[slot].owner != 0 && table[slot].name != name;) slot = (slot + 1) % size;
      if (table[slot].owner != 0 && table[slot].owner != owner) return false;
      table[slot] = {name, owner};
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
