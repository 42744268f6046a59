#pragma once

#include <tenon/base/error.hpp>
#include <tenon/tensor/quantized/decoder.hpp>
#include <tenon/tensor/quantized/views.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace tenon::detail {

/// A box within a weight: the first and the last index along each axis.
struct weight_box {
  std::array<std::size_t, max_rank> first{};
  std::array<std::size_t, max_rank> last{};
};

inline weight_box whole_box(const quantized_weight& weight) {
  weight_box box;
  for (std::size_t axis = 0; axis < weight.shape.size(); ++axis) box.last[axis] = weight.shape[axis] - 1;
  return box;
}

/// A box that holds the elements of a view, which has some. For a slice, it holds no others.
inline weight_box box_around(const stored_view& view) {
  const quantized_weight& weight = *view.parts.weight;
  weight_box box;
  std::size_t stride = 1;
  for (std::size_t axis = weight.shape.size(); axis-- > 0;) {
    const std::size_t extent = weight.shape[axis];
    box.last[axis] = box.first[axis] = view.parts.first / stride % extent;
    for (std::size_t i = 0; i < view.shape.size(); ++i)
      box.last[axis] += (view.shape[i] - 1) * (view.strides[i] / stride % extent);
    if (box.last[axis] >= extent) return whole_box(weight);
    stride *= extent;
  }
  return box;
}

/// The bytes of a part that the values in `box` depend on.
inline byte_interval bytes_for(const quantized_weight& weight, std::size_t role, weight_box box) {
  const quantized_part& part = weight.parts[role];
  if (role == quantized_weight::groups) {
    const std::uint64_t size = part.bits / 8;
    return {box.first[weight.group_axis] * size, (box.last[weight.group_axis] + 1) * size};
  }
  if (role == quantized_weight::levels || role == quantized_weight::scale_levels) {
    const std::size_t indices =
        role == quantized_weight::levels ? quantized_weight::codes : quantized_weight::scales;
    return {0, (std::uint64_t{1} << weight.parts[indices].bits) * part.bits / 8};
  }
  for (std::size_t axis = 0; axis < part.axes.size(); ++axis) {
    const bool indexed = weight.is_indexed(role, axis);
    box.first[axis] = indexed ? 0 : box.first[axis] / part.axes[axis].shared;
    box.last[axis] = indexed ? weight.group_count - 1 : box.last[axis] / part.axes[axis].shared;
  }
  return part.bytes_between(box.first.data(), box.last.data());
}

TENON_DECL stored_view view_of(quantized_weight weight) {
  stored_view view{.shape = weight.shape, .strides = strides_of(weight.shape, memory_order::row_major)};
  const bool empty = element_count(view.shape) == 0;
  for (std::size_t role = 0; role < weight.parts.size() && !empty; ++role) {
    if (!weight.parts[role].present()) continue;
    const std::uint64_t needed = bytes_for(weight, role, whole_box(weight)).end;
    if (needed > weight.parts[role].bytes.size()) {
      throw error(errc::shape_mismatch, {"a part of this quantized weight needs ", needed, " bytes, and has ",
                                         weight.parts[role].bytes.size()});
    }
  }
  view.parts.weight = std::make_shared<const quantized_weight>(std::move(weight));
  return view;
}

/// How many scales there are along each axis, and how many indices share one.
struct scale_grid {
  extents counts{};
  extents shared{};
};

inline scale_grid grid_of(const quantization& scaling, const extents& shape) {
  scale_grid grid;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::size_t shared = axis == scaling.axis && scaling.scales.size() != 1 ? 1 : whole_axis;
    if (scaling.block_size != 0) shared = axis == scaling.axis ? scaling.block_size : 1;
    grid.shared.push_back(shared);
    grid.counts.push_back(shared == whole_axis ? 1
                                               : shape[axis] / shared + (shape[axis] % shared == 0 ? 0 : 1));
  }
  return grid;
}

TENON_DECL void check_quantization(const quantization& scaling, const extents& shape) {
  const std::size_t scales = scaling.scales.size();
  if (scaling.dtype == dtype::boolean || facts_of(widened(scaling.dtype)).kind > dtype_kind::real)
    throw error(errc::type_mismatch, {"a tensor of ", name_of(scaling.dtype), " cannot have scales"});
  if ((scales != 1 || scaling.block_size != 0) && scaling.axis >= shape.size()) {
    throw error(errc::shape_mismatch, {"there are ", scales, " scales along axis ", scaling.axis,
                                       ", which the shape ", shape, " lacks"});
  }
  if (const std::size_t needed = element_count(grid_of(scaling, shape).counts); scales != needed) {
    throw error(errc::shape_mismatch, {"the shape ", shape, " needs ", needed, " scales along axis ",
                                       scaling.axis, ", and there are ", scales});
  }
  if (scaling.zero_points.size() > 1 && scaling.zero_points.size() != scales) {
    throw error(errc::shape_mismatch,
                {"there are ", scales, " scales, but ", scaling.zero_points.size(), " zero points"});
  }
}

