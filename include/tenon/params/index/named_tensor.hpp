#pragma once

#include <tenon/error.hpp>
#include <tenon/tensor.hpp>
#include <tenon/tensor/device.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>

namespace tenon {

namespace detail {

/// Elements to write, on the host or on a device.
struct weight_source {
  stored_view on_host{};
  std::shared_ptr<const device_view> on_device{};
  bool is_transposed = false;  ///< Its blocks, if it has any, then run along an axis that no format has.

  [[nodiscard]] const stored_view& layout() const { return on_device ? on_device->layout : on_host; }

  /// The elements with that shape and those strides, from the element `first`.
  [[nodiscard]] weight_source part(std::size_t first, const extents& shape, const extents& strides) const {
    stored_view view = layout();
    view.shape = shape;
    view.strides = strides;
    if (view.parts) {
      view.parts.first += first;
      return {view};
    }
    const std::size_t offset = target_box{.type = view.dtype, .blocks = view.blocks}.offset_of(first);
    if (!on_device) return {placed_at(on_host.bytes.data() + offset, view)};
    device_view moved = *on_device;
    moved.layout = view;
    moved.offset += offset;
    return {{}, std::make_shared<const device_view>(moved)};
  }
};

template <class T>
weight_source weight_source_of(const T& elements) {
  if constexpr (device_tensor<T>) {
    return {{}, std::make_shared<const device_view>(detail::device_view_of(elements))};
  } else {
    return {detail::source_of(elements)};
  }
}

}  // namespace detail

/// A tensor to write. It refers to the elements, which must stay in place until they are written.
class named_tensor {
 public:
  template <tensor_like T>
  named_tensor(std::string name, const T& elements)
      : name_(std::move(name)),
        source_(detail::located_in({.path = name_}, [&] { return detail::weight_source_of(elements); })) {}

  named_tensor(std::string name, const stored_view& view)
      : name_(std::move(name)),
        source_(detail::located_in({.path = name_}, [&] { return detail::weight_source_of(view); })) {}

  template <std::same_as<detail::weight_source> Source>
  explicit named_tensor(std::string name, Source source)
      : name_(std::move(name)), source_(std::move(source)) {}

 private:
  friend class weight_file;
  friend detail::weight_source& source_in(named_tensor& tensor) { return tensor.source_; }

  std::string name_;
  detail::weight_source source_;
};

}  // namespace tenon
