#pragma once

#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/index/weight_groups.hpp>
#include <tenon/params/load/views.hpp>
#include <tenon/params/read/filling.hpp>
#include <tenon/reflect/box.hpp>
#include <tenon/tensor/quantized/views.hpp>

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
  any_tensor copy{};
  bool copied = true;
  std::optional<stored_view> elements{};  ///< If absent, the view shows all of `copy`.
};

/// The destination of a view's slot. Few views need a `view_content`, so it is made on demand.
struct lazy_content {
  std::optional<dtype> type{};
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
    return to.type.value_or(offered);
  }
  static void resize(detail::lazy_content& to, std::span<const std::size_t> shape, tenon::dtype type) {
    tensor_traits<any_tensor>::resize(to.made->copy, shape, type);
  }
  static void resize_blocks(detail::lazy_content& to, std::span<const std::size_t> shape,
                            block_format blocks) {
    const stored_view layout{.blocks = blocks, .shape = shape};
    resize(to, extents{detail::bytes_spanned(layout)}, tenon::dtype::uint8);
    to.made->elements = detail::placed_at(to.made->copy.data(), layout);
  }
};

namespace detail {

/// Nothing for zeros, or if the entry must be decoded.
inline std::optional<stored_view> view_of_share(const weight_index& index, const entry_share& share) {
  std::optional<stored_view> elements =
      share.position != not_stored ? index.in_place(share.position) : std::nullopt;
  if (elements && !share.is_whole()) elements = share.of(*elements);
  return elements;
}

/// Whether the file has each part just where `whole`, which starts with the first, would look for it.
inline bool lie_as_one(const weight_index& index, const placement& placed, const stored_view& whole) {
  const stored_file* const file = index.store->origin(placed.parts[0].from.position).file;
  const target_box all{
      .type = whole.dtype, .blocks = whole.blocks, .shape = whole.shape, .strides = whole.strides};
  return std::all_of(placed.parts.begin(), placed.parts.end(), [&](const fill_part& part) {
    const std::optional<stored_view> found = view_of_share(index, part.from);
    if (!found || index.store->origin(part.from.position).file != file) return false;
    const target_box place = box_for(part, index, {.stacked = placed.arranged.stacked}, all);
    const bool is_there = reinterpret_cast<std::uintptr_t>(found->bytes.data()) ==
                          reinterpret_cast<std::uintptr_t>(whole.bytes.data()) + all.bytes_of(place.first);
    const bool lies_alike =
        found->strides == place.strides ||
        (found->contiguous() && is_dense(place.shape, place.strides, memory_order::row_major));
    return is_there && lies_alike && found->dtype == whole.dtype && found->blocks == whole.blocks &&
           found->byte_order == whole.byte_order;
  });
}

/// The parts as one view into the file, if they can be that.
inline std::optional<stored_view> as_one_view(const weight_index& index, const placement& placed) {
  std::optional<stored_view> whole = view_of_share(index, placed.parts[0].from);
  if (!whole) return whole;
  if (placed.parts.size() > 1 || placed.arranged.stacked) {
    if (is_packed(whole->dtype) || whole->parts) return std::nullopt;
    whole->shape = placed.arranged.transposed ? last_two_swapped(placed.shape) : placed.shape;
    whole->strides = strides_of(whole->shape, memory_order::row_major);
    if (!lie_as_one(index, placed, *whole)) return std::nullopt;
    whole = placed_at(whole->bytes.data(), *whole);
  }
  if (!placed.arranged.transposed) return whole;
  if (whole->blocks != block_format::none) return std::nullopt;
  whole->shape = last_two_swapped(whole->shape);
  whole->strides = last_two_swapped(whole->strides);
  return whole;
}

/// A `stored_view` keeps a weight as small as the file has it, and a copy of several weights' codes would
/// need the scales of each.
inline void refuse_joined_codes(const weight_index& index, const placement& placed) {
  for (const fill_part& part : placed.parts) {
    if (part.from.position == not_stored) continue;
    if (const auto elements = index.in_place(part.from.position); !elements || !elements->parts) continue;
    throw error(errc::type_mismatch, {"cannot keep ", quote(index.entries[part.from.position].name),
                                      " quantized as one of several parts, since it has scales of its own; ",
                                      "give each its own member, or use a tensor of floats"});
  }
}

class pending_view final : public weight_viewer {
 public:
  explicit pending_view(const erased_view& view) : content{view.type}, view_(view) {}

  lazy_content content;
  viewed_bytes viewed{not_stored, {}};  ///< Set if it points into the file.

