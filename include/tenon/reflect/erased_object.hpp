#pragma once

#include <utility>

namespace tenon::detail {

/// Owns an object of any type, or none. A `unique_ptr` with a deleter takes far longer to compile.
class erased_object {
 public:
  erased_object() = default;
  erased_object(void* object, void (*destroy)(void*)) : object_(object), destroy_(destroy) {}

  erased_object(erased_object&& other) noexcept : object_(other.object_), destroy_(other.destroy_) {
    other.object_ = nullptr;
  }
  erased_object& operator=(erased_object other) noexcept {
    std::swap(object_, other.object_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }

  ~erased_object() {
    if (object_ != nullptr) destroy_(object_);
  }

  [[nodiscard]] void* get() const { return object_; }

 private:
  void* object_ = nullptr;
  void (*destroy_)(void*) = nullptr;
};

}  // namespace tenon::detail
