#pragma once

#include <tenon/tensorflow.hpp>

#include <filesystem>

#include "../model_kind.hpp"

/// A TensorFlow.js graph model has both a graph and parameters, so there the output decides.
inline bool converts_a_graph(const std::filesystem::path& input, const std::filesystem::path& output) {
  return has_graph_extension(input) || has_graph_extension(output) ||
         (lower_case_extension(output) == ".json" && kind_of(input) == model_kind::graph);
}

/// The weights of a TensorFlow.js model move into its constants.
inline void convert_graph(const std::filesystem::path& input, const std::filesystem::path& output) {
  tenon::tensorflow::write_graph(output, tenon::tensorflow::read_graph(input));
}
