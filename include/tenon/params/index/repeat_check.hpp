#pragma once

#include <tenon/base/limits.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tenon::detail {

/// Counts repeated data against `constant_bytes`. Zero strides make a tensor larger than the bytes that it
/// spans, and many tensors may span the same bytes.
class repeat_check {
 public:
  explicit repeat_check(const limits& bounds) : most_(bounds.constant_bytes) {}

  /// The tensors that are added next lie in so many bytes.
  void set_present(std::uint64_t bytes) {
    constexpr std::uint64_t ordinary_sharing = 64;
    free_of_charge_ = ordinary_sharing * bytes;
  }

  void add(std::uint64_t size, std::uint64_t spanned) {
    const std::uint64_t free = std::min({size, spanned, free_of_charge_});
    free_of_charge_ -= free;
    if (size - free > most_ - repeated_)
      throw past_limit("the size of the elements that tensors repeat", "constant_bytes", most_);
    repeated_ += size - free;
  }

 private:
  std::uint64_t most_;
  std::uint64_t free_of_charge_ = 0;
  std::uint64_t repeated_ = 0;
};

}  // namespace tenon::detail
