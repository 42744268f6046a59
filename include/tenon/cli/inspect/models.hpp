#pragma once

#include <tenon/cli/support/input_file.hpp>
#include <tenon/weights.hpp>

#include <filesystem>
#include <optional>

/// Prints the file's graph or layers, if it has any. Gives the tensors that are still to be listed.
std::optional<tenon::weight_file> summarize_model(const input_file& input);

/// `--dot`
void print_drawing(const input_file& input);

/// `--pbtxt`
void print_canonical_text(const input_file& input);

/// `--stats`
void print_timed_run(const input_file& input, const std::filesystem::path& statistics, bool as_drawing);
