#pragma once

#include <concepts>
#include <cstdlib>
#include <span>
#include <type_traits>

namespace tenon::detail {

template <class T>
concept plain_and_ordered = std::is_trivially_copyable_v<T> && requires(const T& item) {
  { item < item } -> std::same_as<bool>;
};

/// For lists that are short or mostly in order already. `std::sort` is faster on others, but takes ten times
/// as long to compile for each type.
template <plain_and_ordered T>
void sort_plainly(std::span<T> items) {
  if (items.size() < 2) return;
  std::qsort(items.data(), items.size(), sizeof(T), [](const void* one, const void* other) {
    const T& a = *static_cast<const T*>(one);
    const T& b = *static_cast<const T*>(other);
    return a < b ? -1 : b < a ? 1 : 0;
  });
}

}  // namespace tenon::detail
