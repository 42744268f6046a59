// The calls of the CUDA runtime that the adapter makes, for a machine with two GPUs of 64 MB that does not
// exist. Their addresses cannot be read or written, and a copy arrives only when its stream is synchronized.
// Each call that needs a context makes one on the current GPU.

#include <cuda_runtime_api.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iterator>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

namespace {

struct allocation {
  int device;
  std::vector<char> bytes;
};

struct queued_copy {
  void* to;
  const void* from;
  std::size_t size;
};

std::mutex mutex;
std::map<const char*, allocation, std::less<>> allocations;
thread_local int current_device = 0;
thread_local std::vector<queued_copy> stream;
thread_local bool has_context = false;
std::array<std::atomic<bool>, 2> contexts{};

void use_context() {
  has_context = true;
  contexts.at(static_cast<std::size_t>(current_device)) = true;
}

int current_context(void** context) {
  *context = has_context ? &contexts : nullptr;
  return 0;
}

int context_state(int device, unsigned* /*flags*/, int* active) {
  *active = contexts.at(static_cast<std::size_t>(device)) ? 1 : 0;
  return 0;
}

/// The bytes behind an address of the current GPU, or of any if `device` is given. Null if there are none.
char* behind(const void* address, std::size_t size, int* device = nullptr) {
  const std::scoped_lock lock(mutex);
  const char* const place = static_cast<const char*>(address);
  const auto after = allocations.upper_bound(place);
  if (after == allocations.begin()) return nullptr;
  allocation& found = std::prev(after)->second;
  const auto offset = static_cast<std::size_t>(place - std::prev(after)->first);
  if (offset + size > found.bytes.size() || (device == nullptr && found.device != current_device))
    return nullptr;
  if (device != nullptr) *device = found.device;
  return found.bytes.data() + offset;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cudaError_t cudaGetLastError() { return cudaSuccess; }

const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorMemoryAllocation ? "out of memory" : "invalid argument";
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 2;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  current_device = device;
  use_context();
  return cudaSuccess;
}

cudaError_t cudaDeviceReset() {
  contexts.at(static_cast<std::size_t>(current_device)) = false;
  return cudaSuccess;
}

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned /*version*/,
                                             unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* /*result*/) {
#elif CUDART_VERSION >= 12000
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long /*flags*/,
                                    cudaDriverEntryPointQueryResult* /*result*/) {
#else
cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long /*flags*/) {
#endif
  *function = std::string_view(name) == "cuCtxGetCurrent" ? reinterpret_cast<void*>(&current_context)
                                                          : reinterpret_cast<void*>(&context_state);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** address, std::size_t size) {
  use_context();
  if (size > std::size_t{64} << 20U) return cudaErrorMemoryAllocation;
  *address = ::mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::scoped_lock lock(mutex);
  allocations[static_cast<char*>(*address)] = {current_device, std::vector<char>(size)};
  return cudaSuccess;
}

cudaError_t cudaFree(void* address) {
  use_context();
  const std::scoped_lock lock(mutex);
  ::munmap(address, allocations.extract(static_cast<char*>(address)).mapped().bytes.size());
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** address, std::size_t size, unsigned /*flags*/) {
  use_context();
  *address = std::malloc(size);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* address) {
  use_context();
  std::free(address);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  use_context();
  const bool is_on_gpu = behind(address, 1, &attributes->device) != nullptr;
  attributes->type = is_on_gpu ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered;
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  use_context();
  const bool uploads = kind == cudaMemcpyHostToDevice;
  const queued_copy copy{uploads ? behind(to, size) : to, uploads ? from : behind(from, size), size};
  if (copy.to == nullptr || copy.from == nullptr) return cudaErrorInvalidValue;
  stream.push_back(copy);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
  use_context();
  for (const queued_copy& copy : stream) std::memcpy(copy.to, copy.from, copy.size);
  stream.clear();
  return cudaSuccess;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
