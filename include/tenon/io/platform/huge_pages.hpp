#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace tenon::detail {

/// A very large block comes fresh from the system, with a fault for each page, where a smaller one is
/// reused memory. Huge pages narrow that gap. It is only a hint: nothing depends on its success.
inline void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  if (size >= 16 * huge_page && std::align(huge_page, huge_page, block, size) != nullptr) {
    ::madvise(block, size / huge_page * huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace tenon::detail
