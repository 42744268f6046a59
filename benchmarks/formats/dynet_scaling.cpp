// How the time to read a DyNet file piece by piece grows when the file is ten times as large.

#include <tenon/dynet.hpp>

#include <cstddef>
#include <functional>
#include <limits>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "../params/report.hpp"
#include "../support/timing.hpp"

namespace {

namespace dynet = tenon::dynet;
using tensor = tenon::tensor<float>;
using task = std::function<void()>;

template <class Saved>
dynet::loader loader_of(const Saved& saved) {
  std::stringstream text;
  dynet::saver(text).save(saved);
  return dynet::loader(text);
}

task populating_each(std::size_t count) {
  dynet::collection<tensor> model;
  std::vector<dynet::collection<tensor>> layers;
  for (std::size_t i = 0; i < count; ++i) {
    layers.push_back(model.add_subcollection("layer"));
    layers.back().add_parameter(tensor({4, 4}), "W");
    layers.back().add_parameter(tensor({4}), "b").value[0] = static_cast<float>(i);
  }
  return [loader = loader_of(model), layers]() mutable {
    for (std::size_t i = 0; i < layers.size(); ++i) {
      float& first_bias = layers[i].parameters()[1]->value[0];
      first_bias = -1;
      loader.populate(layers[i], layers[i].name());
      report::require(first_bias == static_cast<float>(i), "a layer has another's values");
    }
  };
}

task reading_each_row(std::size_t rows) {
  constexpr std::size_t width = 10;
  dynet::lookup_parameter<tensor> table{"/t", tensor({width, rows}, tenon::memory_order::column_major)};
  for (std::size_t row = 0; row < rows; ++row) table.value[row * width] = static_cast<float>(row);
  table.value[1] = -std::numeric_limits<float>::infinity();
  return [loader = loader_of(table), rows] {
    std::vector<float> entry;
    for (std::size_t row = 0; row < rows; ++row) {
      loader.read_entry("/t", row, entry);
      report::require(entry[0] == static_cast<float>(row), "a row has another's values");
    }
  };
}

void compare(const char* what, task (*make)(std::size_t), std::size_t size) {
  const std::vector<double> seconds = timing::median_seconds({make(size), make(10 * size)});
  report::at_most(what, seconds[1] / seconds[0], 12);
}

}  // namespace

int main() {
  compare("populate of each of 10,000 sub-collections, to 1,000", populating_each, 1000);
  compare("read_entry of each of 20,000 rows with a -inf, to 2,000", reading_each_row, 2000);
}
