#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/quantized/settings.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/weight_groups.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/tensor.hpp>
#include <tenon/tensor/quantized/description.hpp>
#include <tenon/tensor/quantized/views.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::quantized {

// A pattern names a part of the weight `X.weight`. `*` stands for `X.weight`, and `~` for `X.`.

/// Empty if the pattern does not apply to such a name.
inline std::string part_name(std::string_view weight, std::string_view pattern) {
  constexpr std::string_view ending = "weight";
  if (pattern[0] == '~') {
    if (!weight.ends_with(ending)) return {};
    weight.remove_suffix(ending.size());
  }
  return text_from({weight, pattern.substr(1)});
}

inline const weight_entry* find_part(const weight_file& file, std::string_view weight,
                                     std::string_view pattern) {
  const std::string name = part_name(weight, pattern);
  return name.empty() ? nullptr : file.find(name);
}

/// A copy of the entry's elements as `type`, which must hold them exactly.
inline any_tensor elements_as(dtype type, const weight_index& index, const weight_entry& entry) {
  const std::size_t position = index.position_of(entry);
  index.require_elements(position);
  check_conversion(entry.dtype, type, false);
  any_tensor elements;
  read_entry(index, position, tensor_destination(elements).prepare_box(entry.shape, type));
  return elements;
}

constexpr std::size_t divided_up(std::uint64_t count, std::uint64_t by) {
  return static_cast<std::size_t>(count / by + (count % by == 0 ? 0 : 1));
}

inline extents ones(std::size_t rank) {
  extents list;
  while (list.size() < rank) list.push_back(std::size_t{1});
  return list;
}

/// The entries of one weight, from which a scheme builds its description.
class layer {
 public:
  using role = quantized_weight::role;

  layer(const weight_file& file, const settings& given, grouped_weight& result)
      : stated(given), file_(file), result_(result) {}

  const settings& stated;
  quantized_weight weight;

  [[nodiscard]] const std::string& name() const { return result_.name; }
  [[nodiscard]] const weight_file& file() const { return file_; }
  [[nodiscard]] const weight_entry& codes() const { return file_.entries()[result_.parts[0]]; }
  [[nodiscard]] const weight_entry* find(std::string_view pattern) const {
    return find_part(file_, name(), pattern);
  }

  [[nodiscard]] const weight_entry& need(std::string_view pattern) const {
    if (const weight_entry* entry = find(pattern)) return *entry;
    throw error(errc::missing, {"the file lacks its part ", quote(part_name(name(), pattern))});
  }

  [[nodiscard]] TENON_COLD error misfit(const weight_entry& part) const {
    if (&part == &codes()) {
      return {errc::shape_mismatch,
              {"codes of ", name_of(part.dtype), " ", part.shape, " do not fit the scheme ", result_.scheme}};
    }
    return {errc::shape_mismatch,
            {"its part ", quote(part.name), ", of ", name_of(part.dtype), " ", part.shape,
             ", does not fit codes of ", name_of(codes().dtype), " ", codes().shape, " in the scheme ",
             result_.scheme}};
  }

  void require(bool fits, const weight_entry& part) const {
    if (!fits) throw misfit(part);
  }

  /// The elements of a small part.
  [[nodiscard]] any_tensor contents(const weight_entry& part, dtype type) const {
    constexpr std::size_t most = 4096;
    require(element_count(part.shape) <= most, part);
    return elements_as(type, index_of(file_), part);
  }

  [[nodiscard]] std::vector<std::int64_t> integers(const weight_entry& part) const {
    const any_tensor numbers = contents(part, dtype::int64);
    const auto* const first = static_cast<const std::int64_t*>(numbers.data());
    return {first, first + numbers.size()};
  }

  /// Takes a part whose numbers are the entry's elements, as `dense_part` says.
  quantized_part& take(role which, const weight_entry& entry, const extents& counts, const extents& shared) {
    const weight_index& index = index_of(file_);
    const std::size_t position = result_.sources[which] = index.position_of(entry);
    index.require_readable(position);
    result_.origins[which] = index.store->origin(position);
    const std::optional<stored_view> elements = index.store->in_place(position, entry);
    require(is_numeric(widened(entry.dtype)) && entry.dtype != dtype::boolean && !entry.quantization &&
                entry.blocks == block_format::none,
            entry);
    if (!elements || !elements->contiguous() || elements->byte_order != std::endian::little)
      throw error(errc::unsupported, {"its part ", quote(entry.name), " is not stored as plain rows"});
    return weight.parts[which] = dense_part(entry.dtype, elements->bytes, counts, shared);
  }

  /// The same for one that has an element for each value.
  quantized_part& take(role which, const weight_entry& entry, const extents& counts) {
    return take(which, entry, counts, ones(counts.size()));
  }

  /// Takes a part whose rows of elements hold numbers of `bits` each.
  quantized_part& take_packed(role which, const weight_entry& entry, const extents& counts, dtype type,
                              std::size_t bits, packing order = packing::low_first) {
    quantized_part& part = take(which, entry, counts);
    part.type = type;
    part.bits = static_cast<unsigned>(bits);
    part.order = order;
    if (order != packing::down_columns) part.axes.back().step = bits;
    return part;
  }

  /// Takes a list that is indexed by a code or by an axis.
  void take_list(role which, const weight_entry& entry, std::size_t length) {
    require(entry.shape == extents{length} && bits_of(entry.dtype) >= 8, entry);
    take(which, entry, {});
  }

  /// `transposed` swaps the last two axes.
  void finish(bool transposed = false) {
    stored_view& view = result_.values = view_of(std::move(weight));
    if (!transposed) return;
    view.shape = last_two_swapped(view.shape);
    view.strides = last_two_swapped(view.strides);
  }

  /// For a weight that is stored flat.
  void finish_as(const extents& shape) {
    finish();
    result_.values.shape = shape;
    result_.values.strides = strides_of(shape, memory_order::row_major);
  }

 private:
  const weight_file& file_;
  grouped_weight& result_;
};

}  // namespace tenon::detail::quantized
