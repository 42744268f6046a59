#pragma once

// What the writers of all formats do: choose a dtype, then pass each tensor through a bounded buffer.

#include <tenon/base/progress.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/entry.hpp>
#include <tenon/params/file.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// Reports progress in elements over a list of entries.
class element_progress {
 public:
  element_progress(const progress_callback& callback, std::string_view stage)
      : callback_(callback), now_{stage} {}

  void expect(const weight_entry& entry) { now_.total += element_count(entry.shape); }
  void start() const { callback_(now_); }
  void finish(const weight_entry& entry) {
    now_.done += element_count(entry.shape);
    callback_(now_);
  }

 private:
  const progress_callback& callback_;
  progress now_;
};

/// Gives a writer the elements of one entry after another, decoding those that are not in memory.
class weight_feed {
 public:
  weight_feed(const weight_file& tensors, const progress_callback& callback)
      : index_(index_of(tensors)), progress_(callback, "write") {
    for (const weight_entry& entry : index_.entries) progress_.expect(entry);
    progress_.start();
  }

  template <std::invocable<const tensor_source&> Use>
  void with(std::size_t position, const Use& use) {
    const weight_entry& entry = index_.entries[position];
    if (const auto source = index_.store->in_place(position, entry)) {
      use(*source);
    } else {
      any_tensor decoded(entry.dtype, {0}, entry.order);
      index_.read(position, tensor_destination(decoded));
      use(detail::source_of(decoded));
    }
    progress_.finish(entry);
  }

 private:
  const weight_index& index_;
  element_progress progress_;
};

/// Gives back `nearest`, a format's best dtype for the entry, if it is exact or a loss is allowed.
inline dtype storable_dtype(const weight_entry& entry, dtype nearest, bool allow_lossy) {
  located_in({.path = entry.name}, [&] { check_conversion(entry.dtype, nearest, allow_lossy); });
  return nearest;
}

/// Passes on the bytes of a tensor of numbers, as `type` and in `order`.
inline void write_elements(const tensor_source& from, dtype type, memory_order order,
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
