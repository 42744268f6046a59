#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "heap_meter.hpp"

namespace {

bool metering = false;
std::ptrdiff_t held = 0;
std::ptrdiff_t peak = 0;

std::ptrdiff_t cost(void* block) {
  return static_cast<std::ptrdiff_t>(malloc_usable_size(block) + sizeof(std::size_t));
}

}  // namespace

void* operator new(std::size_t size) {
  void* const block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  if (metering) peak = std::max(peak, held += cost(block));
  return block;
}

void operator delete(void* block) noexcept {
  if (metering && block != nullptr) held -= cost(block);
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }

std::size_t peak_heap(const std::function<void()>& task) {
  held = peak = 0;
  metering = true;
  task();
  metering = false;
  return static_cast<std::size_t>(peak);
}
