#pragma once

// The weights of a file that are each stored as several entries: codes, scales and so on.

#include <tenon/base/error.hpp>
#include <tenon/tensor/quantized/description.hpp>
#include <tenon/tensor/stored_view.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {

class weight_file;

namespace detail {

/// Numbers are positions among the file's entries.
struct grouped_weight {
  std::string name{};         ///< As the plain model has it.
  std::string_view scheme{};  ///< Empty if the parts fit none.
  /// The codes, and then the other entries that decoding depends on.
  std::vector<std::size_t> parts{};
  /// Entries that only mean something to quantized kernels, such as the scale of the layer's input.
  std::vector<std::size_t> companions{};
  /// The entry for each `quantized_weight::role` that is present.
  std::array<std::size_t, quantized_weight::most_parts> sources{};
  stored_view values{};
  std::optional<error> refusal{};  ///< Why the weight cannot be decoded.
};

struct weight_groups {
  std::vector<grouped_weight> weights{};  ///< In the order of their codes.
  std::vector<std::size_t> companions{};  ///< Those that belong to no one weight.
  std::vector<std::size_t> needless{};    ///< Biases of zeros, which a layer may or may not have.
};

/// Groups a file's entries when that is first asked for, since it may have to read some of them.
class group_finder {
 public:
  virtual ~group_finder() = default;

  /// `file` is the one that has this finder. Calls may come from several threads at once.
  [[nodiscard]] virtual const weight_groups& groups_of(const weight_file& file) const = 0;
};

}  // namespace detail
}  // namespace tenon
