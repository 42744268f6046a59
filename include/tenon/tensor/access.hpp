#pragma once

// Asks any tensor for its shape, order and dtype, and resizes it: with traits or as a plain range.

#include <tenon/base/compiler.hpp>
#include <tenon/base/error.hpp>
#include <tenon/base/memory.hpp>
#include <tenon/tensor/blocks/format.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/traits.hpp>

#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <span>
#include <stdexcept>
#include <type_traits>

namespace tenon::detail {

/// A range that takes a tensor of any rank, flattened in row-major order. `float[2][3]` is not one, because
/// it has a shape.
template <class T>
concept flat_range = plain_range<T> && !nested_array<T>;

template <class T>
concept chooses_dtype = requires(T& tensor) { traits_of<T>::dtype_for(tensor, dtype{}); };

template <class T>
concept resizable =
    (chooses_dtype<T> && !std::is_const_v<T>) || requires(T& tensor, std::span<const std::size_t> shape) {
      traits_of<T>::resize(tensor, shape);
    } || (flat_range<T> && requires(T& range) { range.resize(std::size_t{}); });

template <class T>
concept takes_blocks = requires(T& tensor, std::span<const std::size_t> shape) {
  traits_of<T>::resize_blocks(tensor, shape, block_format{});
};

template <tensor_storage T>
extents shape_of(const T& tensor) {
  if constexpr (adapted<T>) {
    return extents(traits_of<T>::shape(tensor));
  } else if constexpr (flat_range<T>) {
    return {std::ranges::size(tensor)};
  } else {
    extents shape{std::ranges::size(tensor)};
    for (const std::size_t extent : detail::shape_of(tensor[0])) shape.push_back(extent);
    return shape;
  }
}

/// Refuses a tensor that is not contiguous.
template <tensor_storage T>
memory_order order_in(const T& tensor, const extents& shape) {
  if constexpr (requires { traits_of<T>::strides(tensor); }) {
    return order_of(shape, traits_of<T>::strides(tensor));
  } else if constexpr (requires { traits_of<T>::order(tensor); }) {
    return traits_of<T>::order(tensor);
  } else {
    return memory_order::row_major;
  }
}

/// The strides of a tensor that is not contiguous. Refuses those that cannot be written through.
template <tensor_storage T>
std::optional<extents> gapped_strides_in([[maybe_unused]] const T& tensor) {
  if constexpr (requires { traits_of<T>::strides(tensor); }) {
    const extents shape = detail::shape_of(tensor);
    const auto& given = traits_of<T>::strides(tensor);
    if (dense_order(shape, given)) return std::nullopt;
    extents strides;
    for (const auto stride : given) {
      if (static_cast<std::ptrdiff_t>(stride) >= 0) strides.push_back(stride);
    }
    if (strides.size() == shape.size() && strides_nest(shape, strides)) return strides;
    throw not_contiguous(shape, shape_text(given));
  }
  return std::nullopt;
}

template <tensor_storage T>
dtype dtype_in(const T& tensor) {
  if constexpr (requires { traits_of<T>::dtype(tensor); }) {
    return traits_of<T>::dtype(tensor);
  } else {
    static_assert(element<element_t<T>>,
                  "tenon: this tensor's elements have no dtype; specialize tenon::dtype_of for them, or give "
                  "its tensor_traits a dtype(t)");
    return dtype_of<element_t<T>>;
  }
}

/// The dtype that `tensor` would have after taking values of dtype `offered`.
template <tensor_storage T>
dtype dtype_for(const T& tensor, dtype offered) {
  if constexpr (chooses_dtype<T>) {
    return traits_of<T>::dtype_for(tensor, offered);
  } else {
    return detail::dtype_in(tensor);
  }
}

/// Refuses a tensor that has a shape but no elements, as a default-constructed one of the user's may.
TENON_DECL void check_has_data(const void* data, const extents& shape);

/// Nothing is known of a tensor on a device, so it passes.
template <tensor_storage T>
void check_is_allocated([[maybe_unused]] T& tensor, [[maybe_unused]] const extents& shape) {
  if constexpr (!device_tensor<T>) check_has_data(detail::data_of(tensor), shape);
}

/// Whether the tensor has memory for its shape. In another library's new tensor, the shape may have no axes.
template <tensor_storage T>
bool has_memory(const T& tensor) {
  return device_tensor<T> ? !detail::shape_of(tensor).empty() : detail::data_of(tensor) != nullptr;
}

TENON_COLD TENON_DECL error misfit(const extents& shape, const extents& destination);

/// Fits a parameter of any type.
struct any_argument {
  template <class T>
  operator T&() const;
};

/// Whether the traits have a `resize` that takes `Arguments` and up to `More` others. A `resize` that is
/// disabled by its own constraints does not count.
template <class T, int More, class... Arguments>
constexpr bool declares_resize() {
  if constexpr (requires(traits_of<T>& traits, Arguments&... arguments) { traits.resize(arguments...); }) {
    return true;
  } else if constexpr (More > 0) {
    return declares_resize<T, More - 1, Arguments..., any_argument>();
  } else {
    return false;
  }
}

template <tensor_storage T>
void check_writable([[maybe_unused]] const T& tensor) {
  if constexpr (!resizable<T>) {
    static_assert(!declares_resize<T, 4, T>() && !declares_resize<T, 1>(),
                  "tenon: cannot call the resize in this tensor's traits; declare it as "
                  "`static void resize(T&, std::span<const std::size_t>)`");
  }
  if constexpr (requires { traits_of<T>::is_read_only(tensor); }) {
    if (traits_of<T>::is_read_only(tensor))
      throw error(errc::invalid_argument, "the destination is marked read-only");
  }
}

/// Throws unless `tensor` has `shape` or can be given it. Changes nothing.
template <tensor_storage T>
void check_fits(T& tensor, const extents& shape) {
  static_assert(!std::is_const_v<stored_t<T>>, "tenon: this tensor is read-only; pass one that is not const");
  const extents present = detail::shape_of(tensor);
  detail::check_writable(tensor);
  detail::order_in(tensor, present);
  bool fits = true;
  if constexpr (!resizable<T>) {
    fits = flat_range<T> ? present[0] == element_count(shape) : present == shape;
    if (fits) detail::check_is_allocated(tensor, shape);
  } else if constexpr (requires { traits_of<T>::accepts(tensor, shape); }) {
    fits = traits_of<T>::accepts(tensor, shape);
  }
  if (!fits) throw misfit(shape, present);
}

/// The bytes that a tensor of `shape` takes with the elements of `tensor`.
template <tensor_storage T>
std::size_t bytes_in(const T& tensor, const extents& shape) {
  if constexpr (std::is_void_v<element_t<T>>) {
    return padded_byte_count(shape, detail::dtype_in(tensor));
  } else {
    return checked_product(shape, sizeof(element_t<T>));
  }
}

/// Throws if the `size` bytes at `input` overlap `output`. Resizing `output` could even free them.
template <tensor_storage T>
void check_apart(const void* input, std::size_t size, const T& output) {
  const auto read = reinterpret_cast<std::uintptr_t>(input);
  const auto written = reinterpret_cast<std::uintptr_t>(detail::data_of(output));
  if (written == 0) return;
  extents covered = detail::shape_of(output);
  if (const auto strides = detail::gapped_strides_in(output)) covered = {elements_spanned(covered, *strides)};
  const std::size_t output_size = bytes_in(output, covered);
  if (size != 0 && output_size != 0 && read < written + output_size && written < read + size) {
    throw error(errc::invalid_argument, "the input and the output overlap in memory");
  }
}

TENON_COLD TENON_DECL error no_memory_for(const extents& shape);

/// `resize` would touch the new elements before anyone could ask for huge pages.
template <flat_range T>
void reserve_untouched([[maybe_unused]] T& range, [[maybe_unused]] std::size_t count) {
  if constexpr (requires { range.reserve(count), range.capacity(), range.clear(); }) {
    if (count <= range.capacity() || count < huge_page / sizeof(element_t<T>)) return;
    range.clear();
    range.reserve(count);
    prefer_huge_pages(std::ranges::data(range), count * sizeof(element_t<T>), huge_page);
  }
}

template <resizable T>
void resize_to(T& tensor, const extents& shape, dtype type) try {
  const std::span<const std::size_t> wanted = shape;
  if constexpr (flat_range<T>) {
    detail::reserve_untouched(tensor, element_count(shape));
    tensor.resize(element_count(shape));
  } else if constexpr (chooses_dtype<T>) {
    traits_of<T>::resize(tensor, wanted, type);
  } else if (takes_blocks<T> || detail::shape_of(tensor) != shape || !detail::has_memory(tensor)) {
    traits_of<T>::resize(tensor, wanted);
  }
} catch (const std::bad_alloc&) {
  throw no_memory_for(shape);
} catch (const std::length_error&) {
  throw no_memory_for(shape);
}

/// Gives `shape` to a tensor that passed `check_fits`, and `type` if it chooses its dtype. Returns its order.
template <tensor_storage T>
memory_order make_fit(T& tensor, const extents& shape, dtype type) {
  if constexpr (resizable<T>) {
    resize_to(tensor, shape, type);
    // Without `accepts`, a `resize` of fixed rank may have produced a different shape.
    if (!flat_range<T> && detail::shape_of(tensor) != shape) throw misfit(shape, detail::shape_of(tensor));
    detail::check_is_allocated(tensor, shape);
  }
  return detail::order_in(tensor, shape);
}

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/access.ipp>
#endif
