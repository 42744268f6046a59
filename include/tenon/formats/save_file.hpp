#pragma once

#include <tenon/formats/any_format.hpp>
#include <tenon/params/load/has_weights.hpp>
#include <tenon/params/save/sources.hpp>
#include <tenon/params/save/values_to_save.hpp>
#include <tenon/weights.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace tenon {

struct save_options {
  /// Goes before each name, followed by a dot unless it ends in one of `./_:`. For a single tensor it is the
  /// whole name, by default `tensor`.
  std::string prefix{};
  /// Maps a field path to the name in the file, before the prefix is added. An empty result drops the tensor.
  std::function<std::string(std::string)> rename{};
  /// For safetensors and GGUF; no other format holds any.
  detail::optional_metadata metadata{};
  /// Allows a conversion that can change values, if the format lacks a tensor's dtype.
  bool allow_lossy = false;
  progress_callback progress{};
  /// Stores floating-point tensors in this dtype. Others keep their own.
  std::optional<tenon::dtype> dtype{};
  /// The size of a shard, for a format that has shards. With 0, the format chooses.
  std::size_t shard_bytes = 0;
  /// Replaces a file even if it is no parameter file, or holds values that the save would lose.
  bool force = false;
  /// Those that the object's tensors do not determine.
  model_sizes sizes{};
  /// Gives the new file the names, shapes, dtypes and metadata of this one, and its other entries.
  std::optional<weight_file> like{};
  /// A struct or a map whose settings the file gets, for `params::values`. With `true`, the object's own.
  detail::values_to_save values{};
};

namespace detail {

/// `walk` shows a collector the object's weights.
TENON_DECL void save_weights(const std::filesystem::path& path, const save_options& options,
                             const std::function<void(source_collector&)>& walk);

}  // namespace detail

namespace params {

using tenon::save_options;

/// Writes a reflected struct, a container of tensors or one tensor.
template <class T>
void save(const std::filesystem::path& path, const T& object, save_options options = {}) {
  if constexpr (detail::require_weights<T>()) {
    if (detail::single_weight<T, true> && options.prefix.empty() && !options.rename) {
      const bool has_one_name = options.like && options.like->entries().size() == 1;
      options.prefix = has_one_name ? options.like->entries()[0].name : "tensor";
    }
    if constexpr (!detail::holds_only_tensors<T>()) options.values.offer_own(object);
    detail::save_weights(path, options, [&](detail::source_collector& collector) {
      detail::walk_weights<true>(object, "", collector);
    });
  }
}

}  // namespace params
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/save_file.ipp>
#endif
