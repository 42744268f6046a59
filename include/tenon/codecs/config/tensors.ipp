#pragma once

#include <tenon/codecs/config/scalars.hpp>
#include <tenon/codecs/config/tensors.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tenon::detail {

/// The dtype in which the elements of a tensor of `type` pass to and from a config.
constexpr dtype carrier_of(dtype type) {
  if (facts_of(type).kind <= dtype_kind::signed_integer) return widened(type);
  return is_lossless(type, dtype::float32) ? dtype::float32 : dtype::float64;
}

constexpr schema scalar_schema_of(dtype carrier) {
  const dtype_kind kind = facts_of(carrier).kind;
  const schema_kind number = kind == dtype_kind::real ? schema_kind::floating : schema_kind::integer;
  return {carrier == dtype::boolean ? schema_kind::boolean : number,
          static_cast<std::uint8_t>(bits_of(carrier) / 8), kind != dtype_kind::unsigned_integer};
}

/// Calls `use` on each value in row-major order.
template <std::invocable<const config&> Use>
void each_listed(const config& item, const extents& shape, std::size_t axis, config_path& path,
                 const Use& use) {
  if (axis == shape.size()) return use(item);
  if (!item.is_array() || item.size() != shape[axis]) {
    throw error(errc::shape_mismatch,
                {"expected a list of ", shape[axis], " like the first one, found ", shown(item)});
  }
  for (std::size_t i = 0; i < shape[axis]; ++i) {
    path.enter(i);
    each_listed(item[i], shape, axis + 1, path, use);
    path.leave();
  }
}

TENON_DECL extents listed_shape(const config& lists) {
  extents shape;
  for (const config* level = &lists; level->is_array(); level = &level->front()) {
    shape.push_back(level->size());
    if (level->empty()) break;
  }
  return shape;
}

TENON_DECL void check_listed_shape(weight_words words, const extents& shape) {
  std::size_t place = 0;
  while (place < words.size() && words[place].kind != word_kind::shape) ++place;
  if (place == words.size()) return;
  const weight_words axes = arguments_at(words, place);
  const bool may_hide_axes = !shape.empty() && shape[shape.size() - 1] == 0;
  bool agrees = may_hide_axes ? shape.size() <= axes.size() : shape.size() == axes.size();
  for (std::size_t axis = 0; agrees && axis < shape.size(); ++axis)
    agrees = !axes[axis].text.empty() || axes[axis].number == shape[axis];
  if (agrees) return;
  std::string declared;
  for (const weight_word& axis : axes)
    append_pieces(declared,
                  {declared.empty() ? "" : ", ", axis.text.empty() ? text_piece(axis.number) : axis.text});
  throw error(errc::shape_mismatch, {"expected the shape [", declared, "], found ", shape});
}

TENON_DECL dtype listed_dtype(const config& lists, const extents& shape, config_path& path) {
  bool flags = false;
  bool integers = false;
  bool others = false;
  each_listed(lists, shape, 0, path, [&](const config& value) {
    (value.is_boolean() ? flags : value.is_number_integer() ? integers : others) = true;
  });
  if (others || flags == integers) return dtype::float64;
  return flags ? dtype::boolean : dtype::int64;
}

TENON_DECL stored_view listed_values(const config& lists, const extents& shape, dtype wanted,
                                     json::dialect dialect, config_path& path) {
  constexpr float least_past_float16 = 65520;
  const dtype carrier = carrier_of(wanted);
  const schema type = scalar_schema_of(carrier);
  const auto bytes = std::make_shared<std::vector<std::byte>>(byte_count(shape, carrier));
  std::byte* next = bytes->data();
  each_listed(lists, shape, 0, path, [&](const config& value) {
    scalar_from_config(type, next, value, dialect);
    if (wanted == dtype::float16 && ieee<float>::is_finite(load_as<float>(next)) &&
        std::abs(load_as<float>(next)) >= least_past_float16)
      throw error(errc::out_of_range, {shown(value), " does not fit a float16"});
    next += type.size;
  });
  stored_view values = view_at(bytes->data(), carrier, shape);
  values.owner = bytes;
  return values;
}

inline config lists_from(const std::byte*& next, const schema& type, const extents& shape, std::size_t axis,
                         const json::write_options& options) {
  if (axis == shape.size()) return scalar_to_config(type, std::exchange(next, next + type.size), options);
  config list = config::array();
  for (std::size_t i = 0; i < shape[axis]; ++i)
    list.push_back(lists_from(next, type, shape, axis + 1, options));
  return list;
}

TENON_DECL config nested_lists(const stored_view& values, const json::write_options& options) {
  const dtype carrier = carrier_of(values.dtype);
  if (!is_lossless(values.dtype, carrier))
    throw error(errc::unsupported,
                {"JSON has no form for the values of a ", name_of(values.dtype), " tensor"});
  std::vector<std::byte> bytes(byte_count(values.shape, carrier));
  copy_elements(values, {bytes.data(), carrier, values.shape});
  const std::byte* next = bytes.data();
  return lists_from(next, scalar_schema_of(carrier), values.shape, 0, options);
}

}  // namespace tenon::detail
