#pragma once

#include <tenon/cli/support/input_file.hpp>

#include <string>
#include <vector>

/// A schema need not state its syntax, so a .proto file of no known kind is one too.
bool is_schema(const input_file& input);

/// `--structs` for a .proto file.
void print_schema_structs(const input_file& input, const std::vector<std::string>& import_folders);
