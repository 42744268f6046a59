#pragma once

#include <tenon/codecs/config/keys.hpp>
#include <tenon/codecs/config/scalars.hpp>
#include <tenon/codecs/config/tagged.hpp>
#include <tenon/codecs/config/writer.hpp>
#include <tenon/codecs/json/parser.hpp>
#include <tenon/reflect/equal.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/presence.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <limits>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_DECL bool have_equal_configs(const schema& type, const void* a, const void* b) {
  const json::write_options options;
  config_writer writer(options);
  return print_json(writer.write(type, a), 0) == print_json(writer.write(type, b), 0);
}

TENON_DECL config config_writer::document(const schema& type, const void* object) {
  try {
    return write(type, object);
  } catch (...) {
    path_.rethrow_located();
  }
}

TENON_DECL config config_writer::write(const schema& type, const void* object, const void* preset) {
  switch (type.kind) {
    case schema_kind::message:
      return message(type.as<message_schema>(), object, preset);
    case schema_kind::optional: {
      const void* content = type.as<optional_schema>().get(object);
      return content == nullptr ? config() : write(*type.as<optional_schema>().content, content);
    }
    case schema_kind::sequence:
      return sequence(type.as<sequence_schema>(), object, preset);
    case schema_kind::map:
      return map(type.as<map_schema>(), object);
    case schema_kind::variant: {
      const alternative_schema& held = type.as<variant_schema>().held(object);
      if (held.names.empty()) return write(*held.type, held.get(object));
      const std::string_view key = type.as<variant_schema>().class_key;
      if (!key.empty()) return with_class_key(key, held.names, write(*held.type, held.get(object)));
      return with_tag(held.names.front(), write_at("config", *held.type, held.get(object)));
    }
    case schema_kind::null:
      return nullptr;
    case schema_kind::custom:
      return type.as<writing_schema>().write(object, *this);
    default:
      return scalar_to_config(type, object, options_);
  }
}

inline bool is_empty_optional(const field_schema& field, const void* object) {
  return field.type->kind == schema_kind::optional && is_all_zero(*field.type, field.in(object));
}

/// Whether another member of the oneof is set, which makes a reader clear this one.
inline bool has_set_rival(const message_layout& layout, const field_schema& field, const void* object) {
  return field.oneof != 0 &&
         std::any_of(layout.fields.begin(), layout.fields.end(), [&](const field_schema& other) {
           return other.oneof == field.oneof && &other != &field && !is_empty_optional(other, object);
         });
}

TENON_DECL bool config_writer::is_left_out(const message_layout& layout, const field_schema& field,
                                           const void* object, const void* preset) const {
  if (field.required) return false;
  if (options_.dialect == json::dialect::protobuf) {
    if (is_empty_optional(field, object))
      return is_empty_optional(field, preset) || has_set_rival(layout, field, object);
    return !options_.defaults &&
           protobuf_omissions(layout, object).leaves_out(field, field.in(object), field.in(preset));
  }
  const given_fields* given = layout.given_in(object);
  if (given == nullptr || options_.defaults || given->has(layout.index_of(field))) return false;
  return equal(*field.type, field.in(object), field.in(preset)) || has_set_rival(layout, field, object);
}

TENON_DECL const given_fields::key_path* config_writer::spelling_of(const message_layout& layout,
                                                                    std::size_t index,
                                                                    const void* object) const {
  const given_fields* given = layout.given_in(object);
  if (given == nullptr) return nullptr;
  const auto* keys = given->spelling_of(index, dialect_name(options_.dialect));
  return keys != nullptr && (keys->size() > 1 || options_.keys == key_case::unchanged) ? keys : nullptr;
}

TENON_DECL std::string config_writer::key_of(const field_schema& field) const {
  if (options_.dialect != json::dialect::protobuf) return python_name(field.name, options_.keys);
  return field.json_name.empty() ? camel_case(field.name) : std::string(field.json_name);
}

inline void append_unknown(const unknown_fields* kept, member_list& members) {
  if (kept == nullptr || kept->empty()) return;
  constexpr std::size_t any = std::numeric_limits<std::size_t>::max();  // They passed the reader's limits.
  config more = parse_json(unknown_store::readable(*kept, "json"), {.depth = any, .keys = any});
  for (auto& [key, content] : more.get_ref<config::object_t&>())
    members.emplace_back(key, std::move(content));
}

