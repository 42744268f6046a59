#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/error.hpp>
#include <tenon/tensor/access.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/stored_view.hpp>
#include <tenon/tensor/traits.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

namespace tenon::detail {

/// Elements to write.
struct tensor_target {
  void* data = nullptr;
  dtype type = dtype::float32;
  extents shape{};
  memory_order order = memory_order::row_major;
  std::optional<extents> strides{};  ///< In elements, and set only where they are not those of `order`.
};

/// The strides that it has, or those of its order.
inline extents strides_in(const tensor_target& target) {
  return target.strides ? *target.strides : strides_of(target.shape, target.order);
}

using staging_function = std::shared_ptr<std::byte> (*)(const void* tensor, std::size_t size);

/// Null if the traits have none.
template <tensor_storage T>
staging_function staging_of() {
  if constexpr (requires(const T& tensor) { traits_of<T>::staging(tensor, std::size_t{}); }) {
    return [](const void* tensor, std::size_t size) -> std::shared_ptr<std::byte> {
      return traits_of<T>::staging(*static_cast<const T*>(tensor), size);
    };
  } else if constexpr (requires { traits_of<T>::staging(std::size_t{}); }) {
    return [](const void* /*tensor*/, std::size_t size) -> std::shared_ptr<std::byte> {
      return traits_of<T>::staging(size);
    };
  } else {
    return nullptr;
  }
}

/// A tensor on a device, to write to.
struct device_target {
  void* tensor = nullptr;
  void (*upload)(void* tensor, std::size_t offset, std::span<const std::byte> bytes) = nullptr;
  staging_function staging = nullptr;
};

/// A tensor to write or a block of one, on the host or on a device.
struct target_box {
  std::byte* data = nullptr;  ///< The start of the whole tensor, if it is on the host.
  device_target device{};
  dtype type = dtype::float32;
  block_format blocks = block_format::none;
  extents shape{};
  extents strides{};
  std::size_t first = 0;  ///< In elements from the start of the whole tensor.

  [[nodiscard]] bool is_on_device() const { return device.upload != nullptr; }

  /// The bytes of `count` adjacent elements.
  [[nodiscard]] TENON_DECL std::size_t bytes_of(std::size_t count) const;
  /// The bytes before the element `place`, which must start on a byte.
  [[nodiscard]] TENON_DECL std::size_t offset_of(std::size_t place) const;
  /// How many elements fit in `size` bytes.
  [[nodiscard]] TENON_DECL std::size_t elements_in(std::size_t size) const;

  /// The elements from the index `start`.
  [[nodiscard]] TENON_DECL target_box piece(const extents& start, const extents& piece_shape) const;

  /// For plain elements on the host.
  [[nodiscard]] TENON_DECL tensor_target on_host() const;
};

inline target_box box_of(const tensor_target& target) {
  return {.data = static_cast<std::byte*>(target.data),
          .type = target.type,
          .shape = target.shape,
          .strides = strides_in(target)};
}

/// How the elements of a tensor without gaps lie. The view has no bytes.
template <tensor_storage T>
stored_view layout_in(const T& tensor) {
  stored_view layout{.shape = detail::shape_of(tensor)};
  layout.strides = strides_of(layout.shape, detail::order_in(tensor, layout.shape));
  if constexpr (requires { traits_of<T>::blocks(tensor); }) {
    layout.blocks = traits_of<T>::blocks(tensor);
  } else if constexpr (takes_blocks<T>) {
    static_assert(!device_tensor<T>,
                  "tenon: this tensor may hold blocks; to read it, give its tensor_traits a blocks(t)");
    throw error(errc::unsupported, "this tensor may hold blocks; to read it, give its traits a blocks(t)");
  }
  if (layout.blocks == block_format::none) layout.dtype = detail::dtype_in(tensor);
  return layout;
}

/// Valid until `tensor` is resized or destroyed.
template <tensor_storage T>
stored_view source_of(const T& tensor) {
  static_assert(!device_tensor<T>, "tenon: this needs a tensor on the host; tenon::copy it there first");
  const stored_view layout = detail::layout_in(tensor);
  check_has_data(detail::data_of(tensor), layout.shape);
  return placed_at(detail::data_of(tensor), layout);
}

/// Throws unless `from` converts to `to`. The conversion must be exact unless `allow_lossy` is set. `option`
/// is the name of that switch in the error.
TENON_DECL void check_conversion(dtype from, dtype to, bool allow_lossy,
                                 std::string_view option = "allow_lossy");

/// What a destination's elements are. With `any`, it takes the dtype of its source.
enum class number_kind { floats, integers, any };

constexpr number_kind number_kind_of(dtype type) {
  const dtype_kind kind = facts_of(type).kind;
  if (kind <= dtype_kind::signed_integer || kind == dtype_kind::opaque) return number_kind::integers;
  return number_kind::floats;
}

/// A tensor that is yet to be given a shape. It refers to the tensor, which must outlive it.
class tensor_destination {
 public:
  /// Stands for no tensor, and takes no call.
  tensor_destination() = default;

