#pragma once

#include <tenon/cli/support/input_file.hpp>
#include <tenon/weights.hpp>

/// Lists the tensors, then the other values and the totals. Numbers that are stored as text have no size.
/// Unless `all` is set, repeated layers share a line.
void print_parameters(const tenon::weight_file& file, bool stored_as_text, bool all);

/// For a JSON file that holds no model.
void summarize_json(const input_file& input, bool all);
