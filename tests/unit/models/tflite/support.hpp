#pragma once

#include <tenon/tflite.hpp>

#include <support/testing.hpp>

#include <filesystem>
#include <string>
#include <vector>

inline std::filesystem::path fixture(const std::string& name) {
  return testing::source("tests/unit/models/tflite/fixtures") / (name + ".tflite");
}

template <class T = float>
std::vector<T> values_of(const tenon::stored_view& view) {
  tenon::tensor<T> copied;
  tenon::copy(view, copied);
  return {copied.begin(), copied.end()};
}