/// Appends an axis to a weight that has only codes and scales. Long rows decode faster, so the axis is merged
/// with the one before it, if they have the same scale throughout and their codes follow each other.
inline void append_axis(quantized_weight& weight, std::size_t extent, part_axis code_axis,
                        part_axis scale_axis) {
  std::vector<part_axis>& codes = weight.parts[quantized_weight::codes].axes;
  std::vector<part_axis>& scales = weight.parts[quantized_weight::scales].axes;
  if (!codes.empty() && codes.back().step == code_axis.step * extent && scales.back().shared == whole_axis &&
      scale_axis.shared == whole_axis) {
    weight.shape.back() *= extent;
    codes.back() = code_axis;
    return;
  }
  weight.shape.push_back(extent);
  codes.push_back(code_axis);
  scales.push_back(scale_axis);
}

/// The axes, from the one whose elements are furthest apart.
inline std::vector<std::size_t> slowest_first(const extents& strides) {
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    const auto is_faster = [&](std::size_t other) { return strides[other] < strides[axis]; };
    axes.insert(std::find_if(axes.begin(), axes.end(), is_faster), axis);
  }
  return axes;
}

TENON_DECL stored_view with_scales(const stored_view& integers, std::shared_ptr<const quantization> scaling) {
  check_quantization(*scaling, integers.shape);
  const scale_grid grid = grid_of(*scaling, integers.shape);
  const quantized_part listed =
      dense_part(dtype::float32, std::as_bytes(std::span(scaling->scales)), grid.counts, grid.shared);

  quantized_weight weight;
  quantized_part& codes = weight.parts[quantized_weight::codes];
  codes = {.type = widened(integers.dtype) == dtype::float32 ? integers.dtype : widened(integers.dtype),
           .bits = static_cast<unsigned>(bits_of(integers.dtype)),
           .byte_order = integers.byte_order,
           .bytes = integers.bytes};
  quantized_part& scales = weight.parts[quantized_weight::scales];
  scales = {.bits = listed.bits, .byte_order = std::endian::native, .bytes = listed.bytes};

  const std::vector<std::size_t> axes = slowest_first(integers.strides);
  for (const std::size_t axis : axes) {
    if (integers.shape[axis] == 1) continue;
    append_axis(weight, integers.shape[axis], {std::uint64_t{integers.strides[axis]} * codes.bits},
                listed.axes[axis]);
  }
  if (weight.shape.empty()) append_axis(weight, 1, {codes.bits}, {scales.bits, whole_axis});
  std::vector<std::size_t> strides(axes.size());
  for (std::size_t stride = 1, depth = axes.size(); depth-- > 0; stride *= integers.shape[axes[depth]])
    strides[axes[depth]] = stride;

  if (scaling->zero_points.size() == 1) weight.zero = scaling->zero_points[0];
  if (scaling->zero_points.size() > 1) {
    weight.parts[quantized_weight::zeros] = scales;
    weight.parts[quantized_weight::zeros].bytes = std::as_bytes(std::span(scaling->zero_points));
  }
  weight.owner = std::move(scaling);
  stored_view view = view_of(std::move(weight));
  view.shape = integers.shape;
  view.strides = strides;
  view.owner = integers.owner;
  return view;
}

TENON_DECL void check_groups(const stored_view& view) { static_cast<void>(groups_in(*view.parts.weight)); }

TENON_DECL bool have_same_form(const stored_view& a, const stored_view& b) {
  if (!a.parts || !b.parts || a.parts.first != b.parts.first || a.shape != b.shape) return false;
  for (std::size_t axis = 0; axis < a.shape.size(); ++axis) {
    if (a.shape[axis] > 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  const quantized_weight& x = *a.parts.weight;
  const quantized_weight& y = *b.parts.weight;
  const auto are_alike = [](const quantized_part& p, const quantized_part& q) {
    return p.type == q.type && p.bits == q.bits && p.order == q.order && p.increment == q.increment &&
           p.byte_order == q.byte_order && p.axes == q.axes && p.bytes.size() == q.bytes.size();
  };
  return x.shape == y.shape && std::equal(x.parts.begin(), x.parts.end(), y.parts.begin(), are_alike) &&
         x.zero == y.zero && x.scale_scales_divide == y.scale_scales_divide &&
         x.scale_offset == y.scale_offset && x.scale_divisor == y.scale_divisor &&
         x.group_axis == y.group_axis && x.group_count == y.group_count;
}

TENON_DECL part_bytes bytes_needed(const stored_view& view) {
  part_bytes needed{};
  if (element_count(view.shape) == 0) return needed;
  const quantized_weight& weight = *view.parts.weight;
  weight_box box = box_around(view);
  if (const std::size_t inner = weight.shape.size() - 1; inner != 0) {
    box.first[inner] = 0;
    box.last[inner] = weight.shape[inner] - 1;
  }
  for (std::size_t role = 0; role < needed.size(); ++role) {
    const quantized_part& part = weight.parts[role];
    if (!part.present()) continue;
    const byte_interval range = bytes_for(weight, role, box);
    needed[role] = {part.byte_at(range.first * 8), static_cast<std::size_t>(range.end - range.first)};
  }
  return needed;
}

TENON_DECL stored_view reading_from(stored_view view, const part_bytes& originals, const part_bytes& copies) {
  const auto weight = std::make_shared<quantized_weight>(*view.parts.weight);
  for (std::size_t role = 0; role < originals.size(); ++role) {
    quantized_part& part = weight->parts[role];
    if (originals[role].empty()) continue;
    part.skipped += static_cast<std::size_t>(originals[role].data() - part.bytes.data());
    part.bytes = copies[role];
  }
  view.parts.weight = weight;
  return view;
}

}  // namespace tenon::detail