  template <tensor_storage T>
  explicit tensor_destination(T& filled)
      : tensor_(const_cast<std::remove_const_t<T>*>(std::addressof(filled))),  // A const view is writable.
        calls_(&calls_for<T>) {}

  /// Throws unless the tensor can take `shape`, and changes nothing. Returns the dtype in which it would
  /// store values of dtype `offered`, for `check_conversion`.
  [[nodiscard]] dtype check(const extents& shape, dtype offered) const {
    return calls_->check(tensor_, shape, offered);
  }

  /// FP8 counts as integers here, since both are codes.
  [[nodiscard]] number_kind holds() const {
    const number_kind kind = number_kind_of(calls_->dtype_for(tensor_, dtype::float32));
    return kind == number_kind_of(calls_->dtype_for(tensor_, dtype::int8)) ? kind : number_kind::any;
  }

  /// Whether it can hold quantized blocks as they are stored.
  [[nodiscard]] bool takes_blocks() const { return calls_->prepare_blocks != nullptr; }

  /// Checks, then resizes the tensor if it can be. Its elements are left unspecified.
  [[nodiscard]] TENON_DECL target_box prepare_box(const extents& shape, dtype offered,
                                                  block_format blocks = block_format::none) const;

  /// The same for a caller that writes to `data` itself: a tensor with gaps, or on a device, is refused.
  [[nodiscard]] TENON_DECL tensor_target prepare(const extents& shape, dtype offered) const;

  /// Where its elements are now, or the tensor itself if they are on a device.
  [[nodiscard]] const void* identity() const { return calls_->identity(tensor_); }

 private:
  struct calls {
    dtype (*check)(void*, const extents&, dtype);
    // These two take a box that has its shape and its dtype or blocks, and give it strides and memory.
    void (*prepare)(void*, target_box&);
    void (*prepare_blocks)(void*, target_box&);
    const void* (*identity)(void*);
    dtype (*dtype_for)(void*, dtype);
  };

  template <class T>
  static dtype check_as(void* erased, const extents& shape, dtype offered) {
    T& tensor = *static_cast<T*>(erased);
    if (detail::gapped_strides_in(tensor)) {
      detail::check_writable(tensor);
      // It is a part of another tensor, and resizing would detach it.
      if (detail::shape_of(tensor) != shape) throw misfit(shape, detail::shape_of(tensor));
      detail::check_is_allocated(tensor, shape);
      return detail::dtype_in(tensor);
    }
    const dtype type = detail::dtype_for(tensor, offered);
    padded_byte_count(shape, type);
    detail::check_fits(tensor, shape);
    return type;
  }

  /// Points `box` to the tensor's memory.
  template <class T>
  static void place_in(void* erased, target_box& box) {
    if constexpr (device_tensor<T>) {
      const auto upload = [](void* tensor, std::size_t offset, std::span<const std::byte> bytes) {
        traits_of<T>::upload(*static_cast<T*>(tensor), offset, bytes);
      };
      box.device = {erased, upload, staging_of<T>()};
    } else {
      void* const data = detail::data_of(*static_cast<T*>(erased));
      box.data = static_cast<std::byte*>(data);
    }
  }

  template <class T>
  static void prepare_as(void* erased, target_box& box) {
    T& tensor = *static_cast<T*>(erased);
    const std::optional<extents> gapped = detail::gapped_strides_in(tensor);
    box.strides = gapped ? *gapped : strides_of(box.shape, detail::make_fit(tensor, box.shape, box.type));
    place_in<T>(erased, box);
  }

  template <class T>
  static constexpr decltype(calls::prepare_blocks) block_preparer() {
    if constexpr (detail::takes_blocks<T>) {
      return [](void* erased, target_box& box) {
        T& tensor = *static_cast<T*>(erased);
        traits_of<T>::resize_blocks(tensor, std::span<const std::size_t>(box.shape), box.blocks);
        detail::check_is_allocated(tensor, box.shape);
        box.strides = strides_of(box.shape, memory_order::row_major);
        place_in<T>(erased, box);
      };
    } else {
      return nullptr;
    }
  }

  template <class T>
  static const void* identity_as(void* erased) {
    return device_tensor<T> ? erased : static_cast<const void*>(detail::data_of(*static_cast<T*>(erased)));
  }

  template <class T>
  static dtype dtype_as(void* erased, dtype offered) {
    return detail::dtype_for(*static_cast<T*>(erased), offered);
  }

  template <class T>
  static constexpr calls calls_for{&check_as<T>, &prepare_as<T>, block_preparer<T>(), &identity_as<T>,
                                   &dtype_as<T>};

  void* tensor_ = nullptr;
  const calls* calls_ = nullptr;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/handles.ipp>
#endif
