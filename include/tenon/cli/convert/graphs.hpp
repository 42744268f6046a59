#pragma once

#include <tenon/cli/convert/request.hpp>
#include <tenon/cli/support/input_file.hpp>

/// Whether the output is a whole ONNX model or TensorFlow graph, and not only its tensors.
bool converts_a_model(const input_file& input, const convert_request& asked);

void convert_model(const input_file& input, const convert_request& asked);
