#pragma once

#include <tenon/base/error.hpp>
#include <tenon/tensor/box.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/tensor.hpp>
#include <tenon/tensor/traits.hpp>
#include <tenon/tensor/view.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tenon {

/// A tensor whose dtype is a run-time value. As a destination it takes the dtype of what is put in it.
class any_tensor {
 public:
  /// Empty: float32, of shape `[0]`.
  any_tensor() = default;

  /// Filled with zero bytes, or empty strings.
  any_tensor(tenon::dtype type, const extents& shape, memory_order order = memory_order::row_major)
      : order_(order) {
    detail::byte_count(shape, type);
    reshape(shape, type);
    std::fill(bytes_.begin(), bytes_.end(), std::byte{});
  }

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
  [[nodiscard]] std::span<const std::byte> bytes() const { return {bytes_.data(), bytes_.size()}; }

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
  friend bool operator==(const any_tensor& a, const any_tensor& b) {
    if (a.type_ != b.type_ || a.shape_ != b.shape_) return false;
    if (a.order_ == b.order_ || !detail::order_matters(a.shape_)) {
      return a.bytes_ == b.bytes_ && a.strings_ == b.strings_;
    }
    const std::size_t width = bits_of(a.type_) / 8;
    return width != 0 && detail::all_pairs(a.shape_, a.order_, b.order_, [&](std::size_t i, std::size_t j) {
             return a.holds_strings() ? a.strings_[i] == b.strings_[j]
                                      : std::memcmp(&a.bytes_[i * width], &b.bytes_[j * width], width) == 0;
           });
  }

 private:
  friend struct tensor_traits<any_tensor>;

  [[nodiscard]] bool holds_strings() const { return type_ == tenon::dtype::string; }

  void check_holds(tenon::dtype wanted) const {
    if (wanted == type_) return;
    throw error(errc::type_mismatch, "the tensor holds " + std::string(name_of(type_)) + ", not " +
                                         std::string(name_of(wanted)) + "; tenon::copy converts");
  }

  void reshape(const extents& shape, tenon::dtype type) {
    const std::size_t byte_count = detail::padded_byte_count(shape, type);
    if (type == tenon::dtype::string) {
      strings_.resize(detail::element_count(shape));
      bytes_ = {};
    } else {
      tensor_traits<tensor<std::byte>>::resize(bytes_, {&byte_count, 1});
      strings_.clear();
    }
    type_ = type;
    shape_ = shape;
  }

  void swap(any_tensor& other) noexcept {
    std::swap(type_, other.type_);
    std::swap(shape_, other.shape_);
    std::swap(order_, other.order_);
    std::swap(bytes_, other.bytes_);
    std::swap(strings_, other.strings_);
  }

  tenon::dtype type_ = tenon::dtype::float32;
  extents shape_{0};
  memory_order order_ = memory_order::row_major;
  tensor<std::byte> bytes_;  // `new` aligns it for every dtype.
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
