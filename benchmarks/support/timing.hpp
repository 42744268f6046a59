#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <vector>

namespace timing {

/// Keeps the compiler from dropping the work that made `value`, or any write to memory before it.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "g"(&value) : "memory");
}

struct options {
  std::size_t rounds = 15;
  /// A quicker task is repeated within each sample until the sample is about this long.
  double sample_seconds = 0.002;
};

/// The mean time of one run of `task`.
inline double seconds_of(const std::function<void()>& task, std::size_t runs = 1) {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < runs; ++i) task();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return elapsed.count() / static_cast<double>(runs);
}

inline double median(std::vector<double> samples) {
  const auto middle = samples.begin() + static_cast<std::ptrdiff_t>(samples.size() / 2);
  std::nth_element(samples.begin(), middle, samples.end());
  return *middle;
}

/// The median seconds of one run of each task, after a warm-up. The tasks take turns in every round, so that
/// a busy spell of the machine slows them all and their ratios hold.
inline std::vector<double> median_seconds(const std::vector<std::function<void()>>& tasks,
                                          const options& how = {}) {
  std::vector<std::size_t> runs(tasks.size(), 1);
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    while (seconds_of(tasks[i], runs[i]) * static_cast<double>(runs[i]) < how.sample_seconds) runs[i] *= 2;
  }
  std::vector<std::vector<double>> samples(tasks.size());
  for (std::size_t round = 0; round < how.rounds; ++round) {
    for (std::size_t i = 0; i < tasks.size(); ++i) samples[i].push_back(seconds_of(tasks[i], runs[i]));
  }
  std::vector<double> medians(tasks.size());
  std::transform(samples.begin(), samples.end(), medians.begin(), median);
  return medians;
}

}  // namespace timing
