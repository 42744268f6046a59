#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/progress.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/read/element_progress.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/tensor.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <string_view>

namespace tenon::detail {

/// What a format can hold as the source has it.
struct feed_options {
  bool keeps_blocks = false;
  bool keeps_byte_order = false;
};

/// Gives a writer the elements of one entry after another. Its constructor throws if any entry is unreadable.
/// After the last entry it throws if any was damaged, so a writer must take them all before it commits.
class weight_feed {
 public:
  TENON_DECL weight_feed(const weight_file& tensors, const progress_callback& callback,
                         feed_options options = {});

  /// The byte order in which `write` passes on the entry as `type`.
  [[nodiscard]] TENON_DECL std::endian byte_order(std::size_t position, dtype type) const;

  /// Passes on the bytes of an entry of numbers as `type` and in `order`, or its blocks if they are kept.
  TENON_DECL void write(std::size_t position, dtype type, memory_order order, const byte_sink& sink);

  /// For a writer that needs all of an entry at once. The elements are plain, and have no gaps.
  template <std::invocable<const stored_view&> Use>
  void with(std::size_t position, const Use& use) {
    use(whole(position));
    finish(position);
  }

 private:
  [[nodiscard]] TENON_DECL stored_view whole(std::size_t position);

  TENON_DECL void finish(std::size_t position);

  const weight_index& index_;
  feed_options options_;
  weight_reader reader_;
  element_progress progress_;
  std::size_t finished_ = 0;
};

/// `tensors` for a `weight_feed`, with each floating-point entry and each quantized weight listed as `type`.
/// Without a `type`, it returns `tensors` unchanged.
TENON_DECL weight_file with_floats_as(const weight_file& tensors, std::optional<dtype> type,
                                      bool allow_lossy);

/// What a format without shards writes. It shares its options with `params::write`, so it may be asked for
/// some.
inline weight_file for_one_file(const weight_file& tensors, const weight_write_options& options) {
  if (options.shard_bytes != 0)
    throw error(errc::invalid_argument, "this format has no shards; leave out shard_bytes");
  return with_floats_as(tensors, options.dtype, options.allow_lossy);
}

/// Returns `nearest`, the format's best dtype for the entry. Throws if that is lossy and `allow_lossy` is not
/// set.
TENON_DECL dtype storable_dtype(const weight_entry& entry, dtype nearest, bool allow_lossy);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/save/writing.ipp>
#endif
