#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/gguf/settings.hpp>
#include <tenon/tensor/float16.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

struct gguf_setting_type {
  dtype type;
  gguf::value_type stored;
  setting_kind kind;
  bool is_signed = false;
};

inline constexpr auto gguf_setting_types = std::to_array<gguf_setting_type>({
    {dtype::boolean, gguf::value_type::boolean, setting_kind::boolean},
    {dtype::uint8, gguf::value_type::uint8, setting_kind::integer},
    {dtype::uint16, gguf::value_type::uint16, setting_kind::integer},
    {dtype::uint32, gguf::value_type::uint32, setting_kind::integer},
    {dtype::uint64, gguf::value_type::uint64, setting_kind::integer},
    {dtype::int8, gguf::value_type::int8, setting_kind::integer, true},
    {dtype::int16, gguf::value_type::int16, setting_kind::integer, true},
    {dtype::int32, gguf::value_type::int32, setting_kind::integer, true},
    {dtype::int64, gguf::value_type::int64, setting_kind::integer, true},
    {dtype::float32, gguf::value_type::float32, setting_kind::real},
    {dtype::float64, gguf::value_type::float64, setting_kind::real},
    {dtype::string, gguf::value_type::string, setting_kind::text},
});

inline const gguf_setting_type& gguf_setting_type_for(const setting& value) {
  return *std::find_if(gguf_setting_types.begin(), gguf_setting_types.end(),
                       [&](const gguf_setting_type& row) { return row.type == value.type; });
}

/// The bits of a real number as that type, if it is in range.
inline std::optional<std::uint64_t> gguf_real_bits(const setting& value, const gguf_setting_type& as) {
  if (as.type == dtype::float64) return value.bits;
  const auto number = std::bit_cast<double>(value.bits);
  const auto narrow = static_cast<float>(number);
  if (!ieee<float>::is_finite(narrow) && ieee<double>::is_finite(number)) return std::nullopt;
  return std::bit_cast<std::uint32_t>(narrow);
}

/// The same for an integer, a bool or the number of an enum.
inline std::optional<std::uint64_t> gguf_integer_bits(const setting& value, const gguf_setting_type& as) {
  const std::size_t width = 8 * least_bytes_of(as.stored) - (as.is_signed ? 1 : 0);
  const std::uint64_t significant = value.is_negative ? ~value.bits : value.bits;
  if ((value.is_negative && !as.is_signed) || static_cast<std::size_t>(std::bit_width(significant)) > width)
    return std::nullopt;
  return value.bits;
}

inline void append_gguf_setting(std::string& bytes, const setting& value, const gguf_setting_type& as) {
  if (value.kind == setting_kind::array) {
    append_gguf(bytes, static_cast<std::uint32_t>(value.holds_arrays ? gguf::value_type::array : as.stored));
    append_gguf(bytes, std::uint64_t{value.items.size()});
    for (const setting& item : value.items) append_gguf_setting(bytes, item, as);
    return;
  }
  if (as.kind == setting_kind::text) return append_gguf(bytes, value.text);
  const auto bits = as.kind == setting_kind::real ? gguf_real_bits(value, as) : gguf_integer_bits(value, as);
  if (!bits)
    throw error(errc::out_of_range, {"this number does not fit the file's type, ", name_of(as.stored)});
  bytes.append(reinterpret_cast<const char*>(&*bits), least_bytes_of(as.stored));
}

inline gguf::value gguf_value_for(const flat_setting& given, const gguf_setting_type& as) {
  std::string bytes;
  located_in({.path = given.key}, [&] { append_gguf_setting(bytes, *given.value, as); });
  return gguf_value_access::make(
      given.value->kind == setting_kind::array ? gguf::value_type::array : as.stored, std::move(bytes));
}

/// The type of `old`, if that is the same kind of number.
inline const gguf_setting_type& gguf_setting_type_for(const setting& value, const gguf::value& old) {
  const gguf_setting_type& own = gguf_setting_type_for(value);
  const bool is_word = (value.items.empty() ? value : value.items[0]).kind == setting_kind::word;
  const gguf::value_type stored = old.type() == gguf::value_type::array ? old.item_type() : old.type();
  for (const gguf_setting_type& row : gguf_setting_types) {
    if (row.stored == stored && row.kind == (is_word ? setting_kind::integer : own.kind)) return row;
  }
  return own;
}

TENON_DECL gguf::metadata gguf_metadata_of(const setting& root) {
  std::vector<gguf::key_value> pairs;
  for (const flat_setting& each : flat_settings(root)) {
    if (each.value->is_one_value())
      pairs.push_back({each.key, gguf_value_for(each, gguf_setting_type_for(*each.value))});
  }
  return gguf::metadata(std::move(pairs));
}

TENON_DECL gguf::metadata with_settings(const gguf::metadata& old, const setting& root) {
  const std::vector<flat_setting> given = flat_settings(root);
  require_keys(given, false);
  std::vector<gguf::key_value> pairs(old.begin(), old.end());
  name_numbers places;
  for (std::size_t i = 0; i < pairs.size(); ++i) places.emplace(pairs[i].key, i);
  for (const flat_setting& each : given) {
    if (!each.value->is_one_value()) continue;
    if (const auto place = places.find(each.key); place != places.end()) {
      gguf::value& kept = pairs[place->second].value;
      kept = gguf_value_for(each, gguf_setting_type_for(*each.value, kept));
    } else {
      pairs.push_back({each.key, gguf_value_for(each, gguf_setting_type_for(*each.value))});
    }
  }
  const string_set outdated = outdated_keys(given, places);
  std::erase_if(pairs, [&](const gguf::key_value& pair) { return outdated.contains(pair.key); });
  return gguf::metadata(std::move(pairs));
}

}  // namespace tenon::detail
