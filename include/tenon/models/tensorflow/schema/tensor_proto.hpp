#pragma once

#include <tenon/models/tensorflow/schema/data_type.hpp>
#include <tenon/reflect.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace tenon {

struct tensor_proto;

struct tensor_dim {
  std::int64_t size = 0;  ///< -1 when unknown.
  std::string name{};

  bool operator==(const tensor_dim&) const = default;
};

/// With no `dim`, a scalar, unless `unknown_rank`.
struct tensor_shape_proto {
  std::vector<tensor_dim> dim{};
  bool unknown_rank = false;

  bool operator==(const tensor_shape_proto&) const = default;
};

struct dtype_and_shape {
  data_type dtype{};
  std::optional<tensor_shape_proto> shape{};

  bool operator==(const dtype_and_shape&) const = default;
};

struct resource_handle_proto {
  std::string device{};
  std::string container{};
  std::string name{};
  std::uint64_t hash_code = 0;
  std::string maybe_type_name{};
  std::vector<dtype_and_shape> dtypes_and_shapes{};

  bool operator==(const resource_handle_proto&) const = default;
};

struct variant_tensor_data_proto {
  std::string type_name{};
  bytes metadata{};
  std::vector<tensor_proto> tensors;  // An initializer would need the complete type.

  bool operator==(const variant_tensor_data_proto&) const = default;
};

/// A constant as it is stored. `read_constant` turns it into a tensor.
struct tensor_proto {
  data_type dtype{};
  std::optional<tensor_shape_proto> tensor_shape{};
  std::int32_t version_number = 0;
  bytes tensor_content{};  ///< Row-major and little-endian.
  std::vector<float> float_val{};
  std::vector<double> double_val{};
  std::vector<std::int32_t> int_val{};
  std::vector<bytes> string_val{};
  std::vector<float> scomplex_val{};
  std::vector<std::int64_t> int64_val{};
  std::vector<bool> bool_val{};
  std::vector<double> dcomplex_val{};
  std::vector<std::int32_t> half_val{};  ///< The bits of each half or bfloat16.
  std::vector<resource_handle_proto> resource_handle_val{};
  std::vector<variant_tensor_data_proto> variant_val{};
  std::vector<std::uint32_t> uint32_val{};
  std::vector<std::uint64_t> uint64_val{};
  bytes float8_val{};

  bool operator==(const tensor_proto&) const = default;
};

template <>
struct describe<tensor_dim> {
  using self = tensor_dim;
  static constexpr std::tuple fields{field<&self::size>.number(1), field<&self::name>.number(2)};
};

template <>
struct describe<tensor_shape_proto> {
  using self = tensor_shape_proto;
  static constexpr std::tuple fields{field<&self::dim>.number(2), field<&self::unknown_rank>.number(3)};
};

template <>
struct describe<dtype_and_shape> {
  using self = dtype_and_shape;
  static constexpr std::tuple fields{field<&self::dtype>.number(1), field<&self::shape>.number(2)};
};

template <>
struct describe<resource_handle_proto> {
  using self = resource_handle_proto;
  static constexpr std::tuple fields{
      field<&self::device>.number(1),
      field<&self::container>.number(2),
      field<&self::name>.number(3),
      field<&self::hash_code>.number(4),
      field<&self::maybe_type_name>.number(5),
      field<&self::dtypes_and_shapes>.number(6),
  };
};

template <>
struct describe<tensor_proto> {
  using self = tensor_proto;
  static constexpr std::tuple fields{
      field<&self::dtype>.number(1),          field<&self::tensor_shape>.number(2),
      field<&self::version_number>.number(3), field<&self::tensor_content>.number(4),
      field<&self::float_val>.number(5),      field<&self::double_val>.number(6),
      field<&self::int_val>.number(7),        field<&self::string_val>.number(8),
      field<&self::scomplex_val>.number(9),   field<&self::int64_val>.number(10),
      field<&self::bool_val>.number(11),      field<&self::dcomplex_val>.number(12),
      field<&self::half_val>.number(13),      field<&self::resource_handle_val>.number(14),
      field<&self::variant_val>.number(15),   field<&self::uint32_val>.number(16),
      field<&self::uint64_val>.number(17),    field<&self::float8_val>.number(18),
  };
};

template <>
struct describe<variant_tensor_data_proto> {
  using self = variant_tensor_data_proto;
  static constexpr std::tuple fields{
      field<&self::type_name>.number(1),
      field<&self::metadata>.number(2),
      field<&self::tensors>.number(3),
  };
};

}  // namespace tenon
