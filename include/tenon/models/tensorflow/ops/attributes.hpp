#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/graph/attributes.hpp>
#include <tenon/models/tensorflow/constant.hpp>
#include <tenon/models/tensorflow/schema/attr_value.hpp>
#include <tenon/reflect.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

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

/// An `attr_value` as `attribute_as` sees it.
struct attr_reader {
  const attr_value& attr;
  const constant_options& constants;
  mutable std::vector<std::int64_t> extents_of_shape{};

  template <class T>
  [[nodiscard]] decltype(auto) single() const {
    if constexpr (std::same_as<T, attr_value>) {
      return (attr);
    } else if constexpr (std::floating_point<T>) {
      return attr.i ? static_cast<T>(*attr.i) : static_cast<T>(stored<T>());
    } else {
      return stored<T>();
    }
  }

  template <class T>
  [[nodiscard]] const auto& list() const {
    constexpr auto slot = slot_for<T>();
    if constexpr (slot.name == "i") {
      if (attr.shape && !attr.shape->unknown_rank) {
        for (const tensor_dim& dim : attr.shape->dim) extents_of_shape.push_back(dim.size);
        return extents_of_shape;
      }
    }
    if (!attr.list || (((*attr.list).*slot.list).empty() && !filled_field(*attr.list).empty())) {
      throw wrong_attr("a list of " + std::string(slot.name), attr);
    }
    return (*attr.list).*slot.list;
  }

  /// A shape of unknown rank has no list of extents.
  template <class T>
  [[nodiscard]] bool is_nothing() const {
    return sequence_type<T> && attr.shape && attr.shape->unknown_rank;
  }

  template <std::same_as<dtype>>
  [[nodiscard]] static dtype convert(data_type type) {
    if (const auto known = to_dtype(type)) return *known;
    throw error(errc::unsupported, "the type " + std::string(name_of(type)) + " has no tenon::dtype");
  }

  template <class Tensor>
  [[nodiscard]] Tensor convert(const tensor_proto& constant) const {
    Tensor tensor{};
    read_constant(constant, tensor, constants);
    return tensor;
  }

  template <class T>
  [[nodiscard]] const auto& stored() const {
    constexpr auto slot = slot_for<T>();
    if (!(attr.*slot.single)) throw wrong_attr(slot.name, attr);
    return *(attr.*slot.single);
  }
};

template <class T>
T attr_as(const attr_value& attr, const constant_options& constants = {}) {
  return detail::attribute_as<T>(attr_reader{attr, constants});
}

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/ops/attributes.ipp>
#endif
