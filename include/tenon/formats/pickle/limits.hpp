#pragma once

#include <tenon/base/limits.hpp>

#include <cstdint>

namespace tenon::detail {

/// The limits for a pickle of which `present` bytes are really in the file. A tensor's objects count for
/// about 2,000 bytes, and its record takes 70 or more.
inline limits limits_for_pickle(limits bounds, std::uint64_t present) {
  constexpr std::uint64_t growth = 32;
  bounds.header_bytes = header_allowance(bounds, present, growth);
  return bounds;
}

}  // namespace tenon::detail
