#pragma once

#include <tenon/base/compiler.hpp>

#include <cstddef>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

namespace tenon::detail {

TENON_NOINLINE inline void* allocate_items(std::size_t count, std::size_t item_bytes) {
  std::ptrdiff_t bytes = 0;
  if (multiply_overflows(count, item_bytes, bytes)) throw std::bad_alloc();
  return ::operator new(static_cast<std::size_t>(bytes));
}

/// The part of `std::vector` that the engines need for their own lists. For each type of item, it compiles to
/// a few functions, where `std::vector` compiles to some eighty.
template <class T>
class light_vector {
  static_assert(alignof(T) <= alignof(std::max_align_t));

 public:
  light_vector() = default;

  explicit light_vector(std::size_t count) { grow_to(count); }

  light_vector(light_vector&& other) noexcept
      : items_(other.items_), size_(other.size_), capacity_(other.capacity_) {
    other.items_ = nullptr;
    other.size_ = other.capacity_ = 0;
  }
  light_vector& operator=(light_vector&& other) noexcept {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    other.clear();
    return *this;
  }

  ~light_vector() {
    clear();
    ::operator delete(static_cast<void*>(items_));
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return items_; }
  [[nodiscard]] const T* data() const { return items_; }
  [[nodiscard]] T* begin() { return items_; }
  [[nodiscard]] const T* begin() const { return items_; }
  [[nodiscard]] T* end() { return items_ + size_; }
  [[nodiscard]] const T* end() const { return items_ + size_; }
  [[nodiscard]] T& back() { return items_[size_ - 1]; }
  [[nodiscard]] const T& back() const { return items_[size_ - 1]; }
  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }

  /// By value, so `item` may be one of this list's own.
  T& push_back(T item) {
    if (size_ == capacity_) reserve(2 * size_ + 4);
    return *::new (static_cast<void*>(items_ + size_++)) T(static_cast<T&&>(item));
  }

  /// Adds value-initialized items until there are at least `count`.
  void grow_to(std::size_t count) {
    static_assert(noexcept(T()));
    if (count <= size_) return;
    if (count > capacity_) reserve(count > 2 * size_ ? count : 2 * size_);
    for (T *item = end(), *const last = items_ + count; item != last; ++item)
      ::new (static_cast<void*>(item)) T();
    size_ = count;
  }

  void pop_back() { items_[--size_].~T(); }

  /// Keeps the first `count` items, which must be there.
  void cut_to(std::size_t count) {
    if constexpr (!std::is_trivially_destructible_v<T>) {
      for (std::size_t i = count; i < size_; ++i) items_[i].~T();
    }
    size_ = count;
  }

  void clear() { cut_to(0); }

  TENON_NOINLINE void reserve(std::size_t count) {
    static_assert(noexcept(T(static_cast<T&&>(*items_))), "a move that threw would lose items");
    if (count <= capacity_) return;
    T* const moved = static_cast<T*>(allocate_items(count, sizeof(T)));
    if constexpr (std::is_trivially_copyable_v<T>) {
      if (size_ != 0)
        std::memcpy(static_cast<void*>(moved), static_cast<const void*>(items_), size_ * sizeof(T));
    } else {
      for (std::size_t i = 0; i < size_; ++i) {
        ::new (moved + i) T(static_cast<T&&>(items_[i]));
        items_[i].~T();
      }
    }
    ::operator delete(static_cast<void*>(items_));
    items_ = moved;
    capacity_ = count;
  }

 private:
  T* items_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace tenon::detail
