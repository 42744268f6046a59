#pragma once

#include <tenon/models/tensorflow/schema/attr_value.hpp>
#include <tenon/models/tensorflow/schema/full_type.hpp>
#include <tenon/reflect.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace tenon {

struct arg_def {
  std::string name{};
  std::string description{};
  data_type type{};
  std::string type_attr{};
  std::string number_attr{};
  std::string type_list_attr{};
  std::vector<dtype_and_shape> handle_data{};
  bool is_ref = false;
  box<full_type_def> experimental_full_type{};

  bool operator==(const arg_def&) const = default;
};

struct attr_def {
  std::string name{};
  std::string type{};
  std::optional<attr_value> default_value{};
  std::string description{};
  bool has_minimum = false;
  std::int64_t minimum = 0;
  std::optional<attr_value> allowed_values{};

  bool operator==(const attr_def&) const = default;
};

struct op_deprecation {
  std::int32_t version = 0;
  std::string explanation{};

  bool operator==(const op_deprecation&) const = default;
};

/// The signature of an op or a function.
struct op_def {
  std::string name{};
  std::vector<arg_def> input_arg{};
  std::vector<arg_def> output_arg{};
  std::vector<attr_def> attr{};
  std::string summary{};
  std::string description{};
  std::optional<op_deprecation> deprecation{};
  bool is_aggregate = false;
  bool is_stateful = false;
  bool is_commutative = false;
  bool allows_uninitialized_input = false;
  std::vector<std::string> control_output{};
  bool is_distributed_communication = false;

  bool operator==(const op_def&) const = default;
};

template <>
struct describe<arg_def> {
  using self = arg_def;
  static constexpr std::tuple fields{
      field<&self::name>.number(1),
      field<&self::description>.number(2),
      field<&self::type>.number(3),
      field<&self::type_attr>.number(4),
      field<&self::number_attr>.number(5),
      field<&self::type_list_attr>.number(6),
      field<&self::handle_data>.number(7),
      field<&self::is_ref>.number(16),
      field<&self::experimental_full_type>.number(17),
  };
};

template <>
struct describe<attr_def> {
  using self = attr_def;
  static constexpr std::tuple fields{
      field<&self::name>.number(1),           field<&self::type>.number(2),
      field<&self::default_value>.number(3),  field<&self::description>.number(4),
      field<&self::has_minimum>.number(5),    field<&self::minimum>.number(6),
      field<&self::allowed_values>.number(7),
  };
};

template <>
struct describe<op_deprecation> {
  using self = op_deprecation;
  static constexpr std::tuple fields{field<&self::version>.number(1), field<&self::explanation>.number(2)};
};

template <>
struct describe<op_def> {
  using self = op_def;
  static constexpr std::tuple fields{
      field<&self::name>.number(1),
      field<&self::input_arg>.number(2),
      field<&self::output_arg>.number(3),
      field<&self::attr>.number(4),
      field<&self::summary>.number(5),
      field<&self::description>.number(6),
      field<&self::deprecation>.number(8),
      field<&self::is_aggregate>.number(16),
      field<&self::is_stateful>.number(17),
      field<&self::is_commutative>.number(18),
      field<&self::allows_uninitialized_input>.number(19),
      field<&self::control_output>.number(20),
      field<&self::is_distributed_communication>.number(21),
  };
};

}  // namespace tenon
