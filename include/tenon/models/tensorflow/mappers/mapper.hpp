#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/config.hpp>
#include <tenon/reflect.hpp>

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace tenon {

enum class param_type {
  number,
  string,
  boolean,
  shape,
  dtype,
  func,
  tensor,
  number_list,
  string_list,
  bool_list,
  shape_list,
  dtype_list,
  tensors,
};

struct input_mapper {
  std::string name{};
  param_type type = param_type::tensor;
  int start = 0;             ///< Counts from the back if it is negative.
  std::optional<int> end{};  ///< Of `tensors`; not included. 0 takes all the rest.
  config default_value{};    ///< Null if there is none.
  bool not_supported = false;

  bool operator==(const input_mapper&) const = default;
};

struct attr_mapper {
  std::string tf_name{};
  std::string name{};
  param_type type = param_type::number;
  config default_value{};  ///< Null if there is none.
  std::string tf_deprecated_name{};
  bool not_supported = false;

  bool operator==(const attr_mapper&) const = default;
};

/// Which input or attribute of a node feeds which named parameter.
struct op_mapper {
  std::string tf_op_name{};
  std::string category{};
  std::vector<input_mapper> inputs{};
  std::vector<attr_mapper> attrs{};
  std::vector<std::string> outputs{};
  /// Whether the JSON has the list even when it is empty. Files differ in this, and are written back as they
  /// were.
  bool always_list_inputs = false;
  bool always_list_attrs = false;

  TENON_DECL static op_mapper from_config(const config& stored);
  [[nodiscard]] TENON_DECL config get_config() const;

  bool operator==(const op_mapper&) const = default;
};

template <>
struct describe<param_type> {
  static constexpr std::array values{
      value<param_type::number>,
      value<param_type::string>,
      value<param_type::boolean>.name("bool"),
      value<param_type::shape>,
      value<param_type::dtype>,
      value<param_type::func>,
      value<param_type::tensor>,
      value<param_type::number_list>.name("number[]"),
      value<param_type::string_list>.name("string[]"),
      value<param_type::bool_list>.name("bool[]"),
      value<param_type::shape_list>.name("shape[]"),
      value<param_type::dtype_list>.name("dtype[]"),
      value<param_type::tensors>,
  };
};

template <>
struct describe<input_mapper> {
  using self = input_mapper;
  static constexpr std::tuple fields{field<&self::name>.required(), field<&self::type>.required(),
                                     field<&self::start>.required()};
};

template <>
struct describe<attr_mapper> {
  using self = attr_mapper;
  static constexpr std::tuple fields{field<&self::tf_name>.required(), field<&self::name>.required(),
                                     field<&self::type>.required()};
};

namespace detail {

TENON_DECL const op_mapper* find_mapper(std::span<const op_mapper> mappers, std::string_view op);

}  // namespace detail

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/mappers/mapper.ipp>
#endif
