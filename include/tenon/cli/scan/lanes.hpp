#pragma once

// Vectors of doubles. Sums are taken in doubles, so that they stay right over billions of floats.

#include <tenon/base/compiler.hpp>
#include <tenon/base/vectors.hpp>

#include <cstddef>
#include <cstdint>

/// The vector code takes this many floats at a time. It leaves a run that needs care to the plain code.
inline constexpr std::size_t vector_run = 1024;

#ifdef TENON_VECTORS

inline constexpr std::size_t lane_count = tenon::detail::widest_vector / sizeof(double);
using double_lanes = tenon::detail::vector_of<double, tenon::detail::widest_vector>;
using integer_lanes = tenon::detail::vector_of<std::int64_t, tenon::detail::widest_vector>;

/// GCC 12 makes one instruction of this, and four of a conversion between vectors.
TENON_FAST_VECTORS inline double_lanes lanes_at(const float* from) {
#ifdef TENON_AVX2
  return double_lanes{from[0], from[1], from[2], from[3]};
#else
  return double_lanes{from[0], from[1]};
#endif
}

TENON_FAST_VECTORS inline double_lanes magnitudes(double_lanes lanes) {
  return reinterpret_cast<double_lanes>(reinterpret_cast<integer_lanes>(lanes) & INT64_MAX);
}

TENON_FAST_VECTORS inline double sum_of(double_lanes lanes) {
  double sum = 0;
  for (std::size_t i = 0; i < lane_count; ++i) sum += lanes[i];
  return sum;
}

/// Adding a comparison's result takes 1 from each lane where it holds. This gives how often one did.
TENON_FAST_VECTORS inline std::size_t count_in(integer_lanes marks) {
  std::int64_t count = 0;
  for (std::size_t i = 0; i < lane_count; ++i) count -= marks[i];
  return static_cast<std::size_t>(count);
}

TENON_FAST_VECTORS inline double largest_of(double_lanes lanes) {
  double largest = lanes[0];
  for (std::size_t i = 1; i < lane_count; ++i) largest = lanes[i] > largest ? lanes[i] : largest;
  return largest;
}

#endif
