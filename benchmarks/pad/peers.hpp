#pragma once

#include <tenon/pad/options.hpp>

#include <cstddef>
#include <functional>
#include <vector>

/// One padding of row-major floats (4 bytes) or uint8 (1 byte), by the same width before and after each axis.
struct job {
  std::size_t element_size = 4;
  std::vector<std::size_t> shape;
  std::vector<std::size_t> widths;
  tenon::pad_mode mode = tenon::pad_mode::constant;
  const void* input = nullptr;
  void* output = nullptr;
};

using task = std::function<void()>;

// Each does the job in that library's best form, with all set-up done beforehand, or is empty if it cannot.
task with_eigen(const job& work);
task with_xnnpack(const job& work);
task with_opencv(const job& work);
