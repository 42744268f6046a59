#pragma once

#include <tenon/base/error.hpp>
#include <tenon/pad/bytes.hpp>
#include <tenon/pad/options.hpp>
#include <tenon/pad/shape.hpp>
#include <tenon/tensor/access.hpp>
#include <tenon/tensor/any_tensor.hpp>
#include <tenon/tensor/cast.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/tensor.hpp>
#include <tenon/tensor/traits.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>

namespace tenon {
namespace detail {

/// Whether the elements of tensor `T` have a dtype, at compile time or at run time.
template <class T>
concept has_dtype = std::is_void_v<element_t<T>> || element<element_t<T>>;

/// The bytes of the element that a constant border holds.
template <std::size_t Capacity>
struct border_element {
  std::array<std::byte, Capacity> bytes{};
  std::size_t size = Capacity;

  template <class Number>
  void set(const pad_value& value) {
    const auto number = value.as<Number>();
    std::memcpy(bytes.data(), &number, sizeof number);
  }
};

inline void check_needs_no_number(const pad_options& how) {
  if (how.mode == pad_mode::constant && how.value.as<bool>()) {
    throw error(errc::type_mismatch,
                "tenon cannot cast a number to these elements, so their constant must be 0");
  }
}

inline auto constant_for(dtype type, const pad_options& how) {
  if (type == dtype::string || bits_of(type) % 8 != 0) {
    throw error(errc::unsupported, {"cannot pad a tensor of dtype ", name_of(type)});
  }
  border_element<bits_of(dtype::complex128) / 8> constant{.size = bits_of(type) / 8};
  if (is_numeric(type)) {
    visit_scalar(scalar_of(type), [&]<class Number>(Number) { constant.set<Number>(how.value); });
  } else {
    check_needs_no_number(how);
  }
  return constant;
}

template <class T>
auto constant_for(const pad_options& how) {
  border_element<sizeof(T)> constant;
  if constexpr (std::is_arithmetic_v<T>) {
    constant.template set<T>(how.value);
  } else if constexpr (std::is_enum_v<T>) {
    constant.template set<std::underlying_type_t<T>>(how.value);
  } else {
    check_needs_no_number(how);
  }
  return constant;
}

template <class Input, class Output>
constexpr bool require_same_elements() {
  using from = element_t<Input>;
  using to = element_t<Output>;
  static_assert(!device_tensor<Input> && !device_tensor<Output>,
                "tenon: pad works on the host's memory alone");
  static_assert(std::is_void_v<from> || std::is_trivially_copyable_v<from>,
                "tenon: pad copies bytes, so the elements must be trivially copyable");
  constexpr bool same = [] {
    if constexpr (element<from> && element<to>) return dtype_of<from> == dtype_of<to>;
    return std::is_same_v<from, to> || (has_dtype<Input> && has_dtype<Output>);
  }();
  static_assert(same, "tenon: pad does not convert; give the input and the output the same element type");
  return same;
}

/// `type` is the dtype of the elements, if they have one.
template <class Input, class Output>
void pad_elements(const Input& input, Output& output, const pad_options& how, dtype type,
                  const auto& constant) {
  const extents shape = detail::shape_of(input);
  const memory_order order = detail::order_in(input, shape);
  const void* const from = detail::data_of(input);
  check_has_data(from, shape);
  const extents padded = padded_shape(shape, how);
  checked_product(padded, constant.size);
  detail::check_fits(output, padded);
  check_apart(from, checked_product(shape, constant.size), output);

  const memory_order output_order = detail::make_fit(output, padded, type);
  void* const to = detail::data_of(output);
  padding::pad_bytes({static_cast<const std::byte*>(from), shape, order},
                     {static_cast<std::byte*>(to), padded, output_order},
                     {constant.bytes.data(), constant.size}, how);
}

}  // namespace detail

/// Pads `input` into `output`. If `output` cannot be resized, it must have the padded shape. Nothing is
/// allocated if it already fits, and nothing is written if there is an error.
template <class Input, class Output>
void pad_into(const Input& input, Output&& output, const pad_options& how) {
  if constexpr (detail::require_tensor<Input>() && detail::require_tensor<Output>()) {
    static_assert(detail::require_same_elements<Input, Output>());
    if constexpr (detail::has_dtype<Input>) {
      const dtype type = detail::dtype_in(input);
      if (const dtype held = detail::dtype_for(output, type); held != type) {
        throw error(errc::type_mismatch,
                    {"cannot pad a tensor of dtype ", name_of(type), " into one of dtype ", name_of(held)});
      }
      detail::pad_elements(input, output, how, type, detail::constant_for(type, how));
    } else {
      detail::pad_elements(input, output, how, {}, detail::constant_for<detail::element_t<Input>>(how));
    }
  }
}

/// A padded copy in row-major order: a `tensor<T>`, or an `any_tensor` if the dtype is a run-time value.
template <class Input>
[[nodiscard]] auto pad(const Input& input, const pad_options& how) {
  if constexpr (detail::require_tensor<Input>()) {
    using value = detail::element_t<Input>;
    std::conditional_t<std::is_void_v<value>, any_tensor, tensor<value>> output;
    pad_into(input, output, how);
    return output;
  }
}

}  // namespace tenon
