#pragma once

// DLPack's `DLTensor`, `DLManagedTensor` and `DLManagedTensorVersioned`, in memory that the CPU can read.

#if !__has_include(<dlpack/dlpack.h>)
#error "tenon: this adapter needs DLPack (Debian: libdlpack-dev) on the include path"
#endif

#include <tenon/base/hide_macros.hpp>
#include <tenon/base/error.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/traits.hpp>
#include <tenon/base/restore_macros.hpp>

#include <dlpack/dlpack.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

namespace tenon {
namespace detail {

inline constexpr std::pair<int, dtype> dlpack_codes[]{
    {kDLInt, dtype::int8},
    {kDLInt, dtype::int16},
    {kDLInt, dtype::int32},
    {kDLInt, dtype::int64},
    {kDLUInt, dtype::uint8},
    {kDLUInt, dtype::uint16},
    {kDLUInt, dtype::uint32},
    {kDLUInt, dtype::uint64},
    {kDLFloat, dtype::float16},
    {kDLFloat, dtype::float32},
    {kDLFloat, dtype::float64},
    {kDLBfloat, dtype::bfloat16},
    {kDLComplex, dtype::complex64},
    {kDLComplex, dtype::complex128},
    {kDLInt, dtype::int4},
    {kDLInt, dtype::int2},
    {kDLUInt, dtype::uint4},
    {kDLUInt, dtype::uint2},
    // Older headers have no names for `kDLBool`, nor for the codes from `kDLFloat8_e4m3fn` on.
    {6, dtype::boolean},
    {10, dtype::float8_e4m3},
    {11, dtype::float8_e4m3fnuz},
    {12, dtype::float8_e5m2},
    {13, dtype::float8_e5m2fnuz},
    {14, dtype::float8_e8m0},
    {15, dtype::float6_e2m3},
    {16, dtype::float6_e3m2},
    {17, dtype::float4_e2m1},
};

/// Strides may be negative, so `extents` cannot hold them.
struct dlpack_strides {
  std::array<std::int64_t, max_rank> values{};
  std::size_t rank = 0;

  [[nodiscard]] const std::int64_t* begin() const { return values.data(); }
  [[nodiscard]] const std::int64_t* end() const { return values.data() + rank; }
};

}  // namespace detail

template <>
struct tensor_traits<DLTensor> {
  static void* data(const DLTensor& t) {
    const DLDeviceType device = t.device.device_type;
    if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost) {
      throw error(errc::unsupported, "the DLTensor is on a device of type " + std::to_string(device) +
                                         ", such as a GPU, whose memory cannot be read; copy it to the CPU "
                                         "first, or use tenon::cuda::dlpack_view");
    }
    return t.data == nullptr ? nullptr : static_cast<std::byte*>(t.data) + t.byte_offset;
  }

  static extents shape(const DLTensor& t) {
    if (t.ndim < 0 || (t.ndim > 0 && t.shape == nullptr)) {
      throw error(errc::invalid_argument,
                  "the DLTensor has no shape for its " + std::to_string(t.ndim) + " axes");
    }
    return std::span(t.shape, static_cast<std::size_t>(t.ndim));
  }

  static detail::dlpack_strides strides(const DLTensor& t) {
    const extents dense = detail::strides_of(shape(t), memory_order::row_major);
    detail::dlpack_strides result{.rank = dense.size()};
    for (std::size_t axis = 0; axis < result.rank; ++axis)
      result.values[axis] = t.strides == nullptr ? static_cast<std::int64_t>(dense[axis]) : t.strides[axis];
    return result;
  }

  static tenon::dtype dtype(const DLTensor& t) {
    for (const auto& [code, type] : detail::dlpack_codes) {
      if (code == t.dtype.code && bits_of(type) == t.dtype.bits && t.dtype.lanes == 1) return type;
    }
    throw error(errc::unsupported, "tenon has no dtype for the DLPack type of code " +
                                       std::to_string(t.dtype.code) + ", " + std::to_string(t.dtype.bits) +
                                       " bits and " + std::to_string(t.dtype.lanes) + " lanes");
  }
};

namespace detail {

/// The traits of a struct that holds a `DLTensor`, which `Unwrap` gives.
template <class Holder, const DLTensor& (*Unwrap)(const Holder&)>
struct dlpack_holder_traits {
  static void* data(const Holder& t) { return tensor_traits<DLTensor>::data(Unwrap(t)); }
  static extents shape(const Holder& t) { return tensor_traits<DLTensor>::shape(Unwrap(t)); }
  static dlpack_strides strides(const Holder& t) { return tensor_traits<DLTensor>::strides(Unwrap(t)); }
  static tenon::dtype dtype(const Holder& t) { return tensor_traits<DLTensor>::dtype(Unwrap(t)); }
};

inline const DLTensor& managed_tensor(const DLManagedTensor& t) { return t.dl_tensor; }

}  // namespace detail

template <>
struct tensor_traits<DLManagedTensor>
    : detail::dlpack_holder_traits<DLManagedTensor, &detail::managed_tensor> {};

#ifdef DLPACK_MAJOR_VERSION

namespace detail {

inline const DLTensor& versioned_tensor(const DLManagedTensorVersioned& t) {
  constexpr std::uint64_t is_padded = 4;  // Headers before DLPack 1.1 have no name for this flag.
  // Another major version may lay out all that follows the deleter in another way.
  if (t.version.major != DLPACK_MAJOR_VERSION) {
    throw error(errc::unsupported, "the tensor is of DLPack " + std::to_string(t.version.major) +
                                       ", and this program was compiled for DLPack " +
                                       std::to_string(DLPACK_MAJOR_VERSION));
  }
  if ((t.flags & is_padded) != 0 && t.dl_tensor.dtype.bits < 8)
    throw error(errc::unsupported,
                "the DLPack tensor pads each element to a byte, and tenon takes only packed ones");
  return t.dl_tensor;
}

}  // namespace detail

template <>
struct tensor_traits<DLManagedTensorVersioned>
    : detail::dlpack_holder_traits<DLManagedTensorVersioned, &detail::versioned_tensor> {
  static bool is_read_only(const DLManagedTensorVersioned& t) {
    return (t.flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0;
  }
};

#endif

}  // namespace tenon
