#pragma once

#include <tenon/base/progress.hpp>
#include <tenon/graph.hpp>
#include <tenon/reflect/read_options.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenon::tensorflow {

struct read_options {
  /// The nodes whose values the caller gives, such as `name`. Placeholders need not be listed.
  std::vector<std::string> inputs{};
  /// `name` or `name:1`. By default those of the signature, or else the nodes that no other node names.
  std::vector<std::string> outputs{};
  /// Allows a constant to fill a tensor member by a conversion that can change values.
  bool allow_lossy = false;
  /// `ignore` passes over attributes and inputs that op structs do not name, and fields that GraphDef lacks.
  tenon::unknown unknown = unknown::error;
  tenon::limits limits{};
  progress_callback progress{};  ///< Of parsing the file.
};

/// A value that the caller gives, as output 0 of `node`.
struct graph_input {
  std::string name{};
  std::string key{};  ///< In the signature; the name if there is none.
  std::size_t node = 0;
  data_type dtype = data_type::DT_INVALID;           ///< As a Placeholder declares it.
  std::optional<std::vector<std::int64_t>> shape{};  ///< -1 where unknown; absent if the rank is.
};

struct graph_output {
  std::string name{};  ///< Without `:0`.
  std::string key{};   ///< In the signature; the name if there is none.
  edge from{};
};

/// Output 0 of `node`.
struct constant {
  std::string name{};
  std::size_t node = 0;
  any_tensor value{};
};

template <class Registry>
struct step {
  std::string name;
  std::size_t node;
  typename Registry::variant op;
};

/// A graph that is ready to run. Each edge leads to an input, a constant or a step, never to an Identity.
template <class Registry>
struct program {
  std::size_t node_count = 0;  ///< Every `node` is below this.
  std::vector<graph_input> inputs{};
  std::vector<constant> constants{};
  std::vector<step<Registry>> steps{};  ///< In running order.
  std::vector<graph_output> outputs{};
};

}  // namespace tenon::tensorflow
