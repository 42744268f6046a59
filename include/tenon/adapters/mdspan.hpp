#pragma once

// `std::mdspan` and its reference implementation. They are recognized by their members, so include the mdspan
// header yourself.

#include <tenon/base/hide_macros.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/traits.hpp>
#include <tenon/base/restore_macros.hpp>

#include <array>
#include <concepts>
#include <cstddef>

namespace tenon {
namespace detail {

template <class T>
concept any_mdspan = requires(const T& t) {
  t.data_handle();
  t.mapping();
  t.accessor();
};

}  // namespace detail

template <detail::any_mdspan T>
struct tensor_traits<T> {
  static_assert(std::same_as<typename T::data_handle_type, typename T::element_type*> &&
                    std::same_as<typename T::reference, typename T::element_type&> && T::is_always_strided(),
                "tenon: this mdspan's elements are not plain strided memory; copy it to one with a standard "
                "layout and accessor");

  static auto* data(const T& t) { return t.data_handle(); }

  static extents shape(const T& t) {
    extents result;
    for (std::size_t axis = 0; axis != T::rank(); ++axis) result.push_back(t.extent(axis));
    return result;
  }

  static auto strides(const T& t) {
    std::array<typename T::index_type, T::rank()> result{};
    if constexpr (T::rank() > 0) {
      for (std::size_t axis = 0; axis < T::rank(); ++axis) result[axis] = t.stride(axis);
    }
    return result;
  }
};

}  // namespace tenon
