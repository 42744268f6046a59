#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/copy/elements.hpp>
#include <tenon/tensor/device.hpp>
#include <tenon/tensor/handles.hpp>
#include <tenon/tensor/stored_view.hpp>
#include <tenon/tensor/traits.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>

namespace tenon {
namespace detail {

/// Checks, then resizes the destination.
inline target_box prepare_copy(const stored_view& from, const tensor_destination& to, bool allow_lossy) {
  check_conversion(from.dtype, to.check(from.shape, from.dtype), allow_lossy);
  if (from.blocks != block_format::none) require_decodable(from.blocks);
  return to.prepare_box(from.shape, from.dtype);
}

template <class T>
constexpr bool require_source() {
  if constexpr (std::same_as<T, stored_view>) {
    return true;
  } else {
    return require_tensor<T>();
  }
}

}  // namespace detail

struct copy_options {
  /// Allows a conversion that can change values, such as float64 to float32.
  bool allow_lossy = false;
};

/// Gives `to` the shape and values of `from`, whatever the dtype and memory order of each. `from` may
/// be a `stored_view`. `to` may be a block of a larger tensor, if it has the shape already. One of the two
/// may be on a device.
template <class From, class To>
void copy(const From& from, To&& to, const copy_options& options = {}) {
  if constexpr (detail::require_source<From>() && detail::require_tensor<To>()) {
    const detail::tensor_destination destination(to);
    if constexpr (detail::device_tensor<From>) {
      static_assert(!detail::device_tensor<To>, "tenon: copy between devices with the device's own calls");
      const detail::device_view source = detail::device_view_of(from);
      source.copy_to(detail::prepare_copy(source.layout, destination, options.allow_lossy).on_host());
    } else {
      const stored_view source = detail::source_of(from);
      if constexpr (detail::device_tensor<To>) {
        detail::upload_elements(source, detail::prepare_copy(source, destination, options.allow_lossy));
      } else {
        detail::check_apart(source.bytes.data(), source.bytes.size(), to);
        detail::copy_elements(source,
                              detail::prepare_copy(source, destination, options.allow_lossy).on_host());
      }
    }
  }
}

}  // namespace tenon
