#pragma once

// Which key of an object belongs to which field.

#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/config/key_case.hpp>
#include <tenon/codecs/config/options.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// The name under which `given_fields` keeps the keys of a file in this dialect.
inline std::string_view dialect_name(json::dialect dialect) {
  return dialect == json::dialect::python ? "json" : "protobuf's json";
}

/// By its name or alias, or by its name in the other case.
inline const field_schema* field_for_key(const message_layout& layout, std::string_view key) {
  if (const field_schema* exact = layout.find(key)) return exact;
  for (const field_schema& field : layout.fields) {
    if (!key.empty() && key == field.json_name) return &field;
  }
  for (const field_schema& field : layout.fields) {
    if (is_respelling(key, field.name)) return &field;
  }
  return nullptr;
}

/// Whether the dotted `name` goes on after `path`, as "a.b" does after "a".
inline bool continues_path(std::string_view name, std::string_view path) {
  return name.size() > path.size() && name[path.size()] == '.' && name.starts_with(path);
}

/// Whether a dotted name or alias leads into the object at `path`.
inline bool leads_into(const message_layout& layout, std::string_view path) {
  if (!layout.has_dotted_names) return false;
  const auto continues = [&](std::string_view name) { return continues_path(name, path); };
  const auto leads = [&](const field_schema& field) {
    return continues(field.name) || std::any_of(field.aliases().begin(), field.aliases().end(), continues);
  };
  return std::any_of(layout.fields.begin(), layout.fields.end(), leads) ||
         std::any_of(layout.weights.begin(), layout.weights.end(), leads);
}

/// A value that a dotted name or alias reaches inside nested objects.
struct nested_value {
  const field_schema* field;
  const config* content = nullptr;
  std::vector<std::string_view> keys{};  ///< Those that lead to it. They refer to the config.

  /// Looks for `name` in `object`. A key may itself contain dots.
  bool find(const config& object, std::string_view name) {
    for (const auto& [key, value] : members_of(object)) {
      keys.emplace_back(key);
      if (key == name) content = &value;
      if (key == name ||
          (value.is_object() && continues_path(name, key) && find(value, name.substr(key.size() + 1))))
        return true;
      keys.pop_back();
    }
    return false;
  }

  /// Looks for the first of the field's names that leads to a value.
  bool find(const config& object) {
    const auto reaches = [&](std::string_view name) { return find(object, name); };
    return reaches(field->name) || std::any_of(field->aliases().begin(), field->aliases().end(), reaches);
  }
};

/// The values for the fields that have no key in `object` itself. A field takes the first of its names that
/// leads to a value, as it does among a parameter file's values.
inline std::vector<nested_value> nested_values(const message_layout& layout, const config& object) {
  std::vector<nested_value> all;
  if (!layout.has_dotted_names) return all;
  std::vector<bool> has_own_key(layout.fields.size());
  for (const auto& member : members_of(object)) {
    if (const field_schema* field = field_for_key(layout, member.first))
      has_own_key[layout.index_of(*field)] = true;
  }
  for (const field_schema& field : layout.fields) {
    if (has_own_key[layout.index_of(field)]) continue;
    if (nested_value found{&field}; found.find(object)) all.push_back(std::move(found));
  }
  return all;
}

/// Whether `content` has the outer form of a weight of this type.
inline bool resembles_weight(const schema& type, const config& content) {
  if (type.kind == schema_kind::optional)
    return content.is_null() || resembles_weight(*type.as<optional_schema>().content, content);
  if (type.kind == schema_kind::map) return content.is_object();
  return content.is_array() || (content.is_number() && type.kind != schema_kind::sequence);
}

/// The values for the tensor members. A setting may have a weight's name, as in `"bias": true`, so a value of
/// another form is not taken where it can be passed over like any unknown key.
inline std::vector<nested_value> weight_values(const message_layout& layout, const config& object,
                                               const json::read_options& options) {
  std::vector<nested_value> all;
  const bool passes_over = layout.unknown_offset || options.unknown == unknown::ignore;
  for (const field_schema& weight : layout.weights) {
    nested_value found{&weight};
    found.find(object);
    for (const auto& [key, content] : members_of(object)) {
      if (found.content == nullptr && is_respelling(key, weight.name)) found = {&weight, &content, {key}};
    }
    if (found.content == nullptr) continue;
    if (!passes_over || weight.required || resembles_weight(*weight.type, *found.content))
      all.push_back(std::move(found));
  }
  return all;
}

}  // namespace tenon::detail
