#pragma once

// Moves elements to and from tensors whose memory the host cannot touch, through bounded staging memory.

#include <tenon/base/compiler.hpp>
#include <tenon/base/memory.hpp>
#include <tenon/tensor/handles.hpp>
#include <tenon/tensor/stored_view.hpp>
#include <tenon/tensor/traits.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace tenon::detail {

/// Memory on the host for one piece at a time. It serves one thread.
class staging_area {
 public:
  /// At least `size` bytes from `allocate`, or ordinary ones if that is null or gives none.
  [[nodiscard]] TENON_DECL std::byte* at_least(std::size_t size, staging_function allocate,
                                               const void* tensor);

  /// Dense memory for the elements of `to`, which is on a device. Fill it, and then call `upload`.
  [[nodiscard]] TENON_DECL target_box stage(const target_box& to);

 private:
  struct block {
    staging_function allocate;
    std::size_t size = 0;
    std::shared_ptr<std::byte> memory{};
  };

  std::vector<block> blocks_;  // One for each function, since a model may be on several kinds of device.
  scratch_bytes ordinary_;
};

/// `staged` is what `stage(to)` gave.
TENON_DECL void upload(const target_box& staged, const target_box& to);

/// Fills a box on a device from elements in memory.
TENON_DECL void upload_elements(const stored_view& from, const target_box& to);

/// Elements to read that lie on a device.
struct device_view {
  const void* tensor = nullptr;
  void (*download)(const void* tensor, std::size_t offset, std::span<std::byte> bytes) = nullptr;
  staging_function staging = nullptr;
  stored_view layout{};    ///< It has no bytes.
  std::size_t offset = 0;  ///< Of its first byte in the tensor.

  /// For a layout without gaps. Passes on the elements in memory order, in runs of one axis, each with the
  /// number of its first element.
  TENON_DECL void for_each_run(staging_area& area,
                               const std::function<void(const stored_view&, std::size_t)>& use) const;

  /// `to` has the same shape.
  TENON_DECL void copy_to(const tensor_target& to) const;
};

/// Valid until `tensor` is resized or destroyed.
template <device_tensor T>
device_view device_view_of(const T& tensor) {
  static_assert(
      requires(std::span<std::byte> bytes) { traits_of<T>::download(tensor, std::size_t{}, bytes); },
      "tenon: to read a tensor on a device, give its tensor_traits a download(t, offset, bytes)");
  const auto download = [](const void* erased, std::size_t offset, std::span<std::byte> bytes) {
    traits_of<T>::download(*static_cast<const T*>(erased), offset, bytes);
  };
  return {std::addressof(tensor), download, staging_of<T>(), detail::layout_in(tensor)};
}

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/device.ipp>
#endif
