#pragma once

// A model laid out as a program, before any struct is filled.

#include <tenon/formats/tflite/schema.hpp>
#include <tenon/graph/edge.hpp>
#include <tenon/models/tflite/nodes.hpp>
#include <tenon/models/tflite/program.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

struct tflite_builtin;

/// An OperatorCode of the file.
struct tflite_op {
  std::string name;
  int version = 1;
  bool is_custom = false;
  const tflite_builtin* builtin = nullptr;
  bool calls_subgraphs = false;
  std::optional<std::size_t> kind{};  ///< The position in the registry of its struct.
};

struct tflite_step {
  tflite_operator table;
  std::string_view name;  ///< Of its first output. It may be empty.
  std::size_t first_edge = 0;
  std::uint32_t input_count = 0;
  std::uint32_t output_count = 0;
  std::uint32_t op = 0;
  bool is_quantized = false;  ///< An input or output that is no constant is.
  bool later_output_is_read = false;
};

struct tflite_planned_graph {
  std::vector<tflite::graph_input> inputs{};
  std::vector<std::size_t> steps{};  ///< Their nodes.
  std::vector<tflite::graph_output> outputs{};
};

struct tflite_layout {
  std::vector<tflite_op> ops{};
  std::vector<tflite_planned_graph> graphs{};  ///< By their index in the file. Those not needed are empty.
  std::size_t main = 0;
  std::vector<tflite_step> steps{};
  std::vector<edge> edges{};  ///< The inputs of all the steps.
  std::vector<tflite::constant> constants{};
  std::vector<tflite::graph_input> variables{};
};

/// `CONV_2D#3` for a step whose output has no name.
inline std::string tflite_step_name(const tflite_layout& layout, const tflite_node& node) {
  const tflite_step& step = layout.steps[node.place];
  return step.name.empty() ? text_from({layout.ops[step.op].name, "#", node.position})
                           : std::string(step.name);
}

}  // namespace tenon::detail
