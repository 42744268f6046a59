#pragma once

// The header for a JSON file that is no model, such as a config.json.

#include <tenon/cli/inspect/structs/checkpoint/tree_forms.hpp>
#include <tenon/cli/inspect/structs/json_values.hpp>
#include <tenon/cli/inspect/structs/model_header.hpp>
#include <tenon/cli/inspect/structs/printer.hpp>
#include <tenon/config.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace structs {

/// The start of a value, for a comment.
inline std::string value_note(const tenon::config& value) {
  constexpr std::size_t most_items = 8;
  const bool is_flat = std::none_of(value.begin(), value.end(),
                                    [](const tenon::config& item) { return item.is_structured(); });
  if (!value.is_structured() || (value.is_array() && is_flat && value.size() <= most_items))
    return tenon::detail::print_json(value, 0);
  return value.is_array() ? std::to_string(value.size()) + (value.size() == 1 ? " item" : " items") : "";
}

class config_printer {
 public:
  config_printer() {
    for (const char* word : {"config", "load_config", "options", "path"}) names_.reserve(word);
  }

  header whole(const tenon::config& document) {
    const std::string type = type_of({&document}, {"", false, 0});
    header printed{.includes = {"tenon/config.hpp"}, .definitions = std::move(definitions_)};
    if (type != "config") printed.closing = "using config = " + type + ";\n\n";
    printed.closing +=
        "/// A key without a member is an error, unless you pass {.unknown = tenon::unknown::ignore}.\n"
        "inline config load_config(const std::filesystem::path& path, const tenon::json::read_options& "
        "options = {}) {\n"
        "  return tenon::json::read<config>(path, options);\n}\n";
    add_needed_includes(printed);
    return printed;
  }

 private:
  /// Where values stand.
  struct place {
    std::string_view key;
    bool is_item;
    std::size_t depth;

    [[nodiscard]] place items() const { return {key, true, depth + 1}; }
  };

  std::string type_of(const json_values& values, const place& at) {
    std::map<json_kind, json_values> by_kind;
    bool has_null = false;
    for (const tenon::config* value : values) {
      has_null = has_null || value->is_null();
      if (!value->is_null()) by_kind[kind_of(*value)].push_back(value);
    }
    if (by_kind.empty() && has_null) return guessed_type(at.key);
    if (by_kind.empty() || by_kind.contains(json_kind::other) || at.depth > deepest_path)
      return "tenon::config";
    std::vector<std::string> types;
    types.reserve(by_kind.size());
    for (const auto& [kind, some] : by_kind) types.push_back(type_of(kind, some, at));
    if (std::find(types.begin(), types.end(), "tenon::config") != types.end()) return "tenon::config";
    return models::optional_if(has_null,
                               types.size() == 1 ? types[0] : "std::variant<" + models::listed(types) + '>');
  }

  std::string type_of(json_kind kind, const json_values& values, const place& at) {
    switch (kind) {
      case json_kind::boolean:
        return "bool";
      case json_kind::number:
        return number_type(values, at.key);
      case json_kind::text:
        return "std::string";
      case json_kind::object:
        return object_type(values, at);
      default:
        return list_type(values, at);
    }
  }

  std::string list_type(const json_values& lists, const place& at) {
    if (are_tensors(lists)) return "tenon::tensor<float>";
    if (!are_tuples(lists)) return "std::vector<" + type_of(items_of(lists), at.items()) + '>';
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < lists.front()->size(); ++i) {
      json_values column;
      for (const tenon::config* list : lists) column.push_back(&(*list)[i]);
      parts.push_back(type_of(column, at.items()));
    }
    return (parts.size() == 2 ? "std::pair<" : "std::tuple<") + models::listed(parts) + '>';
  }

  /// Keys that are data, as in a vocabulary, make a map.
  std::string object_type(const json_values& objects, const place& at) {
    constexpr std::size_t most_root_members = 250;
    grouped<const tenon::config*> by_key;
    for (const tenon::config* object : objects) {
      for (const auto& [key, value] : tenon::detail::members_of(*object)) by_key.add(key, &value);
    }
    const auto keys = by_key.release();
    if (keys.empty()) return "tenon::config";
    std::size_t numbers = 0;
    std::size_t words = 0;
    bool is_data =
        keys.size() > (at.depth == 0 || at.key.ends_with("config") ? most_root_members : most_members) ||
        is_listed(at.key, " label2id vocab ");
    for (const auto& key : keys) {
      numbers += index_named(key.name) ? 1U : 0U;
      const auto is_plain = [](char letter) { return is_letter_or_digit(letter) || letter == '_'; };
      words += std::all_of(key.name.begin(), key.name.end(), is_plain) ? 1U : 0U;
      is_data = is_data || key.name.empty();
    }
    if (numbers == keys.size()) return "std::map<int, " + type_of(items_of(objects), at.items()) + '>';
    if (is_data || 2 * words < keys.size())
      return "std::map<std::string, " + type_of(items_of(objects), at.items()) + '>';
    definition defined{.name = "", .reserved = {"class_name", "from_config", "get_config"}};
    for (const auto& key : keys)
      defined.members.push_back(member_for(key.items, {key.name, false, at.depth + 1}, objects.size()));
    return add(std::move(defined), at);
  }

  /// The file's own value is no default for another file, so it is only a comment.
  member member_for(const json_values& values, const place& at, std::size_t objects) {
    member field{.type = type_of(values, at), .name = std::string(at.key)};
    const bool holds_absence = field.type.starts_with("std::optional") || field.type == "tenon::config";
    field.type = models::optional_if(values.size() < objects && !holds_absence, field.type);
    if (field.type == "bool") field.initializer = "false";
    if (is_listed(field.type, " int double std::int64_t std::uint64_t ")) field.initializer = "0";
    models::samples seen;
    for (const tenon::config* value : values) {
      if (std::string note = value_note(*value); !note.empty()) seen.add(std::move(note));
    }
    field.comment = seen.text();
    return field;
  }

  /// Structs with the same members are one.
  std::string add(definition defined, const place& at) {
    std::map<std::string, std::string> members;
    for (const member& field : defined.members) members.emplace(field.name, field.type);
    std::string& name = known_[members];
    if (!name.empty()) return name;
    std::string stem = stem_of(at.key);
    if (stem.ends_with("_config")) stem.resize(stem.size() - std::string_view("_config").size());
    const bool is_plural = at.is_item && stem.size() > 3 && stem.ends_with('s') && !stem.ends_with("ss");
    stem = is_plural ? stem.substr(0, stem.size() - 1) : stem.empty() ? "item" : stem + "_settings";
    name = at.depth == 0 ? "config" : names_.add(stem);
    defined.name = name;
    definitions_.push_back(std::move(defined));
    return name;
  }

  scope names_ = type_scope();
  std::vector<definition> definitions_;  // Each comes after those that it uses.
  std::map<std::map<std::string, std::string>, std::string> known_;
};

inline std::string config_header(const std::filesystem::path& path, const tenon::limits& limits) {
  header printed = config_printer().whole(tenon::json::read(path, {.limits = limits}));
  printed.comment = {
      "The settings of " + tenon::detail::path_text(path.filename()) +
          ", written by `tenon-inspect --structs`. Edit them freely.",
      "", "Comments show the file's values. A key that another file lacks leaves its member zero or empty."};
  return header_code(printed);
}

}  // namespace structs
