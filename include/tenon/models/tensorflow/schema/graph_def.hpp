#pragma once

#include <tenon/models/tensorflow/schema/function_def.hpp>
#include <tenon/models/tensorflow/schema/graph_debug_info.hpp>
#include <tenon/models/tensorflow/schema/node_def.hpp>
#include <tenon/reflect.hpp>

#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

namespace tenon {

struct version_def {
  std::int32_t producer = 0;
  std::int32_t min_consumer = 0;
  std::vector<std::int32_t> bad_consumers{};

  bool operator==(const version_def&) const = default;
};

/// TensorFlow's GraphDef.
struct graph_def {
  std::vector<node_def> node{};
  std::optional<function_def_library> library{};
  std::int32_t version = 0;  ///< The oldest files have this instead of `versions`.
  std::optional<version_def> versions{};
  std::optional<graph_debug_info> debug_info{};

  bool operator==(const graph_def&) const = default;
};

template <>
struct describe<version_def> {
  using self = version_def;
  static constexpr std::tuple fields{
      field<&self::producer>.number(1),
      field<&self::min_consumer>.number(2),
      field<&self::bad_consumers>.number(3),
  };
};

template <>
struct describe<graph_def> {
  using self = graph_def;
  static constexpr std::tuple fields{
      field<&self::node>.number(1),     field<&self::library>.number(2),    field<&self::version>.number(3),
      field<&self::versions>.number(4), field<&self::debug_info>.number(5),
  };
};

}  // namespace tenon
