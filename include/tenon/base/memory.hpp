#pragma once

// Memory for tensors. Touching new memory for the first time costs more than filling it, unless its pages are
// huge.

#include <tenon/base/compiler.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <new>

namespace tenon::detail {

inline constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// A piece of this size is still in the cache after it has been read, so using it costs no second trip to
/// memory.
inline constexpr std::size_t cached_bytes = std::size_t{1} << 18U;

/// Asks for huge pages if the block has at least `least` bytes. By default that is a size which is always
/// fresh memory, while a smaller block is usually reused. It is only a hint: nothing depends on its success.
TENON_DECL void prefer_huge_pages(void* block, std::size_t size, std::size_t least = std::size_t{32} << 20U);

/// Destroys and frees what `make_aligned` gave.
template <class T>
struct aligned_deleter {
  void* block = nullptr;
  std::size_t count = 0;

  void operator()(T* items) const {
    std::destroy_n(items, count);
    ::operator delete(block);
  }
};

template <class T>
using aligned_array = std::unique_ptr<T[], aligned_deleter<T>>;

/// The items are aligned for the widest vector register. A large array starts on a huge page, so that all of
/// it can have such pages. Numbers are left uninitialized. Their size must fit a `std::ptrdiff_t`.
template <class T>
aligned_array<T> make_aligned(std::size_t count) {
  const std::size_t size = count * sizeof(T);
  const std::size_t alignment = size >= huge_page ? huge_page : std::max(alignof(T), std::size_t{64});
  // The aligned `operator new` is several times as slow in glibc.
  std::size_t space = size + alignment;
  void* start = ::operator new(space);
  aligned_array<T> items(static_cast<T*>(start), {start});
  std::align(alignment, size, start, space);
  prefer_huge_pages(start, size, huge_page);
  std::uninitialized_default_construct_n(static_cast<T*>(start), count);
  return {static_cast<T*>(start), {items.release(), count}};
}

/// Bytes that are reused for one piece of work after another.
class scratch_bytes {
 public:
  /// At least `size` bytes. What they held before may be lost.
  [[nodiscard]] std::byte* at_least(std::size_t size) {
    if (!bytes_ || size > bytes_.get_deleter().count) {
      bytes_.reset();
      bytes_ = make_aligned<std::byte>(size);
    }
    return bytes_.get();
  }

 private:
  aligned_array<std::byte> bytes_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/base/memory.ipp>
#endif
