#pragma once

#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tenon::detail {

enum class compared {
  as_written,  ///< Two objects are equal if they would be written the same.
  values,      ///< It does not count which fields their files had, nor which NaN a float is.
};

/// Floats compare by their bits.
inline bool equal(const schema& type, const void* a, const void* b, compared how = compared::as_written);

/// By its bits, because -ffast-math assumes that there are no NaNs.
inline bool is_nan_at(const schema& type, const void* object) {
  if (type.size == sizeof(float)) return load_as<std::uint32_t>(object) << 1U > 0xff000000U;
  return load_as<std::uint64_t>(object) << 1U > 0xffe0000000000000U;
}

/// Whether the two objects' files had the same fields, or neither object came from a file.
inline bool were_given_alike(const message_layout& layout, const void* a, const void* b) {
  const given_fields* x = layout.given_in(a);
  const given_fields* y = layout.given_in(b);
  if (x == nullptr || y == nullptr) return x == y;
  for (std::size_t i = 0; i < layout.fields.size(); ++i) {
    if (x->has(i) != y->has(i)) return false;
  }
  return true;
}

inline bool equal_messages(const message_layout& layout, const void* a, const void* b, compared how) {
  if (layout.unknown_offset && *layout.unknown_in(a) != *layout.unknown_in(b)) return false;
  if (how == compared::as_written && !were_given_alike(layout, a, b)) return false;
  return std::all_of(layout.fields.begin(), layout.fields.end(),
                     [&](const field_schema& f) { return equal(*f.type, f.in(a), f.in(b), how); });
}

inline bool equal_sequences(const sequence_schema& type, const void* a, const void* b, compared how) {
  const std::size_t length = type.length(a);
  if (length != type.length(b)) return false;
  for (std::size_t i = 0; i < length; ++i) {
    if (!equal(*type.element, type.at(a, i), type.at(b, i), how)) return false;
  }
  return true;
}

inline bool equal_maps(const map_schema& type, const void* a, const void* b, compared how) {
  if (type.length(a) != type.length(b)) return false;
  const auto x = type.items(a);
  const auto y = type.items(b);
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!equal(*type.key, x[i].key, y[i].key, how) || !equal(*type.value, x[i].value, y[i].value, how))
      return false;
  }
  return true;
}

inline bool equal(const schema& type, const void* a, const void* b, compared how) {
  switch (type.kind) {
    case schema_kind::string:
    case schema_kind::bytes:
      return string_at(a) == string_at(b);
    case schema_kind::message:
      return equal_messages(type.as<message_schema>().layout(), a, b, how);
    case schema_kind::optional: {
      const auto& optional = type.as<optional_schema>();
      const void* x = optional.get(a);
      const void* y = optional.get(b);
      return x != nullptr && y != nullptr ? equal(*optional.content, x, y, how) : x == y;
    }
    case schema_kind::sequence:
      return equal_sequences(type.as<sequence_schema>(), a, b, how);
    case schema_kind::map:
      return equal_maps(type.as<map_schema>(), a, b, how);
    case schema_kind::variant: {
      const auto& held = type.as<variant_schema>().held(a);
      return &held == &type.as<variant_schema>().held(b) && equal(*held.type, held.get(a), held.get(b), how);
    }
    case schema_kind::built: {
      const auto& built = type.as<built_schema>();
      return equal(*built.settings, built.settings_of(a).get(), built.settings_of(b).get(), how);
    }
    case schema_kind::null:
      return true;
    case schema_kind::custom:
      return type.as<comparable_schema>().equal(type, a, b);
    case schema_kind::floating:
      if (how == compared::values && is_nan_at(type, a)) return is_nan_at(type, b);
      [[fallthrough]];
    default:
      return load_integer(type, a) == load_integer(type, b);
  }
}

}  // namespace tenon::detail
