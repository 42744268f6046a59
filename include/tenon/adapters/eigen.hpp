#pragma once

// Eigen's matrices, arrays, maps and tensors. A vector has rank 1, and a matrix rank 2.

#if !__has_include(<Eigen/Core>)
#error "tenon: this adapter needs Eigen (Debian: libeigen3-dev) on the include path"
#endif

#include <tenon/base/hide_macros.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/traits.hpp>
#include <tenon/base/restore_macros.hpp>

#include <Eigen/Core>

#include <array>
#include <cstddef>
#include <span>
#include <utility>

namespace tenon {
namespace detail {

template <class Derived>
void as_eigen_dense(const Eigen::DenseBase<Derived>&);
template <class Derived>
void as_eigen_owner(const Eigen::PlainObjectBase<Derived>&);

template <class T>
concept eigen_dense = requires(const T& t) { detail::as_eigen_dense(t); };

/// `Tensor`, `TensorFixedSize` and `TensorMap`. They are recognized by their members, because their header is
/// slow to compile.
template <class T>
concept eigen_tensor = requires(const T& t) {
  typename T::Scalar;
  T::NumIndices;
  T::Layout;
  t.dimensions();
  t.data();
};

}  // namespace detail

template <>
inline constexpr dtype dtype_of<Eigen::half> = dtype::float16;
#if EIGEN_VERSION_AT_LEAST(3, 4, 0)
template <>
inline constexpr dtype dtype_of<Eigen::bfloat16> = dtype::bfloat16;
#endif

template <detail::eigen_dense T>
struct tensor_traits<T> {
  static_assert((T::Flags & Eigen::DirectAccessBit) != 0,
                "tenon: this Eigen expression has no elements in memory; call .eval() on it");

  static auto* data(auto& t) { return t.data(); }
  static extents shape(const T& t) { return is_vector ? extents{t.size()} : extents{t.rows(), t.cols()}; }

  static auto strides(const T& t) {
    if constexpr (is_vector) {
      return std::array{t.innerStride()};
    } else {
      return std::array{t.rowStride(), t.colStride()};
    }
  }

  static bool accepts(const T& /*t*/, std::span<const std::size_t> shape) {
    if (is_vector)
      return shape.size() == 1 && allows(shape[0], T::SizeAtCompileTime, T::MaxSizeAtCompileTime);
    return shape.size() == 2 && allows(shape[0], T::RowsAtCompileTime, T::MaxRowsAtCompileTime) &&
           allows(shape[1], T::ColsAtCompileTime, T::MaxColsAtCompileTime);
  }

  /// Maps and blocks have a `resize` too, but it only asserts.
  static void resize(T& t, std::span<const std::size_t> shape)
    requires requires { detail::as_eigen_owner(t); }
  {
    if constexpr (is_vector) {
      t.resize(static_cast<Eigen::Index>(shape[0]));
    } else {
      t.resize(static_cast<Eigen::Index>(shape[0]), static_cast<Eigen::Index>(shape[1]));
    }
  }

 private:
  static constexpr bool is_vector = T::IsVectorAtCompileTime != 0;

  static bool allows(std::size_t extent, int fixed, int most) {
    return (fixed == Eigen::Dynamic || std::cmp_equal(extent, fixed)) &&
           (most == Eigen::Dynamic || std::cmp_less_equal(extent, most));
  }
};

template <detail::eigen_tensor T>
struct tensor_traits<T> {
  using dimensions = std::array<typename T::Index, static_cast<std::size_t>(T::NumIndices)>;

  static auto* data(auto& t) { return t.data(); }

  static extents shape(const T& t) {
    return [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
      return extents{static_cast<std::size_t>(t.dimensions()[Axis])...};
    }(std::make_index_sequence<std::tuple_size_v<dimensions>>());
  }

  static memory_order order(const T& /*t*/) {
    return int{T::Layout} == int{Eigen::RowMajor} ? memory_order::row_major : memory_order::column_major;
  }

  static bool accepts(const T& /*t*/, std::span<const std::size_t> shape) {
    return shape.size() == T::NumIndices && std::in_range<typename T::Index>(detail::element_count(shape));
  }

  static void resize(T& t, std::span<const std::size_t> shape)
    requires requires { t.resize(dimensions{}); }
  {
    dimensions wanted{};
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      wanted[axis] = static_cast<typename T::Index>(shape[axis]);
    t.resize(wanted);
  }
};

}  // namespace tenon
