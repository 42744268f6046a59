#pragma once

#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/traits.hpp>

#include <concepts>
#include <cstddef>

namespace tenon {

/// Contiguous elements that someone else owns. Like `std::span`, it is read-only if `T` is const.
template <class T>
class tensor_view {
 public:
  using value_type = std::remove_cv_t<T>;

  /// Empty, of shape `[0]`.
  tensor_view() = default;
  tensor_view(T* data, const extents& shape, memory_order order = memory_order::row_major)
      : data_(data),
        size_(detail::checked_product(shape, sizeof(T)) / sizeof(T)),
        shape_(shape),
        order_(order) {}

  template <class Mutable>
    requires std::same_as<const Mutable, T>
  tensor_view(const tensor_view<Mutable>& other) : tensor_view(other.data(), other.shape(), other.order()) {}

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] const extents& shape() const { return shape_; }
  [[nodiscard]] memory_order order() const { return order_; }
  /// The number of elements.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Iterators and `[]` follow memory order.
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  T& operator[](std::size_t offset) const { return data_[offset]; }

  /// The element at a logical index, which is checked.
  [[nodiscard]] T& at(const extents& index) const { return data_[detail::offset_of(index, shape_, order_)]; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
  extents shape_{0};
  memory_order order_ = memory_order::row_major;
};

namespace detail {

/// What the traits of tenon's own tensors share.
struct own_tensor_traits {
  static auto* data(auto& tensor) { return tensor.data(); }
  static const extents& shape(const auto& tensor) { return tensor.shape(); }
  static memory_order order(const auto& tensor) { return tensor.order(); }
};

}  // namespace detail

template <class T>
struct tensor_traits<tensor_view<T>> : detail::own_tensor_traits {};

}  // namespace tenon
