#include <tenon/cli/scan/entry_reader.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/tensor/pieces.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace {

/// A piece cannot start within a byte.
bool can_be_cut_anywhere(const tenon::stored_view& elements) {
  if (!tenon::detail::is_packed(elements.dtype) || elements.shape.empty()) return true;
  const std::size_t row = elements.shape[elements.shape.size() - 1];
  return elements.contiguous() && row % tenon::detail::unit_of(elements.dtype).values == 0;
}

/// Nothing for a damaged entry. Reading it gives the error, and meanwhile the other entries are of use.
std::optional<tenon::stored_view> view_in_file(const tenon::weight_file& file,
                                               const tenon::weight_entry& entry) {
  if (!entry.unreadable.empty()) return std::nullopt;
  const tenon::detail::weight_index& index = tenon::detail::index_of(file);
  try {
    return index.in_place(index.position_of(entry));
  } catch (const tenon::error&) {
    return std::nullopt;
  }
}

}  // namespace

entry_reader::entry_reader(const tenon::weight_file& file, const tenon::weight_entry& entry, bool transposed)
    : reader_(tenon::detail::index_of(file)), transposed_(transposed) {
  const std::size_t position = tenon::detail::index_of(file).position_of(entry);
  tenon::detail::index_of(file).require_elements(position);
  source_ = reader_.open({position});
  if (source_.elements && can_be_cut_anywhere(*source_.elements)) return;
  decoded_ = reader_.decoded(source_);
  if (tenon::detail::is_packed(entry.dtype)) {
    tenon::any_tensor wide(tenon::detail::widened(entry.dtype), entry.shape);
    tenon::detail::copy_elements(tenon::detail::source_of(decoded_),
                                 {.data = wide.data(), .type = wide.dtype(), .shape = entry.shape});
    decoded_ = std::move(wide);
  }
  source_ = {.share = {position}, .elements = tenon::detail::source_of(decoded_)};
}

void entry_reader::fill(const piece& part, const tenon::detail::tensor_target& to) const {
  using tenon::detail::reversed;
  tenon::detail::target_box box = box_of(to);
  if (transposed_) {
    box.shape = reversed(box.shape);
    box.strides = reversed(box.strides);
  }
  const tenon::detail::tensor_piece stored{transposed_ ? reversed(part.first) : part.first, box.shape};
  reader_.read({source_.share, source_.origin, piece_of(*source_.elements, stored)}, box);
}

tenon::extents stored_strides(const tenon::weight_file& file, const tenon::weight_entry& entry) {
  const auto view = view_in_file(file, entry);
  return view ? view->strides : tenon::detail::strides_of(entry.shape, entry.order);
}

bool is_misaligned(const tenon::weight_file& file, const tenon::weight_entry& entry) {
  if (entry.blocks != tenon::block_format::none || entry.dtype == tenon::dtype::string) return false;
  const std::size_t alignment =
      std::max<std::size_t>(bits_of(entry.dtype) / (is_complex(entry.dtype) ? 16 : 8), 1);
  const auto view = view_in_file(file, entry);
  return view && !view->bytes.empty() &&
         reinterpret_cast<std::uintptr_t>(view->bytes.data()) % alignment != 0;
}
