#pragma once

#include <tenon/formats/tflite/model.hpp>
#include <tenon/graph/wiring.hpp>

#include <cstdint>
#include <vector>

namespace tenon::detail {

struct tflite_node {
  node_role role = node_role::nothing;  ///< A variable is an input, and an op that is not needed is nothing.
  std::uint32_t subgraph = 0;
  std::uint32_t position = 0;  ///< In the subgraph: a step's among the ops, any other's among the tensors.
  std::uint32_t place = 0;     ///< Among the plan's steps or constants.
};

/// Leads from the nodes of a program back to the file, so that a tensor is described only if someone asks.
struct tflite_nodes {
  tflite_model model;
  limits bounds;
  std::vector<tflite_node> list{};
};

}  // namespace tenon::detail