  std::optional<stored_view> take(const weight_index& index, const placement& placed,
                                  const weight_slot& slot) override {
    std::optional<stored_view> source = as_one_view(index, placed);
    if (!source && !view_.type) refuse_joined_codes(index, placed);
    if (source && !can_show(*source)) source.reset();
    if (source) {
      if (source->parts) check_groups(*source);  // A later copy could not say which weight is at fault.
      viewed = {placed.parts[0].from.position, source->bytes};
      if (is_as_listed(*source, index.entries[viewed.position])) {
        entry_ = &index.entries[viewed.position];
        return source;
      }
    }
    content.made.emplace(
        view_content{slot.name, any_tensor(view_.type.value_or(dtype::float32), {0}, view_.order), !source});
    if (source) content.made->elements = placed_at(start_of(source->bytes), *source);
    return source;
  }

  void list_viewed(std::vector<viewed_bytes>& list) const {
    if (viewed.position == not_stored) return;
    if (entry_ != nullptr || !content.made->elements->parts) return list.push_back(viewed);
    const part_bytes parts = bytes_needed(*content.made->elements);
    for (std::size_t role = 0; role < parts.size(); ++role) {
      if (!parts[role].empty()) list.push_back({viewed.position, parts[role], role});
    }
  }

  void point(const std::shared_ptr<const void>& owner) const {
    if (entry_ != nullptr) {
      view_.point(view_.member, placed_at(start_of(viewed.bytes), layout_of(*entry_)), owner);
    } else if (content.made) {
      view_.point(view_.member,
                  content.made->elements ? *content.made->elements : source_of(content.made->copy), owner);
    }
  }

 private:
  static bool is_as_listed(const stored_view& source, const weight_entry& entry) {
    return !source.parts && source.dtype == entry.dtype && source.blocks == entry.blocks &&
           source.shape == entry.shape && is_dense(source, entry.order);
  }

  /// An entry without elements may lie at any address.
  static const void* start_of(std::span<const std::byte> bytes) {
    return bytes.empty() ? nullptr : bytes.data();
  }

  [[nodiscard]] bool can_show(const stored_view& source) const {
    if (!view_.type) return source.byte_order == std::endian::native;
    return is_laid_out_as(source, *view_.type, view_.order) &&
           reinterpret_cast<std::uintptr_t>(start_of(source.bytes)) % view_.alignment == 0;
  }

  erased_view view_;
  const weight_entry* entry_ = nullptr;  // Set if the view shows just this entry, as it is listed.
};

/// All that the views of one binding point to.
struct bound_memory {
  weight_file file;
  std::vector<lazy_content> copies{};
  std::vector<viewed_bytes> viewed{};
};

TENON_DECL view_list::view_list() = default;
TENON_DECL view_list::~view_list() = default;

TENON_DECL weight_slot& view_list::add(slot_collector& slots, const std::string& name,
                                       const erased_view& view) {
  pending_view& pending = *views_.emplace_back(std::make_unique<pending_view>(view));
  weight_slot& slot = slots.add(name, tensor_destination(pending.content));
  slot.viewer = &pending;
  slot.decodes_blocks = view.type.has_value();
  return slot;
}

TENON_DECL std::shared_ptr<const bound_memory> view_list::point(std::vector<std::string>& copied) {
  const auto kept = std::make_shared<bound_memory>(bound_memory{*file});
  const std::shared_ptr<const void> erased = kept;
  kept->viewed.reserve(views_.size());
  for (const auto& view : views_) {
    if (view->content.made && view->content.made->copied) copied.push_back(view->content.made->name);
    view->list_viewed(kept->viewed);
  }
  kept->copies.reserve(copied.size());
  for (auto& view : views_) {
    view->point(erased);
    if (view->content.made && view->content.made->copied) kept->copies.push_back(std::move(view->content));
  }
  return kept;
}

TENON_DECL void prefetch_views(const bound_memory& memory) {
  using range = std::pair<entry_origin, std::span<const std::byte>>;
  std::vector<range> ranges;
  for (const viewed_bytes& each : memory.viewed) {
    const entry_origin origin = origin_of_part(index_of(memory.file).store->origin(each.position), each.role);
    if (origin.file != nullptr && !each.bytes.empty()) ranges.emplace_back(origin, each.bytes);
  }
  std::sort(ranges.begin(), ranges.end(),
            [](const range& a, const range& b) { return lies_before(a.first, b.first); });
  for (const auto& [origin, bytes] : ranges) {
    origin.file->fetch(origin.file->offset_of(bytes.data()), bytes.size());
    // Only a recent Linux fetches pages when it is asked to. Reading a byte of each works everywhere.
    constexpr std::size_t smallest_page = 4096;
    const volatile std::byte* const first = bytes.data();
    for (std::size_t place = 0; place < bytes.size() + smallest_page; place += smallest_page) {
      [[maybe_unused]] const std::byte read = first[std::min(place, bytes.size() - 1)];
    }
  }
}

}  // namespace detail
}  // namespace tenon
