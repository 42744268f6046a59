#pragma once

#include <tenon/cli/support/input_file.hpp>
#include <tenon/keras.hpp>

inline tenon::keras::read_options keras_options_for(const input_file& input) {
  return {.limits = input.limits(), .skip_checksums = input.options().skip_checksums};
}
