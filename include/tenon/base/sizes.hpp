#pragma once

// Files state their sizes in 64 bits, and `std::size_t` may have 32. A size that is already known to fit
// needs only a cast. Any other goes through one of these.

#include <tenon/base/error.hpp>

#include <cstddef>
#include <cstdint>

namespace tenon::detail {

/// The same number, or an error.
inline std::size_t narrowed_size(std::uint64_t size) {
  const auto narrow = static_cast<std::size_t>(size);
  if (narrow != size) throw error(errc::limit, {"the size ", size, " overflows in a 32-bit program"});
  return narrow;
}

/// For an upper bound, or a number that is about to be compared with the bytes present. No file has as many
/// as the largest result.
constexpr std::size_t capped_size(std::uint64_t size) {
  const auto narrow = static_cast<std::size_t>(size);
  return narrow == size ? narrow : SIZE_MAX;
}

}  // namespace tenon::detail
