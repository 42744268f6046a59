#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/models/tensorflow/constant.hpp>
#include <tenon/models/tensorflow/schema/attr_value.hpp>
#include <tenon/reflect.hpp>
#include <tenon/reflect/scalars.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace tenon::detail {

/// The name of the first field of `value` that holds anything; empty if none does.
template <class Fields>
std::string_view filled_field(const Fields& value) {
  std::string_view filled;
  for_each_field(value, [&]<class Member>(std::string_view name, const Member& member) {
    if (filled.empty() && member != Member{}) filled = name;
  });
  return filled;
}

/// In the words of the file: "i", "list of s".
TENON_DECL std::string attr_kind(const attr_value& attr);

TENON_COLD TENON_DECL error wrong_attr(std::string_view wanted, const attr_value& found);

/// Where an attribute keeps values of one kind.
template <class Single, class List>
struct attr_slot {
  std::string_view name;
  Single attr_value::* single;
  List attr_list::* list;
};
template <class Single, class List>
attr_slot(const char*, Single attr_value::*, List attr_list::*) -> attr_slot<Single, List>;

template <class T>
concept dtype_enum = any_of_types<T, data_type, dtype>;

template <class T>
concept word_type = any_of_types<T, std::string, bytes> || (std::is_enum_v<T> && !dtype_enum<T>);

template <class T>
constexpr auto slot_for() {
  if constexpr (std::same_as<T, bool>) {
    return attr_slot{"b", &attr_value::b, &attr_list::b};
  } else if constexpr (std::integral<T>) {
    return attr_slot{"i", &attr_value::i, &attr_list::i};
  } else if constexpr (std::floating_point<T>) {
    return attr_slot{"f", &attr_value::f, &attr_list::f};
  } else if constexpr (dtype_enum<T>) {
    return attr_slot{"type", &attr_value::type, &attr_list::type};
  } else if constexpr (word_type<T>) {
    return attr_slot{"s", &attr_value::s, &attr_list::s};
  } else if constexpr (std::same_as<T, tensor_shape_proto>) {
    return attr_slot{"shape", &attr_value::shape, &attr_list::shape};
  } else if constexpr (std::same_as<T, name_attr_list>) {
    return attr_slot{"func", &attr_value::func, &attr_list::func};
  } else {
    static_assert(std::same_as<T, tensor_proto> || has_tensor_traits<T>,
                  "tenon: no attribute has this member's type; make it a tenon::input, or .skip() it in "
                  "tenon::describe<T>");
    return attr_slot{"tensor", &attr_value::tensor, &attr_list::tensor};
  }
}

template <std::integral T>
T checked_integer(wide_integer number) {
  constexpr schema type = scalar_table<T>();
  if (fits(type, number)) return static_cast<T>(number.bits());
  throw error(errc::out_of_range, "expected an integer from " + range_of(type) + ", found " +
                                      (number.negative ? "-" : "") + std::to_string(number.magnitude));
}

/// TensorFlow writes `SAME` where C++ has `same`, so case counts only if two names differ by nothing else.
TENON_DECL std::int64_t enumerator_for(std::span<const enumerator> all, std::string_view word);

template <class T, class Stored>
T from_stored(const Stored& stored, [[maybe_unused]] const constant_options& constants) {
  if constexpr (std::same_as<T, Stored> || std::floating_point<T> || std::same_as<T, std::string>) {
    return static_cast<T>(stored);
  } else if constexpr (std::integral<T>) {
    return checked_integer<T>(wide_integer::of(stored));
  } else if constexpr (std::same_as<T, dtype>) {
    if (const auto type = to_dtype(stored)) return *type;
    throw error(errc::unsupported, "the type " + std::string(name_of(stored)) + " has no tenon::dtype");
  } else if constexpr (std::is_enum_v<T>) {
    static_assert(described_enum<T>, "tenon: list this enum's values in tenon::describe<E>");
    return static_cast<T>(enumerator_for(enumerators_of<T>, stored));
  } else {
    T tensor{};
    read_constant(stored, tensor, constants);
    return tensor;
  }
}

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

template <sequence_type List>
List list_attr(const attr_value& attr, const constant_options& constants) {
  using element = content_t<List>;
  constexpr auto slot = slot_for<element>();
  if constexpr (slot.name == "i") {
    if (attr.shape && !attr.shape->unknown_rank) {
      const auto& dims = attr.shape->dim;
      return make_list<List>(dims.size(),
                             [&](std::size_t i) { return from_stored<element>(dims[i].size, constants); });
    }
  }
  if (!attr.list || (((*attr.list).*slot.list).empty() && !filled_field(*attr.list).empty())) {
    throw wrong_attr("a list of " + std::string(slot.name), attr);
  }
  const auto& stored = (*attr.list).*slot.list;
  return make_list<List>(stored.size(),
                         [&](std::size_t i) { return from_stored<element>(stored[i], constants); });
}

template <class T>
T attr_as(const attr_value& attr, const constant_options& constants = {}) {
  if constexpr (std::same_as<T, attr_value>) {
    return attr;
  } else if constexpr (is_instance<T, std::optional>) {
    const bool no_dimensions = sequence_type<content_t<T>> && attr.shape && attr.shape->unknown_rank;
    return no_dimensions ? T() : T(attr_as<content_t<T>>(attr, constants));
  } else if constexpr (sequence_type<T>) {
    return list_attr<T>(attr, constants);
  } else {
    if constexpr (std::floating_point<T>) {
      if (attr.i) return static_cast<T>(*attr.i);
    }
    constexpr auto slot = slot_for<T>();
    if (!(attr.*slot.single)) throw wrong_attr(slot.name, attr);
    return from_stored<T>(*(attr.*slot.single), constants);
  }
}

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/ops/attributes.ipp>
#endif
