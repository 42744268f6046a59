#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/progress.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/entry.hpp>

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenon {

namespace detail {

/// Any function that calls `task(i)` for each `i` below `count`, on any threads, and returns when all are
/// done. No task throws.
using task_runner = std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)>;

}  // namespace detail

enum class match { by_name, by_order };

/// The sizes that a model's shapes name, such as "hidden".
using model_sizes = std::map<std::string, std::size_t>;

/// Has a load take one rank's share of each tensor, for tensor parallelism.
struct split_options {
  std::vector<std::string> sizes{};  ///< The sizes to cut into equal shares, wherever they occur.
  std::size_t rank = 0;
  std::size_t ranks = 1;
};

struct open_options {
  /// Lists each gradient of a DyNet file as the entry `NAME#grad`.
  bool gradients = false;
  tenon::limits limits{};
  /// Verifies no checksum: those of zip archives, of HDF5 and of TensorFlow's checkpoints.
  bool skip_checksums = false;
  /// Chooses among a folder's files: "fp16" opens `model.fp16.safetensors`.
  std::string variant{};
  /// The branch, tag or commit to open in a `models--` folder of Hugging Face's cache. By default, `main`.
  std::string revision{};
};

struct load_options {
  tenon::match match = tenon::match::by_name;
  /// Loads only the tensors under this name, such as `encoder`, and removes it from their names.
  std::string prefix{};
  /// Maps a name in the file, without the prefix, to a field path. An empty result drops the tensor.
  std::function<std::string(std::string)> rename{};
  /// A tensor that the program has sized must match its entry. If false, it is resized instead.
  bool keep_shapes = true;
  bool allow_missing = false;
  bool allow_unused = false;
  /// Allows a conversion that can change values, such as float64 to float32.
  bool allow_lossy = false;
  tenon::limits limits{};
  progress_callback progress{};
  /// Lends threads for the copying, as `tenon::threads(8)` does.
  detail::task_runner parallel{};
  /// Reads past the page cache, where the system allows that.
  bool direct = false;
  /// These choose the file where a path is given, as they do in `open_options`.
  std::string variant{};
  std::string revision{};
  /// Those that are not given are taken from the file.
  model_sizes sizes{};
  split_options split{};
};

/// What `allow_missing` and `allow_unused` let pass, and what the model's sizes are.
struct load_report {
  std::vector<std::string> missing{};  ///< Field paths.
  std::vector<std::string> unused{};   ///< Names in the file.
  model_sizes sizes{};                 ///< Of the whole model, also for a rank.
};

/// One tensor of a load, as its member will hold it.
struct plan_item {
  std::string name{};  ///< The field path.
  tenon::dtype dtype = tenon::dtype::float32;
  extents shape{};
  std::size_t bytes = 0;
  block_format blocks = block_format::none;
  bool mapped = false;  ///< It is a view that points into the file, and takes no memory of its own.
};

namespace detail {

/// With a plain optional, `{{"format", "pt"}}` would be read as a pair of iterators.
struct optional_metadata : std::optional<weight_metadata> {
  optional_metadata() = default;
  optional_metadata(weight_metadata pairs) : optional(std::move(pairs)) {}
  optional_metadata(std::initializer_list<weight_metadata::value_type> pairs)
      : optional(std::in_place, pairs) {}
};

/// The `write_options` of the formats that have no options of their own.
struct weight_write_options {
  /// Allows a conversion that can change values, if the format lacks a tensor's dtype.
  bool allow_lossy = false;
  progress_callback progress{};
  /// Stores floating-point tensors in this dtype. Others keep their own.
  std::optional<tenon::dtype> dtype{};
  /// The size of a shard, for a format that has shards. With 0, the format chooses.
  std::size_t shard_bytes = 0;
  /// Replaces a file even if it is no parameter file, or holds values that the save would lose.
  bool force = false;
};

}  // namespace detail
}  // namespace tenon
