#pragma once

#include <concepts>
#include <cstddef>
#include <cstdlib>
#include <type_traits>

namespace tenon::detail {

template <class T>
concept plain_and_ordered = std::is_trivially_copyable_v<T> && requires(const T& item) {
  { item < item } -> std::same_as<bool>;
};

/// For lists that are short or mostly in order already. `std::sort` is faster on others, but takes ten times
/// as long to compile for each type.
template <plain_and_ordered T>
void sort_plainly(T* items, std::size_t count) {
  std::size_t ordered = 1;
  while (ordered < count && !(items[ordered] < items[ordered - 1])) ++ordered;
  if (ordered >= count) return;
  std::qsort(items, count, sizeof(T), [](const void* one, const void* other) {
    const T& a = *static_cast<const T*>(one);
    const T& b = *static_cast<const T*>(other);
    return a < b ? -1 : b < a ? 1 : 0;
  });
}

}  // namespace tenon::detail
