// gpu PYTHON PEER.PY: a sharded model onto a GPU, beside threads that upload pinned pieces, and safetensors.
// The last needs a Python whose PyTorch has CUDA; set TENON_CUDA_PYTHON to it.

#include <tenon/adapters/cuda.hpp>
#include <tenon/params.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

#include "../support/python_peer.hpp"
#include "turns.hpp"

namespace {

using namespace loading;
using model = std::map<std::string, tenon::cuda::tensor<tenon::bfloat16>>;

constexpr std::size_t threads = 8;

void require_cuda(cudaError_t status) { report::require(status == cudaSuccess, cudaGetErrorString(status)); }

std::shared_ptr<void> upload_plainly(const paths& files) {
  const file_pieces pieces(files);
  void* memory = nullptr;
  require_cuda(cudaMalloc(&memory, pieces.size() * piece));
  std::atomic<std::size_t> next = 0;
  tenon::threads{threads}(threads, [&](std::size_t /*thread*/) {
    void* pinned = nullptr;
    require_cuda(cudaHostAlloc(&pinned, piece, cudaHostAllocDefault));
    for (std::size_t i = next++; i < pieces.size(); i = next++) {
      const std::size_t size = pieces.read(i, static_cast<char*>(pinned));
      require_cuda(cudaMemcpyAsync(static_cast<char*>(memory) + i * piece, pinned, size,
                                   cudaMemcpyHostToDevice, cudaStreamPerThread));
      require_cuda(cudaStreamSynchronize(cudaStreamPerThread));
    }
    require_cuda(cudaFreeHost(pinned));
  });
  return {memory, cudaFree};
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    std::puts("there is no GPU");
    return 77;  // Meson reports it as skipped.
  }
  const scratch_folder folder;
  const llama<tenon::bfloat16> source(16, 128'256);
  tenon::params::write(folder.path() / "model.safetensors.index.json", source.file(),
                       {.shard_bytes = 700'000'000});
  const paths files = folder.files(".safetensors");
  const contender load = loader<model>(folder.path(), {.parallel = tenon::threads(threads)});
  {
    const auto loaded = std::static_pointer_cast<model>(load());
    std::map<std::string, tenon::tensor<tenon::bfloat16>> on_host;
    for (const auto& [name, tensor] : *loaded) tenon::copy(tensor, on_host[name]);
    source.require_equal(on_host);
  }
  const contender plain = [&] { return upload_plainly(files); };
  const auto cached = race({load, plain}, {});
  const auto cold = race({load, plain}, {.memory = bytes_in(files), .cold = files});
  report::at_most("onto a GPU, cached", cached[0] / cached[1], 1.15);
  report::at_most("onto a GPU, cold", cold[0] / cold[1], 1.15);

  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is running.
  const char* const python = std::getenv("TENON_CUDA_PYTHON");
  if (python == nullptr) return 0;
  const python_peer peer(python, arguments[2]);
  const contender theirs = [&]() -> std::shared_ptr<void> {
    peer.run("load_cuda", folder.path(), source.file().entries().size());
    return {nullptr, [&](void* /*nothing*/) { peer.run("free", folder.path()); }};
  };
  const auto seconds = race({load, theirs}, {});
  report::at_least("cached, as fast as safetensors", seconds[1] / seconds[0], 3);
}
