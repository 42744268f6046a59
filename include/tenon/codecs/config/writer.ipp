#pragma once

#include <tenon/codecs/config/scalars.hpp>
#include <tenon/codecs/config/tagged.hpp>
#include <tenon/codecs/config/writer.hpp>
#include <tenon/codecs/json/parser.hpp>
#include <tenon/reflect/equal.hpp>
#include <tenon/reflect/layout.hpp>

#include <array>
#include <cstddef>
#include <iterator>
#include <limits>
#include <string>
#include <utility>

namespace tenon::detail {

TENON_DECL config config_writer::document(const schema& type, const void* object) {
  try {
    return write(type, object);
  } catch (...) {
    path_.rethrow_located();
  }
}

TENON_DECL config config_writer::write(const schema& type, const void* object) {
  switch (type.kind) {
    case schema_kind::message:
      return message(type.as<message_schema>(), object);
    case schema_kind::optional: {
      const void* content = type.as<optional_schema>().get(object);
      return content == nullptr ? config() : write(*type.as<optional_schema>().content, content);
    }
    case schema_kind::sequence:
      return sequence(type.as<sequence_schema>(), object);
    case schema_kind::map:
      return map(type.as<map_schema>(), object);
    case schema_kind::variant: {
      const alternative_schema& held = type.as<variant_schema>().held(object);
      if (held.names.empty()) return write(*held.type, held.get(object));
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

TENON_DECL bool config_writer::is_left_out(const field_schema& field, const void* object,
                                           const void* preset) const {
  if (field.required || (options_.defaults && !is_absent(*field.type, field.in(object)))) return false;
  return equal(*field.type, field.in(object), field.in(preset));
}

TENON_DECL bool config_writer::is_absent(const schema& type, const void* member) {
  return type.kind == schema_kind::optional && type.as<optional_schema>().get(member) == nullptr;
}

TENON_DECL config config_writer::message(const message_schema& type, const void* object) {
  const message_layout& layout = type.layout();
  const bool protobuf = options_.dialect == json::dialect::protobuf;
  member_list members;
  members.reserve(layout.fields.size());
  for (const field_schema& field : layout.fields) {
    if (field.oneof != 0) check_alone_in_oneof(layout, field, object);
    if (protobuf && is_left_out(field, object, type.defaults())) continue;
    members.emplace_back(protobuf ? camel_case(field.name) : python_name(field.name, options_.keys),
                         write_at(field.name, *field.type, field.in(object)));
  }
  if (const unknown_fields* kept = layout.unknown_in(object); kept != nullptr && !kept->empty()) {
    constexpr std::size_t any = std::numeric_limits<std::size_t>::max();  // They passed the reader's limits.
    config more = parse_json(unknown_store::readable(*kept, "json"), {.depth = any, .keys = any});
    for (auto& [key, content] : more.get_ref<config::object_t&>())
      members.emplace_back(key, std::move(content));
  }
  return object_of(std::move(members));
}

TENON_DECL config config_writer::sequence(const sequence_schema& type, const void* object) {
  config list = config::array();
  const std::size_t length = type.length(object);
  for (std::size_t i = 0; i < length; ++i) list.push_back(write_at(i, *type.element, type.at(object, i)));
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
