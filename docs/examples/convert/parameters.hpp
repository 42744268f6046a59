#pragma once

#include <tenon/params.hpp>

#include <filesystem>

/// Opening reads only the index, and writing takes one tensor at a time, so a model need not fit in memory.
inline void convert_parameters(const std::filesystem::path& input, const std::filesystem::path& output,
                               bool allow_lossy) {
  tenon::params::write(output, tenon::params::open(input, {.gradients = true}), {.allow_lossy = allow_lossy});
}
