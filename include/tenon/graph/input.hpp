#pragma once

#include <tenon/error.hpp>
#include <tenon/graph/edge.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace tenon {

/// As a member of an op struct: the data input at `Index`, which counts from the back if it is negative.
template <int Index, class Value = void>
struct input {
  edge from{};
  std::optional<Value> value{};  ///< Absent if the input is computed at run time.
};

template <int Index>
struct input<Index, void> {
  edge from{};
};

/// The data inputs from `Start` up to `End`, which is not included. An `End` of 0 takes all the rest.
template <int Start, int End = 0>
struct inputs {
  static_assert(End == 0 || (Start < 0) != (End < 0) || Start < End,
                "tenon: in tenon::inputs<Start, End>, End comes after Start, or is 0 for all the rest");

  std::vector<edge> from{};
};

namespace detail {

/// Positions among the data inputs of a node.
struct input_range {
  std::size_t first;
  std::size_t last;  ///< Not included.
};

/// The range among `count` inputs; nothing if there are too few.
inline std::optional<input_range> range_in(std::size_t count, int start, int end) {
  const auto size = static_cast<std::ptrdiff_t>(count);
  const std::ptrdiff_t first = start < 0 ? size + start : start;
  const std::ptrdiff_t last = end <= 0 ? size + end : end;
  if (first < 0 || first > last || last > size) return std::nullopt;
  return input_range{static_cast<std::size_t>(first), static_cast<std::size_t>(last)};
}

inline std::optional<std::size_t> position_in(std::size_t count, int index) {
  const auto rest = range_in(count, index, 0);
  return rest && rest->first < count ? std::optional(rest->first) : std::nullopt;
}

TENON_COLD inline error missing_input(std::size_t count, int index) {
  return {errc::missing, "input " + std::to_string(index) + " is missing: the node has " +
                             std::to_string(count) + (count == 1 ? " data input" : " data inputs")};
}

}  // namespace detail
}  // namespace tenon
