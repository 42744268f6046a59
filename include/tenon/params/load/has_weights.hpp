#pragma once

// Which parts of a type are weights. `Marked` is true inside a `.weight()` field, and for the object that the
// user passed.

#include <tenon/reflect/categories.hpp>
#include <tenon/reflect/fields.hpp>
#include <tenon/reflect/unknown_fields.hpp>
#include <tenon/tensor.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace tenon::detail {

/// A type that is stored as one tensor. `std::vector<float>` always is; `std::vector<int>` and `float` only
/// if they are marked.
template <class T, bool Marked>
concept single_weight =
    has_tensor_traits<T> || std::same_as<T, stored_view> || (Marked && (element<T> || tensor_like<T>)) ||
    (plain_range<T> && inexact_element<element_t<T>>);

/// A single weight, or an optional of one.
template <class T, bool Marked>
consteval bool is_one_tensor() {
  if constexpr (optional_type<T>) {
    return is_one_tensor<std::remove_cv_t<content_t<T>>, Marked>();
  } else {
    return single_weight<T, Marked>;
  }
}

/// What a type contains. The struct around a member reports all but the first, so that the message can name
/// the member.
struct findings {
  bool weights = false;
  bool opaque = false;   ///< A class that may hide weights.
  bool pointer = false;  ///< A pointer to what would be a weight.
  bool codes = false;    ///< 8-bit integers, which are as often quantized weights as settings.

  constexpr findings operator|(findings other) const {
    return {weights || other.weights, opaque || other.opaque, pointer || other.pointer, codes || other.codes};
  }
};

template <class T>
concept byte_sized_integers =
    plain_range<T> && any_of_types<element_t<T>, std::int8_t, std::uint8_t, std::byte>;

struct list_member_types {
  template <class... Members>
  std::type_identity<std::tuple<Members...>> operator()(Members&... /*members*/) const {
    return {};
  }
};

template <class T>
using member_types = typename decltype(detail::apply_members(std::declval<T&>(), list_member_types{}))::type;

template <class T, class... Enclosing>
consteval bool would_hold_weights();

template <class T, class... Enclosing, std::size_t... Index>
consteval bool fields_would_hold_weights(std::index_sequence<Index...>) {
  return (
      (fields_of<T>[Index].role == field_role::weight ||
       (fields_of<T>[Index].role != field_role::setting && fields_of<T>[Index].role != field_role::skipped &&
        would_hold_weights<std::remove_cv_t<std::tuple_element_t<Index, member_types<T>>>, T,
                           Enclosing...>())) ||
      ...);
}

template <class T, class... Enclosing>
consteval bool complete_type_would_hold_weights() {
  if constexpr (adapted<T> || resembles_tensor<T> || std::same_as<T, stored_view> ||
                requires { requires plain_range<T> && inexact_element<element_t<T>>; }) {
    return true;
  } else if constexpr (container_type<T>) {
    return would_hold_weights<std::remove_cv_t<content_t<T>>, Enclosing...>();
  } else if constexpr (variant_type<T>) {
    return []<class... Each>(std::type_identity<std::variant<Each...>>) {
      return (would_hold_weights<Each, Enclosing...>() || ...);
    }(std::type_identity<T>{});
  } else if constexpr (lists_members<T> || requires {
                         requires plain_aggregate<T> && member_count<T> > 0 &&
                                      member_count<T> <= most_members;
                       }) {
    return fields_would_hold_weights<T, Enclosing...>(field_indices<T>{});
  } else {
    return false;
  }
}

/// For what a pointer points to. Unlike `look_into`, it refuses no type, since that may be anyone's.
template <class T, class... Enclosing>
consteval bool would_hold_weights() {
  if constexpr ((std::is_class_v<T> || std::is_array_v<T>) && !(std::same_as<T, Enclosing> || ...)) {
    // An incomplete type is not tested, because its traits may be declared later.
    if constexpr (requires { sizeof(T); }) return complete_type_would_hold_weights<T, Enclosing...>();
  }
  return false;
}

template <class T>
consteval bool points_to_weights() {
  using target = std::remove_cv_t<std::remove_pointer_t<T>>;
  if constexpr (std::is_pointer_v<target>) {
    return points_to_weights<target>();
  } else if constexpr (std::is_object_v<target> && requires { sizeof(target); }) {
    return inexact_element<target> || std::same_as<target, std::int8_t> || would_hold_weights<target>();
  } else {
    return false;
  }
}

template <class T>
inline constexpr bool is_unique_array = false;
template <class T, class Deleter>
inline constexpr bool is_unique_array<std::unique_ptr<T[], Deleter>> = true;

/// As a template argument, this makes a compiler print the member's name.
template <class T, std::size_t Index>
consteval auto designator_of() {
  if constexpr (lists_members<T>) {
    return listed_member<T, Index>;
  } else {
    return detail::address_of(tied_member<Index>(unborn_members<T>));
  }
}

template <auto Member>
inline constexpr bool is_marked = false;