/// Puts a field's value back where a dotted name found it. Another member may hold that place too, as a part
/// of an object that it takes whole. The two must then agree, or a change to one would be lost.
inline void put_nested(config& object, const field_schema& field, const given_fields::key_path& keys,
                       config value) {
  config* place = &object;
  for (const std::string& key : keys) {
    if (!place->is_object() && !place->is_null()) break;
    place = &(*place)[key];
  }
  if (place->is_null()) {
    *place = std::move(value);
    return;
  }
  // One member may be a float and the other a double.
  const bool same = place->is_number_float() && value.is_number_float()
                        ? place->get<float>() == value.get<float>()
                        : *place == value;
  if (!same) {
    throw error_at({.path = field.name}, errc::duplicate,
                   {"another member has a different value for the key ", quote(keys.back()), " inside ",
                    quote(keys.front())});
  }
}

/// Whether an object, or a struct that lies in place inside it, remembers the fields of a file.
inline bool was_partly_read(const schema& type, const void* object) {
  if (type.kind == schema_kind::sequence) {
    const auto& list = type.as<sequence_schema>();
    for (std::ptrdiff_t i = 0; i < list.fixed_length && !list.element->is_scalar(); ++i) {
      if (was_partly_read(*list.element, list.at(object, static_cast<std::size_t>(i)))) return true;
    }
  }
  if (type.kind != schema_kind::message) return false;
  const message_layout& layout = type.as<message_schema>().layout();
  return layout.given_in(object) != nullptr ||
         std::any_of(layout.fields.begin(), layout.fields.end(), [&](const field_schema& field) {
           return was_partly_read(*field.type, field.in(object));
         });
}

TENON_DECL config config_writer::message(const message_schema& type, const void* object, const void* preset) {
  const message_layout& layout = type.layout();
  // The default object is kept for good and may hold large tensors, so it is made only if it is needed.
  if (preset == nullptr && (options_.dialect == json::dialect::protobuf || was_partly_read(type, object)))
    preset = type.defaults();
  const auto write_field = [&](const field_schema& field) {
    return write_at(field.name, *field.type, field.in(object),
                    preset != nullptr ? field.in(preset) : nullptr);
  };
  member_list members;
  members.reserve(layout.fields.size());
  std::vector<const field_schema*> nested;
  for (const field_schema& field : layout.fields) {
    if (field.oneof != 0) check_alone_in_oneof(layout, field, object);
    if (is_left_out(layout, field, object, preset)) continue;
    if (const auto* keys = spelling_of(layout, layout.index_of(field), object);
        keys != nullptr && keys->size() > 1) {
      nested.push_back(&field);
    } else {
      members.emplace_back(keys != nullptr ? keys->front() : key_of(field), write_field(field));
    }
  }
  append_unknown(layout.unknown_in(object), members);
  config written = object_of(std::move(members));
  for (const field_schema* field : nested) {
    put_nested(written, *field, *spelling_of(layout, layout.index_of(*field), object), write_field(*field));
  }
  add_weights(layout, object, written);
  return written;
}

/// A struct that remembers its file writes the weights that the file had, whatever the options.
TENON_DECL void config_writer::add_weights(const message_layout& layout, const void* object,
                                           config& written) {
  const given_fields* given = layout.given_in(object);
  for (const field_schema& weight : layout.weights) {
    const std::size_t index = layout.index_of_weight(weight);
    const bool was_given = given != nullptr && given->has(index);
    if (!was_given && (!options_.weights || is_empty_optional(weight, object))) continue;
    const auto* keys = spelling_of(layout, index, object);
    put_nested(written, weight, keys != nullptr ? *keys : given_fields::key_path{key_of(weight)},
               write_at(weight.name, *weight.type, weight.in(object)));
  }
}

TENON_DECL config config_writer::sequence(const sequence_schema& type, const void* object,
                                          const void* preset) {
  config list = config::array();
  const std::size_t length = type.length(object);
  for (std::size_t i = 0; i < length; ++i)
    list.push_back(write_at(i, *type.element, type.at(object, i), type.preset_at(preset, i)));
  return list;
}

TENON_DECL config config_writer::map(const map_schema& type, const void* object) {
  member_list members;
  for (const map_item& item : type.items(object)) {
    const config key = write(*type.key, item.key);
    std::string name = key.is_string() ? text_of(key) : print_json(key, 0);
    config content = write_at(map_keys_.emplace_back(name), *type.value, item.value);
    map_keys_.pop_back();
    members.emplace_back(std::move(name), std::move(content));
  }
  return object_of(std::move(members));
}

}  // namespace tenon::detail
