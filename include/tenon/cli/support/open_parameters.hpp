#pragma once

#include <tenon/cli/support/input_file.hpp>
#include <tenon/weights.hpp>

[[noreturn]] void refuse_plain_json(const input_file& input);

/// The tensors of any model or parameter file. Those of Keras get the names of their layers.
tenon::weight_file open_parameters(const input_file& input);
