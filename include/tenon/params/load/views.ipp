#pragma once

#include <tenon/params/load/views.hpp>
#include <tenon/reflect/box.hpp>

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

/// What a view will point to, when that is not simply one entry of the file.
struct view_content {
  std::string name{};
  std::optional<dtype> type{};
  any_tensor copy{};
  bool copied = true;
  std::optional<stored_view> elements{};  ///< If absent, the view shows all of `copy`.
};

/// The destination of a view's slot. Few views need a `view_content`, so it is made on demand.
struct lazy_content {
  box<view_content> made{};
};

}  // namespace detail

template <>
struct tensor_traits<detail::lazy_content> {
  static auto* data(auto& to) { return to.made->copy.data(); }
  static const extents& shape(const detail::lazy_content& to) { return to.made->copy.shape(); }
  static memory_order order(const detail::lazy_content& to) { return to.made->copy.order(); }
  static tenon::dtype dtype(const detail::lazy_content& to) { return to.made->copy.dtype(); }
  static tenon::dtype dtype_for(const detail::lazy_content& to, tenon::dtype offered) {
    return to.made->type.value_or(offered);
  }
  static void resize(detail::lazy_content& to, std::span<const std::size_t> shape, tenon::dtype type) {
    tensor_traits<any_tensor>::resize(to.made->copy, shape, type);
  }
};

namespace detail {

/// Whether every part lies in the file as dense rows with the same type as `first`, so that their bytes can
/// be concatenated. Clears `adjacent` unless they already follow each other in the file.
inline bool have_rows_like(const stored_view& first, const weight_index& index,
                           std::span<const std::size_t> positions, bool& adjacent) {
  const std::byte* end = first.bytes.data();
  for (const std::size_t position : positions) {
    const auto part = index.store->in_place(position, index.entries[position]);
    if (!part || part->dtype != first.dtype || part->blocks != first.blocks || is_packed(part->dtype) ||
        part->byte_order != first.byte_order || !part->contiguous())
      return false;
    adjacent = adjacent && part->bytes.data() == end;
    end = part->bytes.data() + part->bytes.size();
  }
  return true;
}

class pending_view final : public weight_viewer {
 public:
  explicit pending_view(const erased_view& view) : view_(view) {}

  lazy_content content;

  bool take(const weight_index& index, std::span<const std::size_t> positions, const extents& shape,
            const weight_slot& slot) override {
    const weight_entry& entry = index.entries[positions[0]];
    const auto source = entry.quantization ? std::nullopt : index.store->in_place(positions[0], entry);
    if (source && positions.size() == 1 && !slot.transposed && is_as_listed(*source, entry) &&
        can_show(*source)) {
      entry_ = &entry;
      data_ = start_of(*source);
    } else {
      content.made.emplace(view_content{slot.name, view_.type,
                                        any_tensor(view_.type.value_or(dtype::float32), {0}, view_.order)});
      if (!source || !rearrange(*source, index, positions, shape, slot.transposed)) return false;
    }
    return true;
  }

  void point(const std::shared_ptr<const void>& owner) const {
    if (entry_ != nullptr) {
      view_.point(view_.member, placed_at(data_, layout_of(*entry_)), owner);
    } else if (content.made) {
      view_.point(view_.member,
                  content.made->elements ? *content.made->elements : source_of(content.made->copy), owner);
    }
  }

 private:
  static bool is_as_listed(const stored_view& source, const weight_entry& entry) {
    return source.dtype == entry.dtype && source.blocks == entry.blocks && is_dense(source, entry.order);
  }

  /// An entry without elements may lie at any address.
  static const void* start_of(const stored_view& source) {
    return source.bytes.empty() ? nullptr : source.bytes.data();
  }

  [[nodiscard]] bool can_show(const stored_view& source) const {
    if (!view_.type) return source.byte_order == std::endian::native;
    return is_laid_out_as(source, *view_.type, view_.order) &&
           reinterpret_cast<std::uintptr_t>(start_of(source)) % view_.alignment == 0;
  }

  /// Tries to view the joined or transposed entries without decoding any element. `whole` is the first of
  /// them.
  bool rearrange(stored_view whole, const weight_index& index, std::span<const std::size_t> positions,
                 const extents& shape, bool transposed) {
    bool adjacent = true;
    if (positions.size() > 1) {
      if (!have_rows_like(whole, index, positions, adjacent)) return false;
      whole.shape = transposed ? reversed(shape) : shape;
      whole.strides = {};
      whole = placed_at(whole.bytes.data(), whole);
    }
    if (transposed) whole = axes_reversed(whole);
    if (!can_show(whole) || (whole.blocks != block_format::none ? transposed : !adjacent)) return false;
    const void* const start = adjacent ? start_of(whole) : join_blocks(index, positions, whole.bytes.size());
    content.made->copied = !adjacent;
    content.made->elements = placed_at(start, whole);
    return true;
  }

  /// Blocks are joined as they are, since decoding them would take several times the memory.
  const void* join_blocks(const weight_index& index, std::span<const std::size_t> positions,
                          std::size_t size) {
    void* const joined = tensor_destination(content).prepare({size}, dtype::uint8).data;
    auto* next = static_cast<std::byte*>(joined);
    for (const std::size_t position : positions) {
      const stored_view part = *index.store->in_place(position, index.entries[position]);
      next = std::copy(part.bytes.begin(), part.bytes.end(), next);
    }
    return joined;
  }

  erased_view view_;
  const weight_entry* entry_ = nullptr;
  const void* data_ = nullptr;
};

TENON_DECL view_list::view_list() = default;
TENON_DECL view_list::~view_list() = default;

TENON_DECL weight_slot& view_list::add(slot_collector& slots, const std::string& name,
                                       const erased_view& view) {
  pending_view& pending = *views_.emplace_back(std::make_unique<pending_view>(view));
  weight_slot& slot = slots.add(name, tensor_destination(pending.content));
  slot.viewer = &pending;
  return slot;
}

TENON_DECL std::shared_ptr<const void> view_list::point(const weight_file& file,
                                                        std::vector<std::string>& copied) {
  struct owner {
    weight_file file;
    std::vector<lazy_content> copies;
  };
  const auto kept = std::make_shared<owner>(owner{file, {}});
  const std::shared_ptr<const void> erased = kept;
  for (const auto& view : views_) {
    if (view->content.made && view->content.made->copied) copied.push_back(view->content.made->name);
  }
  kept->copies.reserve(copied.size());
  for (auto& view : views_) {
    view->point(erased);
    if (view->content.made && view->content.made->copied) kept->copies.push_back(std::move(view->content));
  }
  return kept;
}

}  // namespace detail
}  // namespace tenon
