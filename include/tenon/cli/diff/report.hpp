#pragma once

#include <tenon/cli/diff/comparison.hpp>

/// Both also list the values that differ.
void print_report(const compared_files& files, const comparison& found);
void print_json_report(const compared_files& files, const comparison& found);
