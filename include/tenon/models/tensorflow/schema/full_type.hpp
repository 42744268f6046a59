#pragma once

#include <tenon/reflect.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace tenon {

/// TensorFlow's FullTypeId.
enum class full_type_id : std::int32_t {
  TFT_UNSET = 0,
  TFT_VAR = 1,
  TFT_ANY = 2,
  TFT_PRODUCT = 3,
  TFT_NAMED = 4,
  TFT_FOR_EACH = 20,
  TFT_CALLABLE = 100,
  TFT_BOOL = 200,
  TFT_UINT8 = 201,
  TFT_UINT16 = 202,
  TFT_UINT32 = 203,
  TFT_UINT64 = 204,
  TFT_INT8 = 205,
  TFT_INT16 = 206,
  TFT_INT32 = 207,
  TFT_INT64 = 208,
  TFT_HALF = 209,
  TFT_FLOAT = 210,
  TFT_DOUBLE = 211,
  TFT_COMPLEX64 = 212,
  TFT_COMPLEX128 = 213,
  TFT_STRING = 214,
  TFT_BFLOAT16 = 215,
  TFT_TENSOR = 1000,
  TFT_ARRAY = 1001,
  TFT_OPTIONAL = 1002,
  TFT_LITERAL = 1003,
  TFT_ENCODED = 1004,
  TFT_SHAPE_TENSOR = 1005,
  TFT_DATASET = 10102,
  TFT_RAGGED = 10103,
  TFT_ITERATOR = 10104,
  TFT_MUTEX_LOCK = 10202,
  TFT_LEGACY_VARIANT = 10203,
};

template <>
struct describe<full_type_id> {
  using enum full_type_id;
  static constexpr bool open = true;
  static constexpr std::array values{
      value<TFT_UNSET>,          value<TFT_VAR>,          value<TFT_ANY>,
      value<TFT_PRODUCT>,        value<TFT_NAMED>,        value<TFT_FOR_EACH>,
      value<TFT_CALLABLE>,       value<TFT_BOOL>,         value<TFT_UINT8>,
      value<TFT_UINT16>,         value<TFT_UINT32>,       value<TFT_UINT64>,
      value<TFT_INT8>,           value<TFT_INT16>,        value<TFT_INT32>,
      value<TFT_INT64>,          value<TFT_HALF>,         value<TFT_FLOAT>,
      value<TFT_DOUBLE>,         value<TFT_COMPLEX64>,    value<TFT_COMPLEX128>,
      value<TFT_STRING>,         value<TFT_BFLOAT16>,     value<TFT_TENSOR>,
      value<TFT_ARRAY>,          value<TFT_OPTIONAL>,     value<TFT_LITERAL>,
      value<TFT_ENCODED>,        value<TFT_SHAPE_TENSOR>, value<TFT_DATASET>,
      value<TFT_RAGGED>,         value<TFT_ITERATOR>,     value<TFT_MUTEX_LOCK>,
      value<TFT_LEGACY_VARIANT>,
  };
};

struct full_type_def {
  full_type_id type_id{};
  std::vector<full_type_def> args{};
  std::optional<std::string> s{};
  std::optional<std::int64_t> i{};

  bool operator==(const full_type_def&) const = default;
};

template <>
struct describe<full_type_def> {
  using self = full_type_def;
  static constexpr std::tuple fields{
      field<&self::type_id>.number(1),
      field<&self::args>.number(2),
      field<&self::s>.number(3),
      field<&self::i>.number(4),
  };
  static constexpr std::tuple oneofs{one_of<&self::s, &self::i>};
};

}  // namespace tenon
