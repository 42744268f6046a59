#pragma once

#include <tenon/cli/scan/moments.hpp>
#include <tenon/weights.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

/// What reading all of a tensor finds. A complex number counts by its magnitude, and strings have no figures.
struct tensor_figures {
  static constexpr std::size_t most_sampled = std::size_t{1} << 14U;

  moments values;
  /// Equal bins from the minimum to the maximum. They count evenly spaced values, at most `most_sampled`.
  std::array<std::size_t, 16> histogram{};
  std::string failure;  ///< Why the tensor could not be read, such as a wrong checksum.
};

/// Reads these entries of `file`, on all cores.
std::vector<tensor_figures> figures_of(const tenon::weight_file& file,
                                       const std::vector<const tenon::weight_entry*>& entries,
                                       std::string_view stage);
