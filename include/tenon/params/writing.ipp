#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/writing.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <string_view>
#include <vector>

namespace tenon::detail {

TENON_DECL dtype storable_dtype(const weight_entry& entry, dtype nearest, bool allow_lossy) {
  located_in({.path = entry.name}, [&] { check_conversion(entry.dtype, nearest, allow_lossy); });
  return nearest;
}

TENON_DECL void write_elements(const tensor_source& from, dtype type, memory_order order,
                               const std::function<void(std::string_view)>& write) {
  if (is_laid_out_as(from, type, order))
    return write({static_cast<const char*>(from.data), byte_count(from.shape, type)});
  const std::size_t count = element_count(from.shape);
  std::vector<char> buffer(std::min(count, run_length) * bits_of(type) / 8);
  for (std::size_t first = 0; first < count; first += run_length) {
    const std::size_t length = std::min(run_length, count - first);
    gather_run(from, first, length, {.data = buffer.data(), .type = type, .order = order});
    write({buffer.data(), length * bits_of(type) / 8});
  }
}

}  // namespace tenon::detail
