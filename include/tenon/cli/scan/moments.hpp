#pragma once

// The range, mean and deviation of values that come a run at a time.

#include <tenon/cli/scan/lanes.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>

/// NaNs and infinities are only counted. The other figures are those of the finite values.
struct moments {
  std::size_t finite = 0;
  std::size_t nans = 0;
  std::size_t infinities = 0;
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  double mean = 0;
  double squares = 0;  ///< The sum of the squared distances from the mean.

  /// Of the population, as NumPy's `std` is.
  [[nodiscard]] double deviation() const { return std::sqrt(squares / static_cast<double>(finite)); }

  void merge(const moments& other) {
    nans += other.nans;
    infinities += other.infinities;
    if (other.finite == 0) return;
    const double share = static_cast<double>(other.finite) / static_cast<double>(finite + other.finite);
    const double shift = other.mean - mean;
    squares += other.squares + shift * share * static_cast<double>(finite) * shift;
    mean += shift * share;
    finite += other.finite;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
};

template <std::floating_point Real>
moments plain_moments_of(std::span<const Real> values) {
  moments found;
  double sum = 0;
  for (const double value : values) {
    if (std::isfinite(value)) {
      ++found.finite;
      sum += value;
      found.min = std::min(found.min, value);
      found.max = std::max(found.max, value);
    } else {
      ++(std::isnan(value) ? found.nans : found.infinities);
    }
  }
  if (found.finite == 0) return found;
  found.mean = std::clamp(sum / static_cast<double>(found.finite), found.min, found.max);
  for (const double value : values) {
    if (std::isfinite(value)) found.squares += (value - found.mean) * (value - found.mean);
  }
  return found;
}

#ifdef TENON_VECTORS
/// For `vector_run` values. If any of them is not finite, neither is the result's mean.
TENON_FAST_VECTORS inline moments vector_moments_of(const float* values) {
  // Measuring from one of the values keeps a small deviation from being lost beside a large mean.
  const double origin = values[0];
  double_lanes least = lanes_at(values);
  double_lanes most = least;
  double_lanes sums{};
  double_lanes squares{};
  for (std::size_t i = 0; i < vector_run; i += 2 * lane_count) {
    const double_lanes x = lanes_at(values + i);
    const double_lanes y = lanes_at(values + i + lane_count);
    const double_lanes lower = x < y ? x : y;
    const double_lanes higher = x > y ? x : y;
    least = lower < least ? lower : least;
    most = higher > most ? higher : most;
    sums += (x - origin) + (y - origin);
    squares += (x - origin) * (x - origin) + (y - origin) * (y - origin);
  }
  const double shift = sum_of(sums) / vector_run;
  return {.finite = vector_run,
          .min = -largest_of(-least),
          .max = largest_of(most),
          .mean = origin + shift,
          .squares = std::max(sum_of(squares) - shift * shift * vector_run, 0.0)};
}
#endif

inline moments moments_of(std::span<const double> values) { return plain_moments_of(values); }

inline moments moments_of(std::span<const float> values) {
  moments all;
#ifdef TENON_VECTORS
  for (; tenon::detail::has_fast_vectors() && values.size() >= vector_run;
       values = values.subspan(vector_run)) {
    const moments run = vector_moments_of(values.data());
    all.merge(std::isfinite(run.mean) ? run : plain_moments_of(values.first(vector_run)));
  }
#endif
  all.merge(plain_moments_of(values));
  return all;
}
