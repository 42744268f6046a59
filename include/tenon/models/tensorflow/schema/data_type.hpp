#pragma once

#include <tenon/formats/tf_checkpoint/data_type.hpp>
#include <tenon/reflect.hpp>

#include <array>
#include <cstdint>

namespace tenon {

template <>
struct describe<data_type> {
  using enum data_type;
  static constexpr bool open = true;
  static constexpr std::array values{
      value<DT_INVALID>,
      value<DT_FLOAT>,
      value<DT_DOUBLE>,
      value<DT_INT32>,
      value<DT_UINT8>,
      value<DT_INT16>,
      value<DT_INT8>,
      value<DT_STRING>,
      value<DT_COMPLEX64>,
      value<DT_INT64>,
      value<DT_BOOL>,
      value<DT_QINT8>,
      value<DT_QUINT8>,
      value<DT_QINT32>,
      value<DT_BFLOAT16>,
      value<DT_QINT16>,
      value<DT_QUINT16>,
      value<DT_UINT16>,
      value<DT_COMPLEX128>,
      value<DT_HALF>,
      value<DT_RESOURCE>,
      value<DT_VARIANT>,
      value<DT_UINT32>,
      value<DT_UINT64>,
      value<DT_FLOAT8_E5M2>,
      value<DT_FLOAT8_E4M3FN>,
      value<DT_FLOAT8_E4M3FNUZ>,
      value<DT_FLOAT8_E4M3B11FNUZ>,
      value<DT_FLOAT8_E5M2FNUZ>,
      value<DT_INT4>,
      value<DT_UINT4>,
      value<DT_INT2>,
      value<DT_UINT2>,
      value<DT_FLOAT4_E2M1FN>,
      value<DT_FLOAT_REF>,
      value<DT_DOUBLE_REF>,
      value<DT_INT32_REF>,
      value<DT_UINT8_REF>,
      value<DT_INT16_REF>,
      value<DT_INT8_REF>,
      value<DT_STRING_REF>,
      value<DT_COMPLEX64_REF>,
      value<DT_INT64_REF>,
      value<DT_BOOL_REF>,
      value<DT_QINT8_REF>,
      value<DT_QUINT8_REF>,
      value<DT_QINT32_REF>,
      value<DT_BFLOAT16_REF>,
      value<DT_QINT16_REF>,
      value<DT_QUINT16_REF>,
      value<DT_UINT16_REF>,
      value<DT_COMPLEX128_REF>,
      value<DT_HALF_REF>,
      value<DT_RESOURCE_REF>,
      value<DT_VARIANT_REF>,
      value<DT_UINT32_REF>,
      value<DT_UINT64_REF>,
      value<DT_FLOAT8_E5M2_REF>,
      value<DT_FLOAT8_E4M3FN_REF>,
      value<DT_FLOAT8_E4M3FNUZ_REF>,
      value<DT_FLOAT8_E4M3B11FNUZ_REF>,
      value<DT_FLOAT8_E5M2FNUZ_REF>,
      value<DT_INT4_REF>,
      value<DT_UINT4_REF>,
      value<DT_INT2_REF>,
      value<DT_UINT2_REF>,
      value<DT_FLOAT4_E2M1FN_REF>,
  };
};

}  // namespace tenon
