#pragma once

#include <tenon/tensor/copy/elements.hpp>
#include <tenon/tensor/device.hpp>
#include <tenon/tensor/pieces.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>

namespace tenon::detail {

TENON_DECL std::byte* staging_area::at_least(std::size_t size, staging_function allocate,
                                             const void* tensor) {
  if (allocate == nullptr) return ordinary_.at_least(size);
  auto own = std::find_if(blocks_.begin(), blocks_.end(),
                          [&](const block& each) { return each.allocate == allocate; });
  if (own == blocks_.end()) own = blocks_.insert(own, {allocate});
  if (own->size < size) {
    // Pinning memory is slow, so a block grows in few steps.
    constexpr std::size_t small = std::size_t{1} << 16U;
    own->memory.reset();
    own->size = 0;
    const std::size_t wanted = std::max(size, size <= small ? small : piece_bytes);
    own->memory = allocate(tensor, wanted);
    own->size = wanted;
  }
  return own->memory ? own->memory.get() : ordinary_.at_least(size);
}

TENON_DECL target_box staging_area::stage(const target_box& to) {
  target_box staged{.type = to.type,
                    .blocks = to.blocks,
                    .shape = to.shape,
                    .strides = packed_strides(to.shape, to.strides)};
  staged.data = at_least(to.bytes_of(element_count(to.shape)), to.device.staging, to.device.tensor);
  return staged;
}

TENON_DECL void upload(const target_box& staged, const target_box& to) {
  common_runs runs(to.shape, staged.strides, to.strides);
  const std::size_t size = to.bytes_of(runs.length());
  runs.for_each([&](offsets start) {
    to.device.upload(to.device.tensor, to.offset_of(to.first + start.to),
                     {staged.data + staged.offset_of(start.from), size});
  });
}

TENON_DECL void upload_elements(const stored_view& from, const target_box& to) {
  staging_area area;
  const piece_grid grid(from, to.strides, to.elements_in(piece_bytes));
  for (std::size_t i = 0; i < grid.size(); ++i) {
    const target_box part = to.piece(grid[i].start, grid[i].shape);
    const target_box staged = area.stage(part);
    copy_elements(piece_of(from, grid[i]), staged.on_host());
    upload(staged, part);
  }
}

TENON_DECL void device_view::for_each_run(
    staging_area& area, const std::function<void(const stored_view&, std::size_t)>& use) const {
  const storage_unit unit = unit_of(layout.dtype, layout.blocks);
  const std::size_t most = piece_bytes / unit.bytes * unit.values;
  const std::size_t count = element_count(layout.shape);
  for (std::size_t first = 0; first < count; first += most) {
    const stored_view run{layout.dtype, layout.blocks, {std::min(most, count - first)}};
    const std::size_t size = bytes_spanned(run);
    std::byte* const bytes = area.at_least(size, staging, tensor);
    download(tensor, offset + first / unit.values * unit.bytes, {bytes, size});
    use(placed_at(bytes, run), first);
  }
}

TENON_DECL void device_view::copy_to(const tensor_target& to) const {
  staging_area area;
  if (const auto order = dense_order(layout.shape, layout.strides))
    return for_each_run(
        area, [&](const stored_view& run, std::size_t first) { scatter_run(run, *order, first, to); });
  // Downloading each run by itself would take longer than downloading the gaps.
  device_view bytes = *this;
  bytes.layout = {.dtype = dtype::uint8, .shape = {bytes_spanned(layout)}, .strides = {1}};
  const auto held = make_aligned<std::byte>(bytes.layout.shape[0]);
  bytes.copy_to({held.get(), dtype::uint8, bytes.layout.shape});
  copy_elements(placed_at(held.get(), layout), to);
}

}  // namespace tenon::detail
