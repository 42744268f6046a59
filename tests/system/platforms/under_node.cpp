// Loads a model in WebAssembly. Usage: under_node FOLDER

#include <tenon/load.hpp>
#include <tenon/safetensors.hpp>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

struct linear {
  tenon::tensor<float> weight;
  std::vector<double> bias;
};

namespace {

/// The numbers 0, 1, 2 and so on, as a weight that is large enough to be mapped and then a bias.
void write_model(const std::filesystem::path& path, const std::string& bias_extent) {
  const std::string header = R"({"weight": {"dtype": "F32", "shape": [4, 5000], "data_offsets": [0, 80000]},
      "bias": {"dtype": "F32", "data_offsets": [80000, 80016], "shape": [)" +
                             bias_extent + "]}}";
  const std::uint64_t length = header.size();
  std::vector<float> values(20'004);
  std::iota(values.begin(), values.end(), 0.F);
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&length), sizeof length) << header;
  file.write(reinterpret_cast<const char*>(values.data()), 80'016);
}

bool loads(const std::filesystem::path& path) {
  write_model(path, "4");
  linear model;
  tenon::params::load(tenon::safetensors::open(path), model);
  return model.weight.data()[15'002] == 15'002 &&
         model.bias == std::vector<double>{20'000, 20'001, 20'002, 20'003};
}

bool refuses_an_extent_past_32_bits(const std::filesystem::path& path) {
  write_model(path, "4294967300");
  try {
    static_cast<void>(tenon::safetensors::open(path));
  } catch (const tenon::error& failure) {
    return failure.code() == tenon::errc::limit && failure.where().path == "bias";
  }
  return false;
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) return 2;
  const auto path = std::filesystem::path(arguments[1]) / "model.safetensors";
  const bool passed = loads(path) && refuses_an_extent_past_32_bits(path);
  std::cout << (passed ? "The model loaded under Node.\n" : "FAILED: wrong values, or no error.\n");
  return passed ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
