#pragma once

#include <tenon/base/memory.hpp>
#include <tenon/tensor/handles.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::detail {

TENON_DECL std::size_t target_box::bytes_of(std::size_t count) const {
  if (blocks != block_format::none) return count / block_values(blocks) * block_bytes(blocks);
  return count / 8 * bits_of(type) + (count % 8 * bits_of(type) + 7) / 8;
}

TENON_DECL std::size_t target_box::offset_of(std::size_t place) const {
  if (place % 8 * bits_of(type) % 8 != 0)
    throw error(errc::invalid_argument, {"this part starts within a byte of ", name_of(type), " elements"});
  return bytes_of(place);
}

TENON_DECL std::size_t target_box::elements_in(std::size_t size) const {
  const storage_unit unit = unit_of(type, blocks);
  return size / unit.bytes * unit.values;
}

TENON_DECL target_box target_box::piece(const extents& start, const extents& piece_shape) const {
  target_box part = *this;
  part.shape = piece_shape;
  for (std::size_t axis = 0; axis < start.size(); ++axis) part.first += start[axis] * strides[axis];
  return part;
}

TENON_DECL tensor_target target_box::on_host() const {
  const auto order = dense_order(shape, strides);
  return {data + offset_of(first), type, shape, order.value_or(memory_order::row_major),
          order ? std::nullopt : std::optional(strides)};
}

TENON_DECL void check_conversion(dtype from, dtype to, bool allow_lossy, std::string_view option) {
  const bool possible = is_numeric(widened(from)) && is_numeric(to);
  if (is_lossless(from, to) || (possible && allow_lossy)) return;
  if (!possible) throw error(errc::type_mismatch, {"cannot convert ", name_of(from), " to ", name_of(to)});
  throw error(errc::type_mismatch, {"converting ", name_of(from), " to ", name_of(to),
                                    " can lose information; set .", option, " = true to allow it"});
}

TENON_DECL target_box tensor_destination::prepare_box(const extents& shape, dtype offered,
                                                      block_format blocks) const {
  target_box box{.blocks = blocks, .shape = shape};
  if (blocks == block_format::none) {
    box.type = check(shape, offered);
    calls_->prepare(tensor_, box);
  } else {
    calls_->prepare_blocks(tensor_, box);
  }
  if (box.data != nullptr) prefer_huge_pages(box.data, box.bytes_of(element_count(shape)), huge_page);
  return box;
}

TENON_DECL tensor_target tensor_destination::prepare(const extents& shape, dtype offered) const {
  const target_box box = prepare_box(shape, offered);
  if (box.is_on_device()) throw error(errc::unsupported, "this call needs a tensor on the host");
  const tensor_target target = box.on_host();
  if (target.strides) throw not_contiguous(shape, shape_text(*target.strides));
  return target;
}

}  // namespace tenon::detail
