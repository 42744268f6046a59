#pragma once

// The types of elements, which checkpoints share with graphs.

#include <tenon/tensor/dtype.hpp>

#include <cstdint>
#include <optional>

namespace tenon {

/// TensorFlow's DataType. A `_REF` type is a reference to a variable of the plain one.
enum class data_type : std::int32_t {
  DT_INVALID = 0,
  DT_FLOAT = 1,
  DT_DOUBLE = 2,
  DT_INT32 = 3,
  DT_UINT8 = 4,
  DT_INT16 = 5,
  DT_INT8 = 6,
  DT_STRING = 7,
  DT_COMPLEX64 = 8,
  DT_INT64 = 9,
  DT_BOOL = 10,
  DT_QINT8 = 11,
  DT_QUINT8 = 12,
  DT_QINT32 = 13,
  DT_BFLOAT16 = 14,
  DT_QINT16 = 15,
  DT_QUINT16 = 16,
  DT_UINT16 = 17,
  DT_COMPLEX128 = 18,
  DT_HALF = 19,
  DT_RESOURCE = 20,
  DT_VARIANT = 21,
  DT_UINT32 = 22,
  DT_UINT64 = 23,
  DT_FLOAT8_E5M2 = 24,
  DT_FLOAT8_E4M3FN = 25,
  DT_FLOAT8_E4M3FNUZ = 26,
  DT_FLOAT8_E4M3B11FNUZ = 27,
  DT_FLOAT8_E5M2FNUZ = 28,
  DT_INT4 = 29,
  DT_UINT4 = 30,
  DT_INT2 = 31,
  DT_UINT2 = 32,
  DT_FLOAT4_E2M1FN = 33,
  DT_FLOAT_REF = 101,
  DT_DOUBLE_REF = 102,
  DT_INT32_REF = 103,
  DT_UINT8_REF = 104,
  DT_INT16_REF = 105,
  DT_INT8_REF = 106,
  DT_STRING_REF = 107,
  DT_COMPLEX64_REF = 108,
  DT_INT64_REF = 109,
  DT_BOOL_REF = 110,
  DT_QINT8_REF = 111,
  DT_QUINT8_REF = 112,
  DT_QINT32_REF = 113,
  DT_BFLOAT16_REF = 114,
  DT_QINT16_REF = 115,
  DT_QUINT16_REF = 116,
  DT_UINT16_REF = 117,
  DT_COMPLEX128_REF = 118,
  DT_HALF_REF = 119,
  DT_RESOURCE_REF = 120,
  DT_VARIANT_REF = 121,
  DT_UINT32_REF = 122,
  DT_UINT64_REF = 123,
  DT_FLOAT8_E5M2_REF = 124,
  DT_FLOAT8_E4M3FN_REF = 125,
  DT_FLOAT8_E4M3FNUZ_REF = 126,
  DT_FLOAT8_E4M3B11FNUZ_REF = 127,
  DT_FLOAT8_E5M2FNUZ_REF = 128,
  DT_INT4_REF = 129,
  DT_UINT4_REF = 130,
  DT_INT2_REF = 131,
  DT_UINT2_REF = 132,
  DT_FLOAT4_E2M1FN_REF = 133,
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

}  // namespace tenon
