#pragma once

#include <tenon/models/tensorflow/schema/node_def.hpp>
#include <tenon/models/tensorflow/schema/op_def.hpp>
#include <tenon/reflect.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace tenon {

struct arg_attrs {
  std::map<std::string, attr_value> attr{};

  bool operator==(const arg_attrs&) const = default;
};

struct function_def {
  std::optional<op_def> signature{};
  std::vector<tenon::node_def> node_def{};
  std::map<std::string, std::string> ret{};
  std::map<std::string, attr_value> attr{};
  std::map<std::string, std::string> control_ret{};
  std::map<std::uint32_t, arg_attrs> arg_attr{};
  std::map<std::uint32_t, std::uint32_t> resource_arg_unique_id{};

  bool operator==(const function_def&) const = default;
};

struct gradient_def {
  std::string function_name{};
  std::string gradient_func{};

  bool operator==(const gradient_def&) const = default;
};

struct registered_gradient {
  std::string gradient_func{};
  std::string registered_op_type{};

  bool operator==(const registered_gradient&) const = default;
};

struct function_def_library {
  std::vector<function_def> function{};
  std::vector<gradient_def> gradient{};
  std::vector<registered_gradient> registered_gradients{};

  bool operator==(const function_def_library&) const = default;
};

template <>
struct describe<arg_attrs> {
  using self = arg_attrs;
  static constexpr std::tuple fields{field<&self::attr>.number(1)};
};

template <>
struct describe<function_def> {
  using self = function_def;
  static constexpr std::tuple fields{
      field<&self::signature>.number(1),
      field<&self::node_def>.number(3),
      field<&self::ret>.number(4),
      field<&self::attr>.number(5),
      field<&self::control_ret>.number(6),
      field<&self::arg_attr>.number(7),
      field<&self::resource_arg_unique_id>.number(8),
  };
};

template <>
struct describe<gradient_def> {
  using self = gradient_def;
  static constexpr std::tuple fields{field<&self::function_name>.number(1),
                                     field<&self::gradient_func>.number(2)};
};

template <>
struct describe<registered_gradient> {
  using self = registered_gradient;
  static constexpr std::tuple fields{field<&self::gradient_func>.number(1),
                                     field<&self::registered_op_type>.number(2)};
};

template <>
struct describe<function_def_library> {
  using self = function_def_library;
  static constexpr std::tuple fields{
      field<&self::function>.number(1),
      field<&self::gradient>.number(2),
      field<&self::registered_gradients>.number(3),
  };
};

}  // namespace tenon
