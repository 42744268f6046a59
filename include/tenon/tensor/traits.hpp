#pragma once

#include <tenon/tensor/dtype.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>

namespace tenon {

/// Specialize this to make `T` a tensor. Every member is a static function; a `shape` argument is a
/// `std::span<const std::size_t>`.
///
///     data(t)                   the first element, for a const and a mutable `t`
///     shape(t)                  a range of integers
///
/// The rest are optional.
///
///     strides(t)                a range of integers, in elements; row-major without it
///     order(t)                  a `memory_order`, in place of `strides`
///     resize(t, shape)          without it, shapes must match
///     accepts(t, shape)         whether `resize` can give that shape; any shape without it
///     is_read_only(t)           whether to refuse `t` as a destination, where its type does not say
///     dtype(t)                  where `data` is `void*`
///     dtype_for(t, offered)     the dtype that `t` takes to hold values of dtype `offered`; with it,
///                               `resize` has that dtype as a third argument
///     resize_blocks(t, shape, format)   with it, quantized blocks arrive as they are stored
///     blocks(t)                 the `block_format` that `t` holds now
///
/// A tensor on a device has `dtype(t)` and `upload` in place of `data`. Offsets count bytes.
///
///     upload(t, offset, bytes)      returns when `bytes` may be used again
///     download(t, offset, bytes)    optional, for saving
///     staging(size)                 optional: a `std::shared_ptr<std::byte>` to memory that uploads fast
///     staging(t, size)              the same, in place of that; the memory also serves other tensors
template <class T>
struct tensor_traits {
  using unspecialized = void;
};

namespace detail {

template <class T>
using traits_of = tensor_traits<std::remove_cvref_t<T>>;

template <class T>
concept adapted = !requires { typename traits_of<T>::unspecialized; };

/// A tensor type of Eigen, xtensor, mdspan, OpenCV, DLPack or the user. It must not be mistaken for a flat
/// range or a struct of settings.
template <class T>
concept resembles_tensor =
    requires(T& t) { t.begin(), t.shape(); } || requires(T& t) { t.derived(), t.rows(), t.cols(); } ||
    requires(T& t) { t.data(), t.dimensions(); } || requires(T& t) { t.mapping(), t.extents(); } ||
    requires(T& t) { t.isContinuous(), t.channels(); } || requires(T& t) { t.dtype.lanes + t.byte_offset; };

template <class T>
constexpr bool is_adapted_if_tensor() {
  static_assert(adapted<T> || !resembles_tensor<T>,
                "tenon: this type has a shape but no tenon::tensor_traits; include its header from "
                "<tenon/adapters/>, or specialize tenon::tensor_traits for it");
  return adapted<T>;
}

/// True for tenon's tensors and adapted ones; false for standard containers. It is a compile error for a
/// tensor whose adapter is not included.
template <class T>
concept has_tensor_traits = is_adapted_if_tensor<std::remove_cvref_t<T>>();

/// A contiguous range or a C array that has no traits.
template <class T>
concept plain_range = !adapted<T> && !resembles_tensor<T> && requires(T& range) {
  { std::ranges::begin(range) } -> std::contiguous_iterator;
  std::ranges::size(range);
};

/// A tensor whose memory the host cannot touch.
template <class T>
concept device_tensor = adapted<T> && !requires(T& tensor) { traits_of<T>::data(tensor); } &&
                        requires(std::remove_cvref_t<T>& tensor, std::span<const std::byte> bytes) {
                          traits_of<T>::upload(tensor, std::size_t{}, bytes);
                        };

template <class T>
inline constexpr bool is_std_array = false;
template <class T, std::size_t Length>
inline constexpr bool is_std_array<std::array<T, Length>> = Length != 0;

template <class T>
concept fixed_array = std::is_bounded_array_v<T> || is_std_array<std::remove_cv_t<T>>;

template <fixed_array T>
using array_item = std::remove_cvref_t<decltype(std::declval<T&>()[0])>;

template <class T>
concept inexact_element = element<T> && (facts_of(dtype_of<T>).kind == dtype_kind::real ||
                                         facts_of(dtype_of<T>).kind == dtype_kind::complex);

template <class T>
consteval bool ends_in_floats() {
  if constexpr (fixed_array<T>) {
    return ends_in_floats<array_item<T>>();
  } else {
    return inexact_element<T>;
  }
}

/// An array of arrays that is one tensor with several axes. With `std::array`, only floats make one.
template <class T>
concept nested_array =
    fixed_array<T> && fixed_array<array_item<T>> && (std::rank_v<T> > 1 || ends_in_floats<T>());

/// A tensor of elements of any type, with a dtype or without.
template <class T>
concept tensor_storage = adapted<T> || plain_range<T>;

/// Null for a tensor on a device.
template <tensor_storage T>
auto* data_of([[maybe_unused]] T& tensor) {
  if constexpr (device_tensor<T>) {
    return static_cast<void*>(nullptr);
  } else if constexpr (adapted<T>) {
    return traits_of<T>::data(tensor);
  } else if constexpr (nested_array<T>) {
    return detail::data_of(tensor[0]);
  } else {
    return std::ranges::data(tensor);
  }
}

/// The element type, `const` if it is read-only, and `void` if the dtype is a run-time value.
template <class T>
using stored_t = std::remove_pointer_t<decltype(detail::data_of(std::declval<T&>()))>;

template <class T>
using element_t = std::remove_cv_t<stored_t<T>>;

/// Compiles only for a tensor, and else names the fix.
template <class T>
constexpr bool require_tensor() {
  static_assert(has_tensor_traits<T> || resembles_tensor<T> || plain_range<T>,
                "tenon: this type is not a tensor; pass a contiguous range, or specialize "
                "tenon::tensor_traits for it");
  return tensor_storage<T>;
}

}  // namespace detail

/// A type with `tensor_traits`, or a contiguous range or C array of elements.
template <class T>
concept tensor_like = detail::adapted<T> || (detail::plain_range<T> && element<detail::element_t<T>>);

}  // namespace tenon
