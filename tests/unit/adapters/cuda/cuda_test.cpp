#include <tenon/adapters/cuda.hpp>
#include <tenon/load.hpp>
#include <tenon/safetensors.hpp>
#include <tenon/threads.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <thread>

#include "unit/params/weights/support.hpp"

using namespace testing;

namespace {

int gpu_count() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

bool has_context(int device) {
  unsigned flags = 0;
  int active = 0;
  const auto state = tenon::detail::driver_function<int(int, unsigned*, int*)>("cuDevicePrimaryCtxGetState");
  REQUIRE(state(device, &flags, &active) == 0);
  return active != 0;
}

tenon::tensor<float> on_host(const auto& on_gpu) {
  tenon::tensor<float> host;
  tenon::copy(on_gpu, host);
  return host;
}

}  // namespace

TEST_CASE("threads load a model onto the caller's GPU, and it is saved from there" *
          needs_system{gpu_count() > 0}) {
  const scratch_folder folder;
  const tenon::tensor<float> large = counting({1100, 1000});
  const tenon::tensor<float> scalar({}, {7});
  tenon::safetensors::write(folder / "m", {{"large", large}, {"empty", floats{}}, {"scalar", scalar}});
  REQUIRE(cudaSetDevice(gpu_count() - 1) == cudaSuccess);
  std::map<std::string, tenon::cuda::tensor<float>> model;
  tenon::params::load(tenon::safetensors::open(folder / "m"), model, {.parallel = tenon::threads(4)});
  REQUIRE(cudaSetDevice(0) == cudaSuccess);

  cudaPointerAttributes place{};
  REQUIRE(cudaPointerGetAttributes(&place, model["large"].data()) == cudaSuccess);
  CHECK(place.device == gpu_count() - 1);
  CHECK(on_host(model["scalar"]) == scalar);
  tenon::safetensors::write(
      folder / "copy", {{"large", model["large"]}, {"empty", model["empty"]}, {"scalar", model["scalar"]}});
  CHECK(read_file(folder / "copy") == read_file(folder / "m"));
  CHECK(tenon::detail::current_gpu() == 0);
}

TEST_CASE("a new thread makes no context on a GPU that the tensor is not on" *
          needs_system{gpu_count() > 1}) {
  REQUIRE(cudaSetDevice(0) == cudaSuccess);
  REQUIRE(cudaDeviceReset() == cudaSuccess);
  REQUIRE(cudaSetDevice(1) == cudaSuccess);
  const tenon::tensor<float> values = counting({1000});
  tenon::cuda::tensor<float> weight(values.shape());
  const tenon::cuda::tensor_view<float> view(weight.data(), weight.shape());
  CHECK(weight.device() == 1);
  tenon::tensor<float> back;
  std::thread([&] { tenon::params::load({{"w", values}}, view); }).join();
  std::thread([&] { back = on_host(weight); }).join();
  std::thread([&] { weight = {}; }).join();
  CHECK(back == values);
  CHECK_FALSE(has_context(0));
  REQUIRE(cudaSetDevice(0) == cudaSuccess);
}

TEST_CASE("a view fills a part of the program's memory, in its order" * needs_system{gpu_count() > 0}) {
  tenon::cuda::tensor<float> arena;
  tenon::copy(floats(8, -1), arena);
  tenon::copy(counting({2, 3}),
              tenon::cuda::tensor_view<float>(arena.data() + 1, {2, 3}, tenon::memory_order::column_major));
  CHECK(on_host(arena) == tenon::tensor<float>({8}, {-1, 0, 3, 1, 4, 2, 5, -1}));
  CHECK(on_host(tenon::cuda::tensor_view<const float>(arena.data() + 2, {2})) ==
        tenon::tensor<float>({2}, {3, 1}));
  CHECK(error_of([&] {
          tenon::copy(counting({3}), tenon::cuda::tensor_view<float>(arena.data(), {2}));
        }).code() == tenon::errc::shape_mismatch);
  floats host(2);
  CHECK(contains(
      message_of([&] { tenon::copy(counting({2}), tenon::cuda::tensor_view<float>(host.data(), {2})); }),
      "not in the memory of a GPU"));
}

TEST_CASE("a DLPack tensor on a GPU is filled through its offset and strides" *
          needs_system{gpu_count() > 0}) {
  tenon::cuda::tensor<float> arena;
  tenon::copy(floats(7, -1), arena);
  std::array<std::int64_t, 2> shape{2, 2};
  std::array<std::int64_t, 2> strides{3, 1};
  DLTensor described{arena.data(),   {kDLCUDA, 0}, 2, {kDLFloat, 32, 1}, shape.data(),
                     strides.data(), sizeof(float)};
  const tenon::tensor<float> values = counting({2, 2});
  tenon::params::load({{"w", values}}, tenon::cuda::dlpack_view(described));
  CHECK(on_host(arena) == tenon::tensor<float>({7}, {-1, 0, 1, -1, 2, 3, -1}));
  described.device.device_type = kDLCPU;
  CHECK(error_of([&] { return tenon::cuda::dlpack_view(described); }).code() ==
        tenon::errc::invalid_argument);
}

TEST_CASE("a GPU that is full gives an error" * needs_system{gpu_count() > 0}) {
  CHECK(error_of([] { return tenon::cuda::tensor<float>({std::size_t{1} << 42U}); }).code() ==
        tenon::errc::limit);
}