// The diagnostics are class templates, so each appears once, however many paths lead to the member.

template <auto Member>
struct opaque_member {
  static_assert(
      is_marked<Member>,
      "tenon: cannot see whether this type holds weights; list its `members` in tenon::describe<T>, "
      "give it tenon::tensor_traits, or mark the field .setting() or .skip()");
};

template <auto Member>
struct pointer_member {
  static_assert(
      is_marked<Member>,
      "tenon: a pointer is neither loaded nor saved; make the member a tenon::tensor_view, a std::span or "
      "a std::unique_ptr to one object, or mark the field .skip()");
};

template <auto Member>
struct member_of_codes {
  static_assert(
      is_marked<Member>,
      "tenon: 8-bit integers may be quantized weights; mark the field .weight(), .setting() or .skip()");
};

template <class T, bool Marked, class... Enclosing>
consteval findings look_into();

template <class T, std::size_t Index, class Member, class... Enclosing>
consteval bool field_has_weights() {
  constexpr field_role role = fields_of<T>[Index].role;
  if constexpr (role == field_role::setting || role == field_role::skipped) {
    return false;
  } else {
    constexpr findings found =
        look_into<std::remove_cv_t<Member>, role == field_role::weight, Enclosing...>();
    if constexpr (found.opaque) {
      static_cast<void>(sizeof(opaque_member<designator_of<T, Index>()>));
    } else {
      static_assert(found.weights || role != field_role::weight || sizeof...(Enclosing) > 1,
                    "tenon: a field marked .weight() must hold a tensor, a contiguous range or a number");
    }
    if constexpr (found.pointer) static_cast<void>(sizeof(pointer_member<designator_of<T, Index>()>));
    if constexpr (found.codes) static_cast<void>(sizeof(member_of_codes<designator_of<T, Index>()>));
    return found.weights || found.opaque;  // An opaque member already has an error; avoid a second.
  }
}

template <class T, class... Enclosing, std::size_t... Index>
consteval bool fields_have_weights(std::index_sequence<Index...>) {
  return (field_has_weights<T, Index, std::tuple_element_t<Index, member_types<T>>, T, Enclosing...>() ||
          ...);
}

template <bool Marked, class... Enclosing, class... Alternatives>
consteval findings look_into_alternatives(std::type_identity<std::variant<Alternatives...>>) {
  return (look_into<Alternatives, Marked, Enclosing...>() | ...);
}

template <class... Enclosing, template <class...> class Tuple, class... Parts>
consteval findings look_into_parts(std::type_identity<Tuple<Parts...>>) {
  return (look_into<std::remove_cv_t<Parts>, false, Enclosing...>() | ... | findings{});
}

/// For a type that the walk cannot enter, where any weight would be lost.
template <class T, class... Enclosing>
consteval findings look_into_closed() {
  findings inside;
  if constexpr (requires { typename T::value_type; }) {
    inside = look_into<std::remove_cv_t<typename T::value_type>, false, T, Enclosing...>();
  } else if constexpr (tuple_type<T>) {
    inside = look_into_parts<Enclosing...>(std::type_identity<T>{});
  } else if constexpr (std::is_pointer_v<T>) {
    inside.pointer = points_to_weights<T>();
  } else {
    inside.opaque =
        std::is_class_v<T> && !std::is_empty_v<T> && !std::same_as<T, unknown_fields> && !named_class<T>;
  }
  return {.opaque = inside.weights || inside.opaque, .pointer = inside.pointer, .codes = inside.codes};
}

/// `Enclosing` lists the structs around `T`, so that the search ends at a struct that contains itself.
template <class T, bool Marked, class... Enclosing>
consteval findings look_into() {
  if constexpr ((std::same_as<T, Enclosing> || ...)) {
    return {};
  } else if constexpr (single_weight<T, Marked>) {
    return {.weights = true};
  } else if constexpr (byte_sized_integers<T>) {
    return {.codes = true};
  } else if constexpr (container_type<T>) {
    using content = std::remove_cv_t<content_t<T>>;
    findings found = look_into<content, Marked, Enclosing...>();
    if constexpr (is_unique_array<T>) found.pointer = found.pointer || points_to_weights<content*>();
    return found;
  } else if constexpr (variant_type<T>) {
    return look_into_alternatives<Marked, Enclosing...>(std::type_identity<T>{});
  } else if constexpr (reflected<T>) {
    return {.weights = fields_have_weights<T, Enclosing...>(field_indices<T>{})};
  } else {
    return look_into_closed<T, Enclosing...>();
  }
}

template <class T>
consteval bool require_weights() {
  using plain = std::remove_cvref_t<T>;
  constexpr findings found = look_into<plain, true>();
  if constexpr (found.opaque) static_cast<void>(sizeof(opaque_member<static_cast<plain*>(nullptr)>));
  static_assert(found.weights || found.opaque,
                "tenon: this type has no weights; give its tensor type tenon::tensor_traits, or mark a field "
                ".weight()");
  return found.weights;
}

}  // namespace tenon::detail
