// The calls of the CUDA runtime that the adapter makes, for a machine with two GPUs of 64 MB that does not
// exist. Their addresses cannot be read or written, and a copy arrives only when its stream is synchronized.

#include <cuda_runtime_api.h>
#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iterator>
#include <map>
#include <mutex>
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
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** address, std::size_t size) {
  if (size > std::size_t{64} << 20U) return cudaErrorMemoryAllocation;
  *address = ::mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::scoped_lock lock(mutex);
  allocations[static_cast<char*>(*address)] = {current_device, std::vector<char>(size)};
  return cudaSuccess;
}

cudaError_t cudaFree(void* address) {
  const std::scoped_lock lock(mutex);
  ::munmap(address, allocations.extract(static_cast<char*>(address)).mapped().bytes.size());
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** address, std::size_t size, unsigned /*flags*/) {
  *address = std::malloc(size);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* address) {
  std::free(address);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* address) {
  const bool is_on_gpu = behind(address, 1, &attributes->device) != nullptr;
  attributes->type = is_on_gpu ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered;
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  const bool uploads = kind == cudaMemcpyHostToDevice;
  const queued_copy copy{uploads ? behind(to, size) : to, uploads ? from : behind(from, size), size};
  if (copy.to == nullptr || copy.from == nullptr) return cudaErrorInvalidValue;
  stream.push_back(copy);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
  for (const queued_copy& copy : stream) std::memcpy(copy.to, copy.from, copy.size);
  stream.clear();
  return cudaSuccess;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
