#pragma once

// The layout of a program, and of the options that make one. Each framework gives them public names.

#include <tenon/base/progress.hpp>
#include <tenon/reflect/read_options.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace tenon::detail {

struct program_options {
  /// The names of values that the caller gives. The graph is cut there. Its own inputs need not be listed.
  std::vector<std::string> inputs{};
  /// The names of the values to compute; by default the graph's own outputs.
  std::vector<std::string> outputs{};
  /// Allows a constant to fill a tensor member by a conversion that can change values.
  bool allow_lossy = false;
  /// `ignore` passes over whatever the op structs do not name, and what tenon cannot use in the file.
  tenon::unknown unknown = unknown::error;
  tenon::limits limits{};
  progress_callback progress{};  ///< Follows the parsing of the file.
};

template <class Registry>
struct program_step {
  std::string name;
  std::size_t node;
  typename Registry::variant op;
};

/// A graph that is ready to run. Each edge leads to an input, a constant or a step, never to an Identity.
template <class Registry, class Input, class Constant, class Output>
struct basic_program {
  std::size_t node_count = 0;  ///< Every `node` is below this.
  std::vector<Input> inputs{};
  std::vector<Constant> constants{};
  std::vector<program_step<Registry>> steps{};  ///< In running order.
  std::vector<Output> outputs{};
};

}  // namespace tenon::detail
