#pragma once

// The weights of a file that are each stored as several entries: codes, scales and so on.

#include <tenon/params/index/entry.hpp>
#include <tenon/tensor/quantized/description.hpp>
#include <tenon/tensor/stored_view.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// Numbers are positions among the file's entries.
struct grouped_weight {
  std::string name{};         ///< As the plain model has it.
  std::string_view scheme{};  ///< Empty if the parts fit none.
  /// The codes, and then the other entries that decoding depends on.
  std::vector<std::size_t> parts{};
  /// Entries that only mean something to quantized kernels, such as the scale of the layer's input.
  std::vector<std::size_t> companions{};
  /// This and the next are for each `quantized_weight::role` that is present.
  std::array<std::size_t, quantized_weight::most_parts> sources{};
  std::array<entry_origin, quantized_weight::most_parts> origins{};
  stored_view values{};
  std::string refusal{};  ///< Why the weight cannot be decoded; empty if it can.
};

struct weight_groups {
  std::vector<grouped_weight> weights{};
  std::vector<std::size_t> companions{};  ///< Those that belong to no one weight.
  std::vector<std::size_t> needless{};    ///< Biases of zeros, which a layer may or may not have.
};

/// Where the bytes of one part of a quantized weight are. An entry's own scales are in memory.
inline entry_origin origin_of_part(const entry_origin& origin, std::size_t role) {
  if (origin.grouped != nullptr) return origin.grouped->origins[role];
  return role == quantized_weight::codes ? origin : entry_origin();
}

}  // namespace tenon::detail
