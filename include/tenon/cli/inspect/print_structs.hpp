#pragma once

#include <tenon/cli/support/input_file.hpp>

/// `--structs`. With `weights`, a model gets structs for its tensors, and not for its layers or ops. With
/// `views` it does too, and they point into the file.
void print_structs(const input_file& input, bool weights, bool views);
