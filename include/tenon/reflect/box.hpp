#pragma once

#include <optional>
#include <utility>

namespace tenon {

/// A `std::optional` on the heap: one pointer wide, copied and compared by value, and `T` may be incomplete.
template <class T>
class box {
 public:
  using value_type = T;

  box() = default;
  box(std::nullopt_t) {}
  box(const T& value) : value_(new T(value)) {}
  box(T&& value) : value_(new T(std::move(value))) {}
  box(const box& other) : value_(other ? new T(*other) : nullptr) {}
  box(box&& other) noexcept : value_(other.value_) { other.value_ = nullptr; }
  box& operator=(box other) noexcept {
    T* const old = value_;
    value_ = other.value_;
    other.value_ = old;
    return *this;
  }
  ~box() { replace(nullptr); }

  template <class... Arguments>
  T& emplace(Arguments&&... arguments) {
    replace(new T(std::forward<Arguments>(arguments)...));
    return *value_;
  }
  void reset() { replace(nullptr); }

  [[nodiscard]] bool has_value() const { return value_ != nullptr; }
  explicit operator bool() const { return has_value(); }
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return value_; }
  const T* operator->() const { return value_; }
  [[nodiscard]] T value_or(T fallback) const { return value_ ? *value_ : std::move(fallback); }

  friend bool operator==(const box& a, const box& b) { return a && b ? *a == *b : !a && !b; }
  friend bool operator==(const box& a, const T& b) { return a && *a == b; }

 private:
  void replace(T* value) noexcept {
    static_assert(sizeof(T) != 0);  // Deleting an incomplete type would skip its destructor.
    T* const old = value_;
    value_ = value;
    delete old;
  }

  T* value_ = nullptr;  // Owned. A `unique_ptr` takes far longer to compile, and schemas have many boxes.
};

}  // namespace tenon
