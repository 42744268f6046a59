#pragma once

// Ways to copy bytes, each the fastest for some sizes. Source and destination must not overlap, unless they
// are identical.

#include <tenon/base/compiler.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

namespace tenon::detail::padding {

/// Places that are `stride` bytes apart.
template <class Byte>
struct strided {
  Byte* first;
  std::ptrdiff_t stride;

  Byte* operator[](std::ptrdiff_t i) const { return first + i * stride; }
  strided operator+(std::ptrdiff_t offset) const { return {first + offset, stride}; }
  [[nodiscard]] strided skip(std::ptrdiff_t count) const { return *this + count * stride; }
};

using read_places = strided<const std::byte>;
using write_places = strided<std::byte>;

/// `Count` loads and stores of `Width` bytes each. The last may overlap the one before it.
template <std::ptrdiff_t Width, std::ptrdiff_t Count = 1>
struct fixed_move {
  static constexpr std::ptrdiff_t least_size = Count == 1 ? Width : Width * (Count - 1);

  static void copy(std::byte* to, const std::byte* from, std::ptrdiff_t size = Width) {
    if constexpr (Count == 1) {
#ifdef TENON_VECTORS
      // Not `memmove`, which GCC splits at 16 bytes even with AVX2.
      using vector = typename vector_types<char, Width>::anywhere;
      *reinterpret_cast<vector*>(to) = *reinterpret_cast<const vector*>(from);
#else
      std::memmove(to, from, Width);
#endif
    } else {
      fixed_move<Width, Count - 1>::copy(to, from, least_size);
      fixed_move<Width>::copy(to + size - Width, from + size - Width);
    }
  }
};

/// The bytes from `place` to the next multiple of `alignment` after it.
inline std::ptrdiff_t to_boundary(const std::byte* place, std::uintptr_t alignment) {
  return static_cast<std::ptrdiff_t>(alignment - reinterpret_cast<std::uintptr_t>(place) % alignment);
}

/// At least `Width` bytes, with aligned stores between the two ends. On rows of some kilobytes this beats
/// `memcpy`, whose `rep movsb` is slow to start.
template <std::ptrdiff_t Width>
struct vector_move {
  static constexpr std::ptrdiff_t least_size = Width;

  static void copy(std::byte* to, const std::byte* from, std::ptrdiff_t size) {
    const auto move = [=](std::ptrdiff_t at) { fixed_move<Width>::copy(to + at, from + at); };
    move(0);
    std::ptrdiff_t at = to_boundary(to, Width);
    for (; at < size - 4 * Width; at += 4 * Width) {
      move(at);
      move(at + Width);
      move(at + 2 * Width);
      move(at + 3 * Width);
    }
    for (; at < size - Width; at += Width) move(at);
    move(size - Width);
  }
};

/// Copies `size` bytes at each of `count` places. Its arguments travel in registers: reading them from the
/// stack could wait for the last row's stores.
using copier = void (*)(write_places to, read_places from, std::ptrdiff_t size, std::ptrdiff_t count);

template <class Move>
void copy_each(write_places to, read_places from, std::ptrdiff_t size, std::ptrdiff_t count) {
  for (std::ptrdiff_t i = 0; i < count; ++i) Move::copy(to[i], from[i], size);
}

inline copier portable_copier(std::ptrdiff_t size) {
  if (size > 32) return &copy_each<vector_move<16>>;
  if (size > 16) return &copy_each<fixed_move<16, 2>>;
  if (size > 8) return &copy_each<fixed_move<8, 2>>;
  if (size > 4) return &copy_each<fixed_move<4, 2>>;
  if (size == 4) return &copy_each<fixed_move<4>>;
  return size > 1 ? &copy_each<fixed_move<2, 2>> : &copy_each<fixed_move<1>>;
}

/// Repeats the `period` bytes before `edge` over the next `size` bytes. If `size` is negative, it repeats
/// those after `edge` backwards.
inline void repeat(std::byte* edge, std::ptrdiff_t period, std::ptrdiff_t size) {
  constexpr std::ptrdiff_t stays_in_cache = 8192;
  while (size != 0) {
    const std::ptrdiff_t part = std::clamp(size, -period, period);
    if (part > 0) {
      std::memcpy(edge, edge - period, static_cast<std::size_t>(part));
    } else {
      std::memcpy(edge + part, edge + part + period, static_cast<std::size_t>(-part));
    }
    edge += part;
    size -= part;
    if (period < stays_in_cache) period *= 2;
  }
}

/// Fills `size` bytes with one or more copies of `element`.
inline void fill(std::byte* to, std::ptrdiff_t size, std::span<const std::byte> element) {
  const auto period = std::ssize(element);
  std::memcpy(to, element.data(), element.size());
  repeat(to + period, period, size - period);
}

}  // namespace tenon::detail::padding
