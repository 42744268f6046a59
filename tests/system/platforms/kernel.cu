// What a file with CUDA kernels may include. It is compiled, and not run.

#include <tenon/adapters/cuda.hpp>
#include <tenon/params.hpp>
#include <tenon/safetensors.hpp>
#include <tenon/tensor.hpp>

#include <vector>

struct layer {
  tenon::cuda::tensor<float> weight;
  tenon::tensor<tenon::float16> bias;
};

static_assert(tenon::detail::member_name<layer, 0> == "weight" && tenon::detail::member_name<layer, 1> == "bias");

struct network {
  std::vector<layer> layers;
};

__global__ void halve(float* values) { values[threadIdx.x] /= 2; }

void load_and_halve(const char* path, network& model, tenon::cuda::tensor<float>& extra) {
  tenon::params::load(path, model);
  tenon::safetensors::open(path).read("extra", extra);
  halve<<<1, 32>>>(model.layers.at(0).weight.data());
}
