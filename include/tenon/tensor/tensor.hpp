#pragma once

#include <tenon/base/error.hpp>
#include <tenon/base/memory.hpp>
#include <tenon/tensor/copy/box.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/traits.hpp>
#include <tenon/tensor/view.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>

namespace tenon {

/// Contiguous elements with a shape and a memory order. They start at a multiple of 64 bytes.
template <class T>
class tensor {
 public:
  using value_type = T;

  /// Empty, of shape `[0]`.
  tensor() = default;

  /// Filled with zeros.
  explicit tensor(const extents& shape, memory_order order = memory_order::row_major) {
    reshape(shape, order);
    for (T& value : *this) value = T{};
  }

  /// `values` are in memory order.
  tensor(const extents& shape, std::span<const T> values, memory_order order = memory_order::row_major) {
    if (values.size() != detail::element_count(shape)) {
      throw error(errc::shape_mismatch, {values.size(), " values do not fill the shape ", shape});
    }
    reshape(shape, order);
    std::copy(values.begin(), values.end(), begin());
  }
  tensor(const extents& shape, std::initializer_list<T> values, memory_order order = memory_order::row_major)
      : tensor(shape, std::span(values.begin(), values.size()), order) {}

  tensor(const tensor& other) : tensor(other.shape(), std::span(other.data(), other.size()), other.order()) {}
  tensor(tensor&& other) noexcept
      : elements_(std::move(other.elements_)), view_(std::exchange(other.view_, {})) {}
  tensor& operator=(tensor other) noexcept {
    elements_.swap(other.elements_);
    std::swap(view_, other.view_);
    return *this;
  }
  ~tensor() = default;

  [[nodiscard]] T* data() { return view_.data(); }
  [[nodiscard]] const T* data() const { return view_.data(); }
  [[nodiscard]] const extents& shape() const { return view_.shape(); }
  [[nodiscard]] memory_order order() const { return view_.order(); }
  /// The number of elements.
  [[nodiscard]] std::size_t size() const { return view_.size(); }

  /// Iterators and `[]` follow memory order.
  [[nodiscard]] T* begin() { return view_.begin(); }
  [[nodiscard]] const T* begin() const { return view_.begin(); }
  [[nodiscard]] T* end() { return view_.end(); }
  [[nodiscard]] const T* end() const { return view_.end(); }
  T& operator[](std::size_t offset) { return view_[offset]; }
  const T& operator[](std::size_t offset) const { return view_[offset]; }

  /// The element at a logical index, which is checked.
  [[nodiscard]] T& at(const extents& index) { return view_.at(index); }
  [[nodiscard]] const T& at(const extents& index) const { return view_.at(index); }

  /// The same shape, and equal elements at each logical index.
  friend bool operator==(const tensor& a, const tensor& b) {
    return a.shape() == b.shape() &&
           detail::all_pairs(a.shape(), a.order(), b.order(),
                             [&](std::size_t i, std::size_t j) { return a[i] == b[j]; });
  }

 private:
  friend struct tensor_traits<tensor>;

  /// Leaves the elements unspecified: whoever resizes a tensor is about to fill it.
  void reshape(const extents& shape, memory_order order) {
    const std::size_t count = tensor_view<T>(nullptr, shape).size();
    if (count != size()) elements_ = detail::make_aligned<T>(count);
    view_ = {elements_.get(), shape, order};
  }

  detail::aligned_array<T> elements_;  // A vector would pack `bool`, and zero what it allocates.
  tensor_view<T> view_;
};

template <class T>
struct tensor_traits<tensor<T>> : detail::own_tensor_traits {
  static void resize(tensor<T>& t, std::span<const std::size_t> shape) { t.reshape(shape, t.order()); }
};

}  // namespace tenon
