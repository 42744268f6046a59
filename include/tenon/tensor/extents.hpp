#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/error.hpp>
#include <tenon/base/sizes.hpp>
#include <tenon/tensor/dtype.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace tenon {

inline constexpr std::size_t max_rank = 16;

enum class memory_order {
  row_major,     ///< The last index varies fastest, as in C and numpy.
  column_major,  ///< The first index varies fastest, as in Fortran, Eigen and DyNet.
};

namespace detail {

template <class Range>
concept integer_range = requires(const Range& range) {
  requires std::integral<std::remove_cvref_t<decltype(*std::begin(range))>>;
};

}  // namespace detail

/// A shape, held without allocating. Any list of integers converts to it. `{}` is the shape of a scalar.
class extents {
 public:
  using value_type = std::size_t;

  extents() = default;
  extents(std::initializer_list<std::size_t> list) { append(list); }
  template <std::integral Integer>
  extents(std::initializer_list<Integer> list) {
    append(list);
  }
  template <detail::integer_range Range>
  extents(const Range& list) {
    append(list);
  }

  TENON_DECL operator std::vector<std::size_t>() const;

  /// The rank.
  [[nodiscard]] std::size_t size() const { return rank_; }
  [[nodiscard]] bool empty() const { return rank_ == 0; }
  [[nodiscard]] const std::size_t* data() const { return values_.data(); }
  [[nodiscard]] const std::size_t* begin() const { return data(); }
  [[nodiscard]] const std::size_t* end() const { return data() + rank_; }
  std::size_t operator[](std::size_t axis) const { return values_[axis]; }

  template <std::integral Integer>
  void push_back(Integer extent) {
    if (rank_ == max_rank) throw error(errc::limit, "a tensor has at most 16 axes");
    if constexpr (std::is_signed_v<Integer>) {
      if (extent < 0) throw error(errc::out_of_range, {"the extent ", extent, " is negative"});
    }
    values_[rank_++] = detail::narrowed_size(static_cast<std::uint64_t>(extent));
  }

  friend bool operator==(const extents&, const extents&) = default;

 private:
  void append(const auto& list) {
    for (const auto extent : list) push_back(extent);
  }

  std::size_t rank_ = 0;
  std::array<std::size_t, max_rank> values_{};
};

namespace detail {

/// `[2, 3]`
template <integer_range Range>
std::string shape_text(const Range& shape) {
  std::string text = "[";
  for (const auto extent : shape) text += text_from({text.size() > 1 ? ", " : "", extent});
  text += ']';
  return text;
}

/// `unit` times the product of `shape`. As in numpy, it must fit a `ptrdiff_t` even with the zero extents
/// left out, so that no stride overflows either.
TENON_DECL std::size_t checked_product(std::span<const std::size_t> shape, std::size_t unit);

inline std::size_t element_count(std::span<const std::size_t> shape) { return checked_product(shape, 1); }

/// The bytes that the elements take. Those of less than a byte are packed, and the last byte may be part
/// full.
TENON_DECL std::size_t padded_byte_count(std::span<const std::size_t> shape, dtype type);

/// The same, but refuses float4 and float6 elements that do not fill whole bytes, as safetensors does.
TENON_DECL std::size_t byte_count(std::span<const std::size_t> shape, dtype type);

/// Whether the two memory orders place the elements of `shape` differently.
inline bool order_matters(std::span<const std::size_t> shape) {
  std::size_t long_axes = 0;
  for (const std::size_t extent : shape) {
    if (extent == 0) return false;
    if (extent > 1) ++long_axes;
  }
  return long_axes > 1;
}

/// The axis that is `depth` places from the one that varies slowest.
inline std::size_t axis_at(std::size_t depth, std::size_t rank, memory_order order) {
  return order == memory_order::row_major ? depth : rank - 1 - depth;
}

/// The distance in elements between neighbours along each axis.
TENON_DECL extents strides_of(const extents& shape, memory_order order);

/// The axes from last to first.
TENON_DECL extents reversed(const extents& list);

/// `list`, with another value for one axis.
inline extents with_axis(const extents& list, std::size_t axis, std::size_t value) {
  extents changed;
  for (std::size_t i = 0; i < list.size(); ++i) changed.push_back(i == axis ? value : list[i]);
  return changed;
}

inline extents last_two_swapped(const extents& list) {
  const std::size_t last = list.size() - 1;
  return with_axis(with_axis(list, last, list[last - 1]), last - 1, list[last]);
}

/// Whether `strides` are those of `order`. Axes of one element may have any stride, as may empty tensors.
TENON_DECL bool is_dense(const extents& shape, const extents& strides, memory_order order);

/// The order that `strides` describe, if any.
template <integer_range Strides>
std::optional<memory_order> dense_order(const extents& shape, const Strides& strides) {
  extents steps;
  for (const auto stride : strides) steps.push_back(capped_size(static_cast<std::uint64_t>(stride)));
  for (const memory_order order : {memory_order::row_major, memory_order::column_major}) {
    if (is_dense(shape, steps, order)) return order;
  }
  return std::nullopt;
}

/// `strides` is passed as text, because they may be negative.
TENON_COLD TENON_DECL error not_contiguous(const extents& shape, const std::string& strides);

template <integer_range Strides>
memory_order order_of(const extents& shape, const Strides& strides) {
  if (const auto order = dense_order(shape, strides)) return *order;
  throw not_contiguous(shape, shape_text(strides));
}

/// The elements from the first to the last, both included.
TENON_DECL std::size_t elements_spanned(const extents& shape, const extents& strides);

/// Whether the strides nest, as they do in any block of a dense tensor. If so, no two elements overlap.
TENON_DECL bool strides_nest(const extents& shape, const extents& strides);

/// The place in memory of the element at `index`, which is checked.
inline std::size_t offset_of(const extents& index, const extents& shape, memory_order order) {
  bool inside = index.size() == shape.size();
  std::size_t offset = 0;
  for (std::size_t depth = 0; inside && depth < shape.size(); ++depth) {
    const std::size_t axis = axis_at(depth, shape.size(), order);
    inside = index[axis] < shape[axis];
    offset = offset * shape[axis] + index[axis];
  }
  if (inside) return offset;
  throw error(errc::out_of_range, {"the index ", index, " is outside the shape ", shape});
}

}  // namespace detail
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/extents.ipp>
#endif
