#pragma once

#include <tenon/base/memory.hpp>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <cstddef>
#include <memory>

namespace tenon::detail {

// Only Linux takes such a hint. On Windows, large pages need a privilege.
TENON_DECL void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t size,
                                  [[maybe_unused]] std::size_t least) {
#ifdef MADV_HUGEPAGE
  if (size < least) return;
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  if (std::align(page, page, block, size) != nullptr) ::madvise(block, size, MADV_HUGEPAGE);
#endif
}

}  // namespace tenon::detail
