#pragma once

// Threads for `load_options::parallel`, for a program that has no pool of its own.

#include <tenon/base/hide_macros.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace tenon {

/// Runs tasks on at most `count` threads, of which the caller's is one. The others end before a call returns.
class threads {
 public:
  /// With 0, as many as the machine has.
  explicit threads(std::size_t count = 0)
      : count_(count != 0 ? count : std::thread::hardware_concurrency()) {}

  /// Calls `task(i)` for each `i` below `tasks`. No task may throw.
  void operator()(std::size_t tasks, const std::function<void(std::size_t)>& task) const {
    std::atomic<std::size_t> next = 0;
    const auto work = [&]() noexcept {
      for (std::size_t i = next++; i < tasks; i = next++) task(i);
    };
    const std::size_t wanted = std::min(count_, tasks);
    std::vector<std::thread> others;
    others.reserve(wanted);
    for (std::size_t running = 1; running < wanted; ++running) {
      try {
        others.emplace_back(work);
      } catch (const std::exception&) {
        break;  // The system has no more threads, so those that did start do all the work.
      }
    }
    work();
    for (std::thread& other : others) other.join();
  }

 private:
  std::size_t count_;
};

}  // namespace tenon

#include <tenon/base/restore_macros.hpp>
