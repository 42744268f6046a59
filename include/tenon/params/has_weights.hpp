#pragma once

// Which parts of a type are weights. `Marked` is true under `.weight()`, and for what is passed whole.

#include <tenon/reflect/categories.hpp>
#include <tenon/reflect/fields.hpp>
#include <tenon/reflect/unknown_fields.hpp>
#include <tenon/tensor.hpp>

#include <concepts>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace tenon::detail {

template <class T>
concept inexact_element = element<T> && (facts_of(dtype_of<T>).kind == dtype_kind::real ||
                                         facts_of(dtype_of<T>).kind == dtype_kind::complex);

/// What is stored as one tensor. Unmarked, `std::vector<float>` is; `std::vector<int>` and `float` are not.
template <class T, bool Marked>
concept single_weight = has_tensor_traits<T> || (Marked && (element<T> || tensor_like<T>)) ||
                        (plain_range<T> && inexact_element<element_t<T>>);

template <class T, bool Marked, class... Enclosing>
consteval bool has_weights();

template <class Member, field_role Role, class... Enclosing>
consteval bool field_has_weights() {
  if constexpr (Role == field_role::setting || Role == field_role::skipped) {
    return false;
  } else {
    constexpr bool found = has_weights<std::remove_cv_t<Member>, Role == field_role::weight, Enclosing...>();
    static_assert(found || Role != field_role::weight || sizeof...(Enclosing) > 1,
                  "tenon: a field marked .weight() must hold a tensor, a contiguous range or a number");
    return found;
  }
}

struct list_member_types {
  template <class... Members>
  std::type_identity<std::tuple<Members...>> operator()(Members&... /*members*/) const {
    return {};
  }
};

template <class T, class... Enclosing, std::size_t... Index>
consteval bool fields_have_weights(std::index_sequence<Index...>) {
  using members [[maybe_unused]] =
      typename decltype(detail::apply_members(std::declval<T&>(), list_member_types{}))::type;
  return (
      field_has_weights<std::tuple_element_t<Index, members>, fields_of<T>[Index].role, T, Enclosing...>() ||
      ...);
}

template <bool Marked, class... Enclosing, class... Alternatives>
consteval bool alternatives_have_weights(std::type_identity<std::variant<Alternatives...>>) {
  return (has_weights<Alternatives, Marked, Enclosing...>() || ...);
}

/// Whether a type that the walk cannot enter is known to hide no weights.
template <class T, class... Enclosing>
consteval bool is_known_weightless() {
  if constexpr (requires { typename T::value_type; }) {
    return !has_weights<std::remove_cv_t<typename T::value_type>, false, T, Enclosing...>();
  } else if constexpr (is_instance<T, std::pair>) {
    return !has_weights<std::remove_cv_t<typename T::first_type>, false, Enclosing...>() &&
           !has_weights<std::remove_cv_t<typename T::second_type>, false, Enclosing...>();
  } else {
    return !std::is_class_v<T> || std::is_empty_v<T> || std::same_as<T, unknown_fields> || named_class<T>;
  }
}

/// `Enclosing` are the structs being looked through, so that one that contains itself ends the search.
template <class T, bool Marked, class... Enclosing>
consteval bool has_weights() {
  if constexpr ((std::same_as<T, Enclosing> || ...)) {
    return false;
  } else if constexpr (single_weight<T, Marked>) {
    return true;
  } else if constexpr (container_type<T>) {
    return has_weights<std::remove_cv_t<content_t<T>>, Marked, Enclosing...>();
  } else if constexpr (variant_type<T>) {
    return alternatives_have_weights<Marked, Enclosing...>(std::type_identity<T>{});
  } else if constexpr (reflected<T>) {
    return fields_have_weights<T, Enclosing...>(field_indices<T>{});
  } else {
    static_assert(
        is_known_weightless<T, Enclosing...>(),
        "tenon: cannot see whether this type holds weights; list its `members` in tenon::describe<T>, "
        "give it tenon::tensor_traits, or mark the field .setting() or .skip()");
    return false;
  }
}

template <class T>
consteval bool require_weights() {
  constexpr bool found = has_weights<std::remove_cvref_t<T>, true>();
  static_assert(found,
                "tenon: this type has no weights; give its tensor type tenon::tensor_traits, or mark a field "
                ".weight()");
  return found;
}

}  // namespace tenon::detail
