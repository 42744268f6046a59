#pragma once

#include <tenon/params/views.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

/// What a view points to when it cannot point into the file.
struct view_copy {
  std::string name{};
  std::optional<dtype> type{};
  any_tensor elements{};
};

/// The destination of a view's slot. Few views need a copy, so it is made only then.
struct lazy_copy {
  std::unique_ptr<view_copy> made{};
};

}  // namespace detail

template <>
struct tensor_traits<detail::lazy_copy> {
  static void* data(const detail::lazy_copy& copy) { return copy.made->elements.data(); }
  static const extents& shape(const detail::lazy_copy& copy) { return copy.made->elements.shape(); }
  static memory_order order(const detail::lazy_copy& copy) { return copy.made->elements.order(); }
  static tenon::dtype dtype(const detail::lazy_copy& copy) { return copy.made->elements.dtype(); }
  static tenon::dtype dtype_for(const detail::lazy_copy& copy, tenon::dtype offered) {
    return copy.made->type.value_or(offered);
  }
  static void resize(detail::lazy_copy& copy, std::span<const std::size_t> shape, tenon::dtype type) {
    tensor_traits<any_tensor>::resize(copy.made->elements, shape, type);
  }
};

namespace detail {

/// Entries as one tensor that starts where the first does.
struct stacked_source {
  tensor_source elements;
  bool adjacent = true;  ///< Otherwise `elements` says what they would be after a copy.
};

/// Nothing unless all are in place and, if they are several, dense rows of one kind.
inline std::optional<stacked_source> stacked_in_place(const weight_index& index,
                                                      std::span<const std::size_t> positions,
                                                      const extents& shape) {
  const auto first = index.store->in_place(positions[0], index.entries[positions[0]]);
  if (!first) return std::nullopt;
  stacked_source whole{*first};
  if (positions.size() == 1) return whole;
  whole.elements.shape = shape;
  whole.elements.order = memory_order::row_major;
  const void* end = first->data;
  for (const std::size_t position : positions) {
    const auto part = index.store->in_place(position, index.entries[position]);
    if (!part || part->type != first->type || part->blocks != first->blocks || is_packed(part->type) ||
        part->byte_order != first->byte_order || part->strides ||
        (part->order != memory_order::row_major && order_matters(part->shape)))
      return std::nullopt;
    whole.adjacent = whole.adjacent && part->data == end;
    end = static_cast<const std::byte*>(part->data) + bytes_spanned(*part);
  }
  return whole;
}

class pending_view final : public weight_viewer {
 public:
  explicit pending_view(const erased_view& view) : view_(view) {}

  lazy_copy copy;

  bool take(const weight_index& index, std::span<const std::size_t> positions, const extents& shape,
            const weight_slot& slot) override {
    auto found = stacked_in_place(index, positions, slot.transposed ? reversed(shape) : shape);
    if (found && slot.transposed) found->elements = axes_reversed(found->elements);
    const bool blocks = found && found->elements.blocks != block_format::none;
    if (found && can_show(found->elements) && (blocks ? !slot.transposed : found->adjacent)) {
      source_ = found->elements;
      for (const std::size_t position : positions) {
        if (index.store->has_checksum(position))
          static_cast<void>(index.decoded(position));  // As `load` checks.
      }
      if (found->adjacent) return true;
    }
    copy.made = std::make_unique<view_copy>(
        view_copy{slot.name, view_.type, any_tensor(view_.type.value_or(dtype::float32), {0}, view_.order)});
    if (source_) join_blocks(index, positions);
    return source_.has_value();
  }

  void point() {
    if (!source_ && copy.made) source_ = source_of(copy.made->elements);
    if (!source_) return;
    if (element_count(source_->shape) == 0) source_->data = nullptr;
    view_.point(view_.member, *source_);
  }

 private:
  [[nodiscard]] bool can_show(const tensor_source& source) const {
    if (!view_.type) return source.byte_order == std::endian::native;
    return is_laid_out_as(source, *view_.type, view_.order) &&
           (reinterpret_cast<std::uintptr_t>(source.data) % view_.alignment == 0 ||
            element_count(source.shape) == 0);
  }

  /// Blocks are joined as they are, since decoding them would take several times the memory.
  void join_blocks(const weight_index& index, std::span<const std::size_t> positions) {
    auto* next = static_cast<std::byte*>(
        tensor_destination(copy).prepare({bytes_spanned(*source_)}, dtype::uint8).data);
    source_->data = next;
    for (const std::size_t position : positions) {
      const tensor_source part = *index.store->in_place(position, index.entries[position]);
      next = std::copy_n(static_cast<const std::byte*>(part.data), bytes_spanned(part), next);
    }
  }

  erased_view view_;
  std::optional<tensor_source> source_;
};

TENON_DECL view_list::view_list() = default;
TENON_DECL view_list::~view_list() = default;

TENON_DECL weight_slot& view_list::add(slot_collector& slots, const std::string& name,
                                       const erased_view& view) {
  pending_view& pending = *views_.emplace_back(std::make_unique<pending_view>(view));
  weight_slot& slot = slots.add(name, tensor_destination(pending.copy));
  slot.viewer = &pending;
  return slot;
}

TENON_DECL std::shared_ptr<const void> view_list::point(const weight_file& file,
                                                        std::vector<std::string>& copied) {
  struct owner {
    weight_file file;
    std::vector<std::unique_ptr<pending_view>> with_copies;
  };
  const auto kept = std::make_shared<owner>(owner{file, {}});
  for (const auto& view : views_) {
    if (view->copy.made) copied.push_back(view->copy.made->name);
  }
  kept->with_copies.reserve(copied.size());
  for (auto& view : views_) {
    view->point();
    if (view->copy.made) kept->with_copies.push_back(std::move(view));
  }
  return kept;
}

}  // namespace detail
}  // namespace tenon
