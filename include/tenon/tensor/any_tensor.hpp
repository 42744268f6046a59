#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/error.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/tensor.hpp>
#include <tenon/tensor/traits.hpp>
#include <tenon/tensor/view.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace tenon {

/// A tensor whose dtype is a run-time value. As a destination it takes the dtype of what is put in it.
class any_tensor {
 public:
  /// Empty: float32, of shape `[0]`.
  any_tensor() = default;

  /// Filled with zero bytes, or empty strings.
  TENON_DECL any_tensor(tenon::dtype type, const extents& shape,
                        memory_order order = memory_order::row_major);

  any_tensor(const any_tensor&) = default;
  any_tensor(any_tensor&& other) noexcept { swap(other); }
  any_tensor& operator=(any_tensor other) noexcept {
    swap(other);
    return *this;
  }
  ~any_tensor() = default;

  [[nodiscard]] tenon::dtype dtype() const { return type_; }
  [[nodiscard]] void* data() { return holds_strings() ? static_cast<void*>(strings_.data()) : bytes_.data(); }
  [[nodiscard]] const void* data() const {
    return holds_strings() ? static_cast<const void*>(strings_.data()) : bytes_.data();
  }
  [[nodiscard]] const extents& shape() const { return shape_; }
  [[nodiscard]] memory_order order() const { return order_; }
  /// The number of elements.
  [[nodiscard]] std::size_t size() const { return detail::element_count(shape_); }
  /// The elements as stored; nothing for strings.
  [[nodiscard]] TENON_DECL std::span<const std::byte> bytes() const;

  /// The elements, whose dtype must be that of `T`. Valid until `*this` is resized or destroyed.
  template <element T>
  [[nodiscard]] tensor_view<T> view() {
    check_holds(dtype_of<T>);
    return {static_cast<T*>(data()), shape_, order_};
  }
  template <element T>
  [[nodiscard]] tensor_view<const T> view() const {
    check_holds(dtype_of<T>);
    return {static_cast<const T*>(data()), shape_, order_};
  }

  /// The same dtype and shape, and the same bits at each logical index: a NaN equals itself.
  friend bool operator==(const any_tensor& a, const any_tensor& b) { return same_bits(a, b); }

 private:
  friend struct tensor_traits<any_tensor>;

  [[nodiscard]] bool holds_strings() const { return type_ == tenon::dtype::string; }

  TENON_DECL static bool same_bits(const any_tensor& a, const any_tensor& b);

  TENON_DECL void check_holds(tenon::dtype wanted) const;

  TENON_DECL void reshape(const extents& shape, tenon::dtype type);

  TENON_DECL void swap(any_tensor& other) noexcept;

  tenon::dtype type_ = tenon::dtype::float32;
  extents shape_{0};
  memory_order order_ = memory_order::row_major;
  tensor<std::byte> bytes_;
  std::vector<std::string> strings_;
};

template <>
struct tensor_traits<any_tensor> : detail::own_tensor_traits {
  static tenon::dtype dtype(const any_tensor& t) { return t.dtype(); }
  static tenon::dtype dtype_for(const any_tensor& /*t*/, tenon::dtype offered) { return offered; }
  static void resize(any_tensor& t, std::span<const std::size_t> shape, tenon::dtype type) {
    t.reshape(shape, type);
  }
};

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/any_tensor.ipp>
#endif
