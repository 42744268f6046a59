#pragma once

#include <tenon/base/progress.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/reflect/read_options.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <variant>

namespace tenon::keras {

struct read_options {
  /// A parameter file or one of Keras's files of weights, in place of the model's own: its path, the open
  /// file, or its contents.
  std::variant<std::filesystem::path, weight_file, std::span<const std::byte>> weights{};
  /// Maps a name in the file to "layer/weight". An empty result drops the tensor.
  std::function<std::string(std::string)> rename{};
  /// Reads no weights at all. Without it, a topology whose layers need weights is an error.
  bool skip_weights = false;
  bool allow_missing = false;
  bool allow_unused = false;
  /// Allows a conversion that can change values, such as float64 to float32.
  bool allow_lossy = false;
  /// `ignore` passes over every key and argument that a struct does not name, harmless or not.
  tenon::unknown unknown = unknown::error;
  tenon::limits limits{};
  /// Follows the reading of the weights.
  progress_callback progress{};
  /// Verifies an archive's weights as it is opened, and not at the first copy, so that views are covered too.
  bool verify_checksums = false;
  /// Verifies no CRC of an archive.
  bool skip_checksums = false;
};

}  // namespace tenon::keras
