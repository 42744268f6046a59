#pragma once

// A constant input as the value of a member.

#include <tenon/error.hpp>
#include <tenon/graph/attributes.hpp>
#include <tenon/tensor.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

namespace tenon::detail {

/// The element at a row-major `index`, as the widest type of its kind.
template <element Wide>
Wide element_widened(const stored_view& constant, std::size_t index) {
  const std::size_t size = bits_of(constant.dtype) / 8;
  Wide number{};
  converter(constant.dtype, dtype_of<Wide>)(constant.bytes.data() + index * size, &number, 1);
  return number;
}

/// Integers are checked one by one, so that an int64 axis fills an `int`.
template <class T>
T element_as(const stored_view& constant, std::size_t index) {
  const dtype_kind kind = facts_of(constant.dtype).kind;
  const auto expect = [&](bool fits_kind, const char* wanted) {
    if (fits_kind) return;
    throw error(errc::type_mismatch, "expected " + std::string(wanted) + ", found a constant of " +
                                         std::string(name_of(constant.dtype)));
  };
  if constexpr (std::same_as<T, bool>) {
    expect(constant.dtype == dtype::boolean, "bools");
    return element_widened<bool>(constant, index);
  } else if constexpr (std::integral<T>) {
    expect(kind <= dtype_kind::signed_integer, "integers");
    return checked_integer<T>(kind == dtype_kind::signed_integer
                                  ? wide_integer::of(element_widened<std::int64_t>(constant, index))
                                  : wide_integer{element_widened<std::uint64_t>(constant, index)});
  } else if constexpr (std::floating_point<T>) {
    expect(kind <= dtype_kind::real, "real numbers");
    return element_widened<T>(constant, index);
  } else {
    static_assert(
        std::same_as<T, std::string>,
        "tenon: the value of a tenon::input is a number, a bool, a std::string, lists of these or a "
        "tensor");
    expect(kind == dtype_kind::string, "strings");
    return reinterpret_cast<const std::string*>(constant.bytes.data())[index];
  }
}

/// Each outer level of `List` takes one axis, and the innermost takes all the `count` elements that are left.
template <sequence_type List>
List list_as(const stored_view& constant, std::size_t axis, std::size_t first, std::size_t count) {
  using content = content_t<List>;
  if constexpr (sequence_type<content>) {
    if (axis + 1 >= constant.shape.size() || (count == 0 && constant.shape[axis] != 0)) {
      throw error(errc::shape_mismatch,
                  "expected lists of values, found a constant of shape " + shape_text(constant.shape));
    }
    const std::size_t rows = constant.shape[axis];
    return make_list<List>(rows, [&](std::size_t i) {
      return list_as<content>(constant, axis + 1, first + i * (count / rows), count / rows);
    });
  } else {
    return make_list<List>(count, [&](std::size_t i) { return element_as<content>(constant, first + i); });
  }
}

inline void check_single(const stored_view& constant) {
  if (element_count(constant.shape) == 1) return;
  throw error(errc::shape_mismatch,
              "expected one value, found a constant of shape " + shape_text(constant.shape));
}

/// `constant` is dense and row-major, or quantized: an `any_tensor` or a `stored_view`.
template <class T, class Constant>
T constant_as(const Constant& constant, [[maybe_unused]] const copy_options& options) {
  if constexpr (std::same_as<T, Constant>) {
    return constant;
  } else if constexpr (has_tensor_traits<T>) {
    T copied{};
    tenon::copy(constant, copied, options);
    return copied;
  } else {
    stored_view source = detail::source_of(constant);
    tensor<float> decoded;
    if (source.parts) {
      tenon::copy(source, decoded);
      source = detail::source_of(decoded);
    }
    if constexpr (sequence_type<T>) {
      return list_as<T>(source, 0, 0, element_count(source.shape));
    } else {
      check_single(source);
      return element_as<T>(source, 0);
    }
  }
}

/// Whether a member of this type is for integers, and so takes a quantized constant as it is stored.
template <class T>
consteval bool holds_integers() {
  if constexpr (has_tensor_traits<T>) {
    return requires { requires std::integral<element_t<T>>; };
  } else if constexpr (sequence_type<T>) {
    return holds_integers<content_t<T>>();
  } else {
    return std::integral<T>;
  }
}

}  // namespace tenon::detail
