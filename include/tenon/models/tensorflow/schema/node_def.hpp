#pragma once

#include <tenon/models/tensorflow/schema/attr_value.hpp>
#include <tenon/models/tensorflow/schema/full_type.hpp>
#include <tenon/reflect.hpp>

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace tenon {

struct node_debug_info {
  std::vector<std::string> original_node_names{};
  std::vector<std::string> original_func_names{};

  bool operator==(const node_debug_info&) const = default;
};

struct node_def {
  std::string name{};
  std::string op{};
  std::vector<std::string> input{};  ///< `node`, `node:output`, or `^node` for a control edge.
  std::string device{};
  std::map<std::string, attr_value> attr{};
  box<node_debug_info> experimental_debug_info{};
  box<full_type_def> experimental_type{};

  bool operator==(const node_def&) const = default;
};

template <>
struct describe<node_debug_info> {
  using self = node_debug_info;
  static constexpr std::tuple fields{field<&self::original_node_names>.number(1),
                                     field<&self::original_func_names>.number(2)};
};

template <>
struct describe<node_def> {
  using self = node_def;
  static constexpr std::tuple fields{
      field<&self::name>.number(1),
      field<&self::op>.number(2),
      field<&self::input>.number(3),
      field<&self::device>.number(4),
      field<&self::attr>.number(5),
      field<&self::experimental_debug_info>.number(6),
      field<&self::experimental_type>.number(7),
  };
};

}  // namespace tenon
