// The program whose size `program_size` gives.

#include <tenon/load.hpp>
#include <tenon/safetensors.hpp>

#include <vector>

struct linear {
  tenon::tensor<float> weight;
  std::vector<float> bias;
};

int main(int count, char** arguments) try {
  linear model;
  tenon::params::load(tenon::safetensors::open(arguments[count - 1]), model);
  return model.bias.empty() ? 1 : 0;
} catch (const tenon::error&) {
  return 2;
}
