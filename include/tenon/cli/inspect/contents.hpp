#pragma once

// The modes of `inspect` that read the tensors' values, or write JSON.

#include <tenon/cli/support/input_file.hpp>

#include <string>

/// `--check`. Gives whether every tensor could be read, and has only finite values.
bool check_tensors(const input_file& input, bool as_json);

/// `--json`
void print_json_listing(const input_file& input);

/// `--print`. `name` is a tensor's name or a value's key.
void print_named(const input_file& input, const std::string& name, bool all);
