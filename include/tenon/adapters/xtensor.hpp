#pragma once

// xtensor's containers, adaptors and contiguous views.

#if __has_include(<xtensor/containers/xarray.hpp>)  // From 0.26.
#include <xtensor/containers/xarray.hpp>
#include <xtensor/containers/xtensor.hpp>
#elif __has_include(<xtensor/xarray.hpp>)
#include <xtensor/xarray.hpp>
#include <xtensor/xtensor.hpp>
#else
#error "tenon: this adapter needs xtensor (Debian: libxtensor-dev) on the include path"
#endif

#include <tenon/base/hide_macros.hpp>
#include <tenon/tensor/traits.hpp>
#include <tenon/base/restore_macros.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace tenon {
namespace detail {

template <class Derived>
void as_xexpression(const xt::xexpression<Derived>&);

template <class T>
concept xtensor_expression = requires(const T& t) { detail::as_xexpression(t); };

template <class Storage, xt::layout_type Layout, class Shape, class Tag>
void as_xtensor_owner(const xt::xarray_container<Storage, Layout, Shape, Tag>&);
template <class Storage, std::size_t Rank, xt::layout_type Layout, class Tag>
void as_xtensor_owner(const xt::xtensor_container<Storage, Rank, Layout, Tag>&);

}  // namespace detail

template <detail::xtensor_expression T>
struct tensor_traits<T> {
  static_assert(xt::has_data_interface<T>::value,
                "tenon: this xtensor expression has no elements in memory; call xt::eval on it");

  static auto* data(auto& t) { return t.data() + t.data_offset(); }
  static decltype(auto) shape(const T& t) { return t.shape(); }
  static decltype(auto) strides(const T& t) { return t.strides(); }

  static bool accepts(const T& t, std::span<const std::size_t> shape) {
    return requires(typename T::shape_type any_rank) { any_rank.resize(0); } || shape.size() == t.dimension();
  }

  /// Only for `xarray` and `xtensor`. An adaptor does not own its memory.
  static void resize(T& t, std::span<const std::size_t> shape)
    requires requires { detail::as_xtensor_owner(t); }
  {
    auto wanted = xtl::make_sequence<typename T::shape_type>(shape.size());
    std::copy(shape.begin(), shape.end(), wanted.begin());
    t.resize(wanted);
  }
};

}  // namespace tenon
