#pragma once

#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/config/options.hpp>
#include <tenon/reflect/schema.hpp>
#include <tenon/tensor/extents.hpp>

#include <span>

namespace tenon::detail {

class config_reader;

/// For a type that no table describes: a tensor, a tuple, or a class with hooks or without a default
/// constructor.
struct reading_schema : schema {
  void (*read)(void* object, const config& item, config_reader& reader);
  bool takes_null = false;
  bool takes_anything = false;                    ///< Whether the type is `config`.
  const schema* settings = nullptr;               ///< Null unless the type is built from a settings struct.
  std::span<const schema* const> parts{};         ///< Of a tuple.
  bool (*takes_shape)(const extents&) = nullptr;  ///< Null unless the type is a tensor.
};

/// Whether null is a value of this type.
inline bool takes_null(const schema& type) {
  if (type.kind == schema_kind::custom) return type.as<reading_schema>().takes_null;
  if (type.kind != schema_kind::variant)
    return type.kind == schema_kind::optional || type.kind == schema_kind::null;
  for (const alternative_schema& one : type.as<variant_schema>().alternatives) {
    if (one.names.empty() && takes_null(*one.type)) return true;
  }
  return false;
}

/// Whether a null for `field` is read as if its key were not there. A required field is then reported as
/// missing.
inline bool null_is_absent(const json::read_options& options, const field_schema& field) {
  const bool allowed =
      options.dialect == json::dialect::protobuf || options.nulls == json::nulls::keep_default;
  return (allowed || field.required) && !takes_null(*field.type);
}

}  // namespace tenon::detail
