#pragma once

#include <tenon/cli/support/input_file.hpp>

/// With any of these, a model gets structs for its tensors, and not for its layers or ops.
struct tensor_choices {
  bool weights = false;
  bool views = false;        ///< The tensors point into the file.
  bool dequantized = false;  ///< A quantized weight gets one member, and not one for each part.
};

/// `--structs`.
void print_structs(const input_file& input, const tensor_choices& asked);
