#pragma once

// An attribute as the value of a member.

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/reflect.hpp>
#include <tenon/reflect/scalars.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace tenon::detail {

template <std::integral T>
T checked_integer(wide_integer number) {
  constexpr schema type = scalar_table<T>();
  if (fits(type, number)) return static_cast<T>(number.bits());
  throw error(errc::out_of_range, "expected an integer from " + range_of(type) + ", found " +
                                      (number.negative ? "-" : "") + std::to_string(number.magnitude));
}

/// Files have `SAME` where C++ has `same`, so case is ignored unless two names differ only in case.
TENON_DECL std::int64_t enumerator_for(std::span<const enumerator> all, std::string_view word);

/// A vector or array of `length` elements, each from `element(index)`.
template <sequence_type List>
List make_list(std::size_t length, const auto& element) {
  List list{};
  if constexpr (fixed_length<List> < 0) {
    list.resize(length);
  } else if (length != list.size()) {
    throw error(errc::shape_mismatch,
                "expected " + std::to_string(list.size()) + " values, found " + std::to_string(length));
  }
  for (std::size_t i = 0; i < length; ++i) list[i] = element(i);
  return list;
}

/// What binding asks of an attribute. `T` is the type of a member, or of a list member's elements.
template <class Attribute, class T = float>
concept bindable_attribute = requires(const Attribute& attribute) {
  /// The value as the framework keeps it for a `T`. Throws if the attribute is of another kind.
  attribute.template single<T>();
  /// The same for a list: anything with `size()` and `[]`.
  attribute.template list<T>();
  /// Whether an optional `T` stays empty.
  { attribute.template is_nothing<T>() } -> std::same_as<bool>;
};

/// Numbers and words convert alike in every framework. `attribute.convert<T>(stored)` does the rest.
template <class T, class Stored>
T from_stored(const Stored& stored, [[maybe_unused]] const auto& attribute) {
  constexpr bool is_word = std::convertible_to<const Stored&, std::string_view>;
  if constexpr (std::same_as<T, Stored> || std::floating_point<T>) {
    return static_cast<T>(stored);
  } else if constexpr (std::integral<T>) {
    return checked_integer<T>(wide_integer::of(stored));
  } else if constexpr (is_word && std::is_enum_v<T>) {
    static_assert(described_enum<T>, "tenon: list this enum's values in tenon::describe<E>");
    return static_cast<T>(enumerator_for(enumerators_of<T>, stored));
  } else if constexpr (is_word) {
    return T(std::string(stored));
  } else {
    return attribute.template convert<T>(stored);
  }
}

template <class T, bindable_attribute Attribute>
T attribute_as(const Attribute& attribute) {
  if constexpr (is_instance<T, std::optional>) {
    using content = content_t<T>;
    return attribute.template is_nothing<content>() ? T() : T(detail::attribute_as<content>(attribute));
  } else if constexpr (sequence_type<T>) {
    const auto& stored = attribute.template list<content_t<T>>();
    return detail::make_list<T>(stored.size(), [&](std::size_t i) {
      return detail::from_stored<content_t<T>>(stored[i], attribute);
    });
  } else {
    return detail::from_stored<T>(attribute.template single<T>(), attribute);
  }
}

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/graph/attributes.ipp>
#endif
