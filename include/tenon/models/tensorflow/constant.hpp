#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/models/tensorflow/schema/tensor_proto.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <iterator>
#include <optional>

namespace tenon {

struct constant_options {
  /// Allows a conversion that can change values, such as int64 to int32.
  bool allow_lossy = false;
  tenon::limits limits{};
};

/// A quantized type gives its integer type. Resources, variants and types of under a byte have none.
[[nodiscard]] constexpr std::optional<dtype> to_dtype(data_type type) {
  constexpr int reference_offset = 100;
  const int number = static_cast<int>(type);
  switch (static_cast<data_type>(number > reference_offset ? number - reference_offset : number)) {
    using enum data_type;
      // clang-format off
    case DT_BOOL: return dtype::boolean;
    case DT_INT8: case DT_QINT8: return dtype::int8;
    case DT_INT16: case DT_QINT16: return dtype::int16;
    case DT_INT32: case DT_QINT32: return dtype::int32;
    case DT_INT64: return dtype::int64;
    case DT_UINT8: case DT_QUINT8: return dtype::uint8;
    case DT_UINT16: case DT_QUINT16: return dtype::uint16;
    case DT_UINT32: return dtype::uint32;
    case DT_UINT64: return dtype::uint64;
    case DT_HALF: return dtype::float16;
    case DT_BFLOAT16: return dtype::bfloat16;
    case DT_FLOAT: return dtype::float32;
    case DT_DOUBLE: return dtype::float64;
    case DT_COMPLEX64: return dtype::complex64;
    case DT_COMPLEX128: return dtype::complex128;
    case DT_STRING: return dtype::string;
    case DT_FLOAT8_E4M3FN: return dtype::float8_e4m3;
    case DT_FLOAT8_E4M3FNUZ: return dtype::float8_e4m3fnuz;
    case DT_FLOAT8_E5M2: return dtype::float8_e5m2;
    case DT_FLOAT8_E5M2FNUZ: return dtype::float8_e5m2fnuz;
    default: return std::nullopt;
      // clang-format on
  }
}

/// The shape of a constant, which must be fully known.
[[nodiscard]] TENON_DECL extents constant_shape(const tensor_proto& constant);

namespace detail {

TENON_DECL void fill_from_constant(const tensor_proto& constant, const tensor_destination& destination,
                                   const constant_options& options);

}  // namespace detail

/// Checks a constant as `read_constant` does, and gives its bytes in its own dtype without filling anything.
/// Strings count by their lengths.
[[nodiscard]] TENON_DECL std::size_t constant_size(const tensor_proto& constant,
                                                   const constant_options& options = {});

/// Gives `to` the shape and values of `constant`. Everything is checked before `to` is touched.
template <class Tensor>
void read_constant(const tensor_proto& constant, Tensor&& to, const constant_options& options = {}) {
  if constexpr (detail::require_tensor<Tensor>()) {
    detail::fill_from_constant(constant, detail::tensor_destination(to), options);
  }
}

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/constant.ipp>
#endif
