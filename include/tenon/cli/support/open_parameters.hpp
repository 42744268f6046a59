#pragma once

#include <tenon/cli/support/input_file.hpp>
#include <tenon/weights.hpp>

[[noreturn]] void refuse_plain_json(const input_file& input);

/// The tensors of any model or parameter file. Those of Keras get the names of their layers.
tenon::weight_file open_parameters(const input_file& input);

/// The same, but a TensorFlow graph gives its constants.
tenon::weight_file open_stored_tensors(const input_file& input);

inline tenon::weight_file open_plain_tensors(const input_file& input) {
  return open_stored_tensors(input).dequantized();
}
