#pragma once

#include <tenon/base/error.hpp>
#include <tenon/tensor/quantized/description.hpp>
#include <tenon/tensor/stored_view.hpp>

#include <cstddef>

namespace tenon {
namespace detail {

TENON_DECL std::size_t bytes_spanned(const stored_view& layout) {
  if (layout.parts) return 0;
  const std::size_t count =
      layout.strides.empty() ? element_count(layout.shape) : elements_spanned(layout.shape, layout.strides);
  if (layout.blocks == block_format::none) return padded_byte_count({&count, 1}, layout.dtype);
  const std::size_t blocks = (count + block_values(layout.blocks) - 1) / block_values(layout.blocks);
  return checked_product({&blocks, 1}, block_bytes(layout.blocks));
}

TENON_DECL stored_view placed_at(const void* data, stored_view layout) {
  layout.bytes = {static_cast<const std::byte*>(data), bytes_spanned(layout)};
  if (layout.strides.empty()) layout.strides = strides_of(layout.shape, memory_order::row_major);
  return layout;
}

/// Whether each row is whole blocks, and starts where a block does.
inline bool rows_are_blocks(const stored_view& view) {
  const extents& shape = view.shape;
  if (element_count(shape) == 0) return true;
  const std::size_t values = block_values(view.blocks);
  if (shape.empty() || shape[shape.size() - 1] % values != 0 || view.strides[shape.size() - 1] != 1)
    return false;
  for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis) {
    if (shape[axis] > 1 && view.strides[axis] % values != 0) return false;
  }
  return true;
}

inline bool fits_its_parts(const stored_view& view) {
  const std::size_t count = element_count(view.parts.weight->shape);
  return view.dtype == dtype::float32 && view.blocks == block_format::none &&
         view.byte_order == std::endian::native && view.parts.first <= count &&
         elements_spanned(view.shape, view.strides) <= count - view.parts.first;
}

TENON_DECL stored_view source_of(const stored_view& view) {
  const auto refusal = [&](text_pieces problem) {
    return error(errc::invalid_argument, {"a stored_view of shape ", view.shape, " ", text_from(problem)});
  };
  if (!view.strides.empty() && view.strides.size() != view.shape.size())
    throw refusal({"cannot have the strides ", view.strides});
  stored_view source = view;
  if (view.strides.empty() || is_dense(view, memory_order::row_major))
    source.strides = strides_of(view.shape, memory_order::row_major);
  if (view.blocks != block_format::none &&
      (view.dtype != dtype::float32 || view.byte_order != std::endian::little || !rows_are_blocks(source))) {
    throw refusal({"in ", name_of(view.blocks), " blocks must be float32, with rows of a multiple of ",
                   block_values(view.blocks), " adjacent values",
                   view.byte_order == std::endian::little ? "" : ", and little-endian"});
  }
  if (view.parts && !fits_its_parts(source))
    throw refusal({"does not fit the quantized weight that it shows"});
  const std::size_t needed = bytes_spanned(source);
  if (view.bytes.size() < needed) throw refusal({"needs ", needed, " bytes, and has ", view.bytes.size()});
  source.bytes = view.bytes.first(needed);
  return source;
}

TENON_DECL stored_view axes_reversed(stored_view view) {
  view.shape = reversed(view.shape);
  view.strides = reversed(view.strides);
  return view;
}

TENON_DECL stored_view slice_of(const stored_view& view, std::size_t axis, std::size_t first,
                                std::size_t count) {
  const extents& shape = view.shape;
  const auto refusal = [&](errc code, text_pieces problem) {
    return error(code, {"a slice of ", count, " from ", first, " along axis ", axis, " of the shape ", shape,
                        " ", text_from(problem)});
  };
  if (axis >= shape.size() || first > shape[axis] || count > shape[axis] - first)
    throw refusal(errc::out_of_range, {"lies outside it"});
  stored_view slice = view;
  slice.shape = with_axis(shape, axis, count);
  if (element_count(slice.shape) == 0) return placed_at(view.bytes.data(), slice);

  const storage_unit unit = unit_of(view.dtype, view.blocks);
  const std::size_t start = first * view.strides[axis];
  if (view.parts) {
    slice.parts.first += start;
    return slice;
  }
  if (view.blocks != block_format::none &&
      (start % unit.values != 0 || count * view.strides[axis] % unit.values != 0)) {
    throw refusal(errc::invalid_argument,
                  {"splits a ", name_of(view.blocks), " block; cut at multiples of ", unit.values});
  }
  if (start % unit.values != 0)
    throw refusal(errc::invalid_argument, {"starts within a byte of ", name_of(view.dtype), " elements"});
  return placed_at(view.bytes.data() + start / unit.values * unit.bytes, slice);
}

}  // namespace detail

TENON_DECL bool stored_view::contiguous() const {
  return !parts && (strides.empty() || detail::is_dense(*this, memory_order::row_major));
}

TENON_DECL stored_view stored_view::slice(std::size_t axis, std::size_t first, std::size_t count) const {
  return detail::slice_of(detail::source_of(*this), axis, first, count);
}

}  // namespace tenon
