#pragma once

#include <tenon/reflect.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace tenon {

struct file_line_col {
  std::optional<std::int32_t> file_index{};
  std::optional<std::int32_t> line{};
  std::optional<std::int32_t> col{};
  std::optional<std::string> func{};
  std::optional<std::string> code{};

  bool operator==(const file_line_col&) const = default;
};

struct stack_trace {
  std::vector<file_line_col> file_line_cols{};
  std::vector<std::uint64_t> frame_id{};

  bool operator==(const stack_trace&) const = default;
};

/// Where in the program that built the graph each node was made.
struct graph_debug_info {
  std::vector<std::string> files{};
  std::map<std::string, stack_trace> traces{};
  std::map<std::uint64_t, file_line_col> frames_by_id{};
  std::map<std::string, std::uint64_t> name_to_trace_id{};
  std::map<std::uint64_t, stack_trace> traces_by_id{};

  bool operator==(const graph_debug_info&) const = default;
};

template <>
struct describe<file_line_col> {
  using self = file_line_col;
  static constexpr std::tuple fields{
      field<&self::file_index>.number(1), field<&self::line>.number(2), field<&self::col>.number(3),
      field<&self::func>.number(4),       field<&self::code>.number(5),
  };
};

template <>
struct describe<stack_trace> {
  using self = stack_trace;
  static constexpr std::tuple fields{field<&self::file_line_cols>.number(1),
                                     field<&self::frame_id>.number(2).fixed()};
};

template <>
struct describe<graph_debug_info> {
  using self = graph_debug_info;
  static constexpr std::tuple fields{
      field<&self::files>.number(1),
      field<&self::traces>.number(2),
      field<&self::frames_by_id>.number(4).fixed(),
      field<&self::name_to_trace_id>.number(5).fixed(),
      field<&self::traces_by_id>.number(6).fixed(),
  };
};

}  // namespace tenon
