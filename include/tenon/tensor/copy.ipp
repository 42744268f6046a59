#pragma once

#include <tenon/base/error.hpp>
#include <tenon/tensor/copy/box.hpp>
#include <tenon/tensor/copy/box_movers.hpp>
#include <tenon/tensor/copy/elements.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/quantized/transposer.hpp>

#include <algorithm>
#include <cstddef>
#include <string>

namespace tenon::detail {

/// False, with nothing done, unless the box has its neighbours along one axis in the source and along another
/// in the target.
inline bool decode_transposed(const stored_view& from, const tensor_target& to, copy_box rest) {
  const box_axis written = rest.take_written_axis();
  const box_axis read = rest.take_read_axis();
  if (!fast_decoding::is_available() || written.step.to != 1 || written.step.from == 1 || read.step.from != 1)
    return false;
  quantized_transposer(from, to.data, to.type)(rest, read, written);
  return true;
}

/// Copies one box of a tensor whose whole shape is `shape`, and whose source lies in `order`.
inline void copy_part(const stored_view& from, memory_order order, const tensor_target& to,
                      const extents& shape, const copy_box& part) {
  if (from.parts && is_numeric(to.type) && decode_transposed(from, to, part)) return;
  if (!is_packed(to.type)) return box_mover(from, to)(part);
  check_conversion(from.dtype, to.type, true);
  if (to.strides || (order != to.order && order_matters(shape))) {
    throw error(errc::unsupported,
                {"cannot change the memory order of a packed ", name_of(to.type), " tensor"});
  }
  packed_mover(from, to)(part);
}

TENON_DECL void copy_elements(const stored_view& from, const tensor_target& to) {
  if (element_count(from.shape) == 0) return;
  const extents to_strides = to.strides ? *to.strides : strides_of(from.shape, to.order);
  copy_part(from, order_of(from), to, from.shape, copy_box(from.shape, from.strides, to_strides));
}

/// The longest start of a run of elements that forms one box.
struct run_part {
  extents shape{};
  std::size_t count = 1;
  std::size_t offset = 0;  ///< Of its first element, by the tensor's strides.
};

/// The run is `count` elements from `first`, counted in `order`, of a tensor with `shape` and `strides`.
inline run_part first_part(const extents& shape, const extents& strides, memory_order order,
                           std::size_t first, std::size_t count) {
  const extents listed = strides_of(shape, order);
  run_part part;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::size_t index = first / listed[axis] % shape[axis];
    // The part extends along an axis only where it covers all the faster ones whole.
    const std::size_t steps =
        first % listed[axis] == 0 ? std::min(count / listed[axis], shape[axis] - index) : 0;
    part.shape.push_back(std::max(steps, std::size_t{1}));
    part.count *= part.shape[axis];
    part.offset += index * strides[axis];
  }
  return part;
}

TENON_DECL void scatter_run(const stored_view& run, memory_order order, std::size_t first,
                            const tensor_target& to) {
  const std::size_t count = run.shape[0];
  const extents listed = strides_of(to.shape, order);
  const extents strides = strides_in(to);
  for (std::size_t done = 0; done < count;) {
    const run_part part = first_part(to.shape, strides, order, first + done, count - done);
    copy_part(run, order, to, to.shape, copy_box(part.shape, listed, strides, {done, part.offset}));
    done += part.count;
  }
}

TENON_DECL void gather_run(const stored_view& from, std::size_t first, std::size_t count,
                           const tensor_target& run) {
  const extents listed = strides_of(from.shape, run.order);
  const extents& strides = from.strides;
  for (std::size_t done = 0; done < count;) {
    const run_part part = first_part(from.shape, strides, run.order, first + done, count - done);
    copy_part(from, order_of(from), run, from.shape,
              copy_box(part.shape, strides, listed, {part.offset, done}));
    done += part.count;
  }
}

}  // namespace tenon::detail
