#pragma once

// Memory for tensors. Touching new memory for the first time costs more than filling it, unless its pages are
// huge.

#include <tenon/base/compiler.hpp>

#include <cstddef>
#include <memory>
#include <new>

namespace tenon::detail {

inline constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// Asks for huge pages if the block has at least `least` bytes. By default that is a size which is always
/// fresh memory, while a smaller block is usually reused. It is only a hint: nothing depends on its success.
TENON_DECL void prefer_huge_pages(void* block, std::size_t size, std::size_t least = std::size_t{32} << 20U);

/// Destroys and frees what `make_aligned` gave.
template <class T>
struct aligned_deleter {
  std::size_t count = 0;

  /// Enough for the widest vector register. A large block starts on a huge page, so that it wastes none.
  [[nodiscard]] std::align_val_t alignment() const {
    constexpr std::size_t least = alignof(T) > 64 ? alignof(T) : 64;
    return std::align_val_t{count * sizeof(T) >= huge_page ? huge_page : least};
  }

  void operator()(T* items) const {
    std::destroy_n(items, count);
    ::operator delete(items, alignment());
  }
};

template <class T>
using aligned_array = std::unique_ptr<T[], aligned_deleter<T>>;

/// Numbers are left uninitialized. `count * sizeof(T)` must not overflow.
template <class T>
aligned_array<T> make_aligned(std::size_t count) {
  const aligned_deleter<T> deleter{count};
  T* const items = static_cast<T*>(::operator new(count * sizeof(T), deleter.alignment()));
  prefer_huge_pages(items, count * sizeof(T), huge_page);
  try {
    std::uninitialized_default_construct_n(items, count);
  } catch (...) {
    ::operator delete(items, deleter.alignment());
    throw;
  }
  return {items, deleter};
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
