#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/save/writing.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_DECL weight_feed::weight_feed(const weight_file& tensors, const progress_callback& callback,
                                    block_policy blocks)
    : index_(index_of(tensors)), blocks_(blocks), progress_(callback, "write") {
  for (std::size_t position = 0; position < index_.entries.size(); ++position) {
    index_.require_readable(position);
    if (blocks == block_policy::decode) index_.require_elements(position);
    progress_.expect(index_.entries[position]);
  }
  progress_.start();
}

TENON_DECL std::optional<stored_view> weight_feed::ready(std::size_t position) const {
  auto source = index_.divisible(position);
  if (!source && blocks_ == block_policy::keep && index_.entries[position].blocks != block_format::none) {
    throw error(errc::unsupported, "to copy blocks, the format's function must give a span or a reference",
                index_.where(position));
  }
  if (!source) return source;
  const bool taken = source->blocks == block_format::none
                         ? dense_order(source->shape, source->strides).has_value()
                         : blocks_ == block_policy::keep;
  if (!taken) return std::nullopt;
  // Otherwise damage would be copied into a file whose own checksums are right.
  index_.at(position, [&] { index_.store->verify(position); });
  return source;
}

/// The store of a file whose entries differ from those of `original` in their dtype alone.
class retyped_store final : public weight_store {
 public:
  explicit retyped_store(weight_file original) : original_(std::move(original)) {}

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& entry) const override {
    const weight_index& from = index_of(original_);
    if (from.entries[index].dtype != entry.dtype || from.entries[index].blocks != entry.blocks ||
        from.entries[index].quantization)
      return std::nullopt;
    return from.store->in_place(index, from.entries[index]);
  }

  void fill(std::size_t index, const weight_entry& entry, const tensor_target& to) const override {
    const weight_index& from = index_of(original_);
    const auto fill = [&](const tensor_target& target) {
      from.entries[index].quantization ? from.fill(index, target)
                                       : from.store->fill(index, from.entries[index], target);
    };
    if (to.type == entry.dtype) return fill(to);
    // Round to the entry's dtype first, even if the target's is wider.
    any_tensor rounded(entry.dtype, {0}, entry.order);
    fill(tensor_destination(rounded).prepare(entry.shape, entry.dtype));
    copy_elements(source_of(rounded), to);
  }

  [[nodiscard]] bool verifies_views(std::size_t index) const override {
    return index_of(original_).store->verifies_views(index);
  }

  void verify(std::size_t index) const override { index_of(original_).store->verify(index); }

  void fill_part(std::size_t index, const stored_view& part, const tensor_target& to) const override {
    index_of(original_).store->fill_part(index, part, to);
  }

 private:
  weight_file original_;
};

TENON_DECL weight_file with_floats_as(const weight_file& tensors, std::optional<dtype> type,
                                      bool allow_lossy) {
  if (!type) return tensors;
  if (facts_of(*type).kind != dtype_kind::real) {
    throw error(errc::invalid_argument,
                {".dtype must be float16, bfloat16, float32 or float64, not ", name_of(*type)});
  }
  weight_index index = index_of(tensors);
  for (weight_entry& entry : index.entries) {
    if (facts_of(widened(entry.dtype)).kind != dtype_kind::real || !entry.unreadable.empty()) continue;
    index.require_elements(index.position_of(entry));
    entry.dtype = storable_dtype(entry, *type, allow_lossy);
    entry.blocks = block_format::none;
    entry.quantization = nullptr;
  }
  index.store = std::make_shared<retyped_store>(tensors);
  return file_of(std::move(index));
}

TENON_DECL dtype storable_dtype(const weight_entry& entry, dtype nearest, bool allow_lossy) {
  located_in({.path = entry.name}, [&] { check_conversion(entry.dtype, nearest, allow_lossy); });
  return nearest;
}

TENON_DECL void write_elements(const stored_view& from, dtype type, memory_order order,
                               const std::function<void(std::string_view)>& write) {
  if (is_laid_out_as(from, type, order)) return write(chars_of(from));
  const std::size_t count = element_count(from.shape);
  std::vector<char> buffer(padded_byte_count(extents{std::min(count, run_length)}, type));
  for (std::size_t first = 0; first < count; first += run_length) {
    const std::size_t length = std::min(run_length, count - first);
    gather_run(from, first, length, {.data = buffer.data(), .type = type, .order = order});
    write({buffer.data(), padded_byte_count(extents{length}, type)});
  }
}

TENON_DECL void write_blocks(const stored_view& from, const std::function<void(std::string_view)>& write) {
  std::size_t axis = 0;
  while (axis + 1 < from.shape.size() && from.shape[axis] == 1) ++axis;
  if (from.contiguous() || axis + 1 == from.shape.size()) return write(chars_of(from));
  for (std::size_t i = 0; i < from.shape[axis]; ++i) write_blocks(slice_of(from, axis, i, 1), write);
}

}  // namespace tenon::detail
