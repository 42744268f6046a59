#pragma once

#include <tenon/error.hpp>
#include <tenon/graph/stored_values.hpp>
#include <tenon/graph/tensor_proto.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string>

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
[[nodiscard]] inline extents constant_shape(const tensor_proto& constant) {
  extents shape;
  if (!constant.tensor_shape) return shape;
  if (constant.tensor_shape->unknown_rank)
    throw error(errc::shape_mismatch, "a constant has an unknown rank");
  for (const tensor_dim& dim : constant.tensor_shape->dim) shape.push_back(dim.size);
  return shape;
}

namespace detail {

/// Sets all `count` elements of `target` to `value`, of dtype `type`.
inline void fill_with(const void* value, dtype type, std::size_t count, const tensor_target& target) {
  converter(type, target.type)(value, target.data, 1);
  if (type == dtype::string) {
    auto* const strings = static_cast<std::string*>(target.data);
    std::fill(strings + 1, strings + count, *strings);
    return;
  }
  const std::size_t size = bits_of(target.type) / 8;
  for (std::size_t done = 1; done < count; done *= 2) {
    std::memcpy(static_cast<char*>(target.data) + done * size, target.data,
                std::min(done, count - done) * size);
  }
}

inline void fill_from_constant(const tensor_proto& constant, const tensor_destination& destination,
                               const constant_options& options) {
  const std::optional<dtype> type = to_dtype(constant.dtype);
  if (!type) {
    const std::string_view name = enum_name(constant.dtype);
    throw error(errc::unsupported,
                "a constant of type " +
                    (name.empty() ? std::to_string(static_cast<int>(constant.dtype)) : std::string(name)) +
                    " cannot fill a tensor");
  }
  const extents shape = constant_shape(constant);
  const std::size_t count = element_count(shape);
  const stored_values values(constant, *type, shape);
  const dtype held = destination.check(shape, *type);
  check_conversion(*type, held, options.allow_lossy);

  const std::size_t repeats = count - values.count();
  const std::size_t repeat_size =
      bits_of(held) / 8 +
      (held == dtype::string ? static_cast<const std::string*>(values.last())->size() : 0);
  if (repeats > options.limits.constant_bytes / repeat_size) {
    throw past_limit("the size in bytes of a constant of shape " + shape_text(shape), "constant_bytes",
                     options.limits.constant_bytes);
  }

  const tensor_target target = destination.prepare(shape, *type);
  if (repeats != 0) fill_with(values.last(), *type, count, target);
  if (values.count() != 0) scatter_run(values.source(), 0, values.count(), target);
}

}  // namespace detail

/// Gives `to` the shape and values of `constant`. Everything is checked before `to` is touched.
template <class Tensor>
void read_constant(const tensor_proto& constant, Tensor&& to, const constant_options& options = {}) {
  if constexpr (detail::require_tensor<Tensor>()) {
    detail::fill_from_constant(constant, detail::tensor_destination(to), options);
  }
}

}  // namespace tenon
