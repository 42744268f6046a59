#pragma once

#include <cerrno>
#include <concepts>
#include <system_error>

namespace tenon::detail {

inline std::error_code last_system_error() { return {errno, std::generic_category()}; }

/// Repeats a system call for as long as a signal interrupts it.
template <std::invocable Call>
auto uninterrupted(const Call& call) {
  for (;;) {
    if (const auto result = call(); result >= 0 || errno != EINTR) return result;
  }
}

}  // namespace tenon::detail
