#pragma once

#include <tenon/cli/support/input_file.hpp>
#include <tenon/weights.hpp>

[[noreturn]] void refuse_plain_json(const input_file& input);

/// The tensors of any model or parameter file. Those of Keras get the names of their layers.
tenon::weight_file open_parameters(const input_file& input);

/// The same, but a TensorFlow graph gives its constants.
tenon::weight_file open_stored_tensors(const input_file& input);

/// `file`, with one entry of floats in place of the parts of each quantized weight.
tenon::weight_file with_plain_weights(const tenon::weight_file& file);

inline tenon::weight_file open_plain_tensors(const input_file& input) {
  return with_plain_weights(open_stored_tensors(input));
}
