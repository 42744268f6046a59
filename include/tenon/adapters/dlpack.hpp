#pragma once

// DLPack's `DLTensor` and `DLManagedTensor`, in memory that the CPU can read.

#if !__has_include(<dlpack/dlpack.h>)
#error "tenon: this adapter needs DLPack (Debian: libdlpack-dev) on the include path"
#endif

#include <tenon/base/error.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/traits.hpp>

#include <dlpack/dlpack.h>

#include <cstddef>
#include <span>
#include <string>
#include <utility>

namespace tenon {
namespace detail {

inline constexpr int dlpack_bool = 6;  // `kDLBool`, which headers before DLPack 0.8 lack.

inline constexpr std::pair<int, dtype> dlpack_codes[]{
    {kDLInt, dtype::int8},          {kDLInt, dtype::int16},          {kDLInt, dtype::int32},
    {kDLInt, dtype::int64},         {kDLUInt, dtype::uint8},         {kDLUInt, dtype::uint16},
    {kDLUInt, dtype::uint32},       {kDLUInt, dtype::uint64},        {kDLFloat, dtype::float16},
    {kDLFloat, dtype::float32},     {kDLFloat, dtype::float64},      {kDLBfloat, dtype::bfloat16},
    {kDLComplex, dtype::complex64}, {kDLComplex, dtype::complex128}, {dlpack_bool, dtype::boolean},
};

}  // namespace detail

template <>
struct tensor_traits<DLTensor> {
  static void* data(const DLTensor& t) {
    const DLDeviceType device = t.device.device_type;
    if (device != kDLCPU && device != kDLCUDAHost && device != kDLROCMHost) {
      throw error(errc::unsupported,
                  "the DLTensor is on a device of type " + std::to_string(device) +
                      ", such as a GPU, whose memory cannot be read; copy it to the CPU first");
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

  static memory_order order(const DLTensor& t) {
    if (t.strides == nullptr) return memory_order::row_major;
    const extents axes = shape(t);
    return detail::order_of(axes, std::span(t.strides, axes.size()));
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

template <>
struct tensor_traits<DLManagedTensor> {
  static void* data(const DLManagedTensor& t) { return inner::data(t.dl_tensor); }
  static extents shape(const DLManagedTensor& t) { return inner::shape(t.dl_tensor); }
  static memory_order order(const DLManagedTensor& t) { return inner::order(t.dl_tensor); }
  static tenon::dtype dtype(const DLManagedTensor& t) { return inner::dtype(t.dl_tensor); }

 private:
  using inner = tensor_traits<DLTensor>;
};

}  // namespace tenon
