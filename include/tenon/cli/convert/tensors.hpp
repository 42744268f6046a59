#pragma once

#include <tenon/cli/convert/request.hpp>
#include <tenon/cli/support/input_file.hpp>

#include <string>

/// Opening reads only the index, and writing takes one tensor at a time, so a model need not fit in memory.
/// Returns the remark about the values that were left out.
std::string convert_tensors(const input_file& input, const convert_request& asked);

/// Such as ".safetensors, .gguf".
std::string tensor_extensions();
