#pragma once

#include <tenon/models/tensorflow/schema/data_type.hpp>
#include <tenon/models/tensorflow/schema/tensor_proto.hpp>
#include <tenon/reflect.hpp>

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace tenon {

struct attr_list;
struct name_attr_list;

/// At most one member is set. The large ones are boxed because a graph holds many attributes.
struct attr_value {
  box<attr_list> list{};
  box<bytes> s{};
  std::optional<std::int64_t> i{};
  std::optional<float> f{};
  std::optional<bool> b{};
  std::optional<data_type> type{};
  box<tensor_shape_proto> shape{};
  box<tensor_proto> tensor{};
  box<std::string> placeholder{};
  box<name_attr_list> func{};

  bool operator==(const attr_value&) const = default;
};

/// A function, with values for its attributes.
struct name_attr_list {
  std::string name{};
  std::map<std::string, attr_value> attr{};

  bool operator==(const name_attr_list&) const = default;
};

struct attr_list {
  std::vector<bytes> s{};
  std::vector<std::int64_t> i{};
  std::vector<float> f{};
  std::vector<bool> b{};
  std::vector<data_type> type{};
  std::vector<tensor_shape_proto> shape{};
  std::vector<tensor_proto> tensor{};
  std::vector<name_attr_list> func{};

  bool operator==(const attr_list&) const = default;
};

template <>
struct describe<attr_list> {
  using self = attr_list;
  static constexpr std::tuple fields{
      field<&self::s>.number(2),      field<&self::i>.number(3),    field<&self::f>.number(4),
      field<&self::b>.number(5),      field<&self::type>.number(6), field<&self::shape>.number(7),
      field<&self::tensor>.number(8), field<&self::func>.number(9),
  };
};

template <>
struct describe<attr_value> {
  using self = attr_value;
  static constexpr std::tuple fields{
      field<&self::list>.number(1),  field<&self::s>.number(2),      field<&self::i>.number(3),
      field<&self::f>.number(4),     field<&self::b>.number(5),      field<&self::type>.number(6),
      field<&self::shape>.number(7), field<&self::tensor>.number(8), field<&self::placeholder>.number(9),
      field<&self::func>.number(10),
  };
  static constexpr std::tuple oneofs{one_of<&self::list, &self::s, &self::i, &self::f, &self::b, &self::type,
                                            &self::shape, &self::tensor, &self::placeholder, &self::func>};
};

template <>
struct describe<name_attr_list> {
  using self = name_attr_list;
  static constexpr std::tuple fields{field<&self::name>.number(1), field<&self::attr>.number(2)};
};

}  // namespace tenon
