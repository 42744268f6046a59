#pragma once

#include <tenon/graph.hpp>
#include <tenon/graph/program.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenon::tensorflow {

/// `.inputs` are names of nodes. `.outputs` are `name`, `name:1` or keys of the signature. By default, the
/// outputs are those of the signature, or else the nodes that no other node uses.
using read_options = detail::program_options;

/// A value that the caller gives, as output 0 of `node`.
struct graph_input {
  std::string name{};
  std::string key{};  ///< In the signature; the name if there is none.
  std::size_t node = 0;
  data_type dtype = data_type::DT_INVALID;           ///< As a Placeholder declares it.
  std::optional<std::vector<std::int64_t>> shape{};  ///< -1 for an unknown axis; absent for an unknown rank.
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
using step = detail::program_step<Registry>;

template <class Registry>
using program = detail::basic_program<Registry, graph_input, constant, graph_output>;

}  // namespace tenon::tensorflow
