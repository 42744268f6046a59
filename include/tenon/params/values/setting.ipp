#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/values/setting.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_DECL setting& setting::add_field(const field_info& described, bool has_weights) {
  setting& added = add_item(described.name, false);
  added.field = &described;
  added.among_weights = has_weights;
  return added;
}

TENON_DECL setting& setting::add_item() {
  return add_item(kind == setting_kind::array ? std::string() : std::to_string(items.size()), true);
}

TENON_DECL setting& setting::add_item(std::string_view name, bool is_integer) {
  setting& added = items.emplace_back();
  added.key = name;
  added.has_integer_key = is_integer;
  added.among_weights = among_weights;
  added.needs_key = kind != setting_kind::fields;
  return added;
}

inline bool is_empty_setting(const setting& value) {
  return value.kind >= setting_kind::null && value.kind <= setting_kind::map && value.items.empty();
}

TENON_DECL bool setting::has_empty_field() const {
  return kind == setting_kind::fields && std::any_of(items.begin(), items.end(), [](const setting& item) {
           return (is_empty_setting(item) && !item.among_weights) || item.has_empty_field();
         });
}

TENON_DECL void setting::compare_with_defaults(const setting& fresh) {
  for (std::size_t i = 0; i < std::min(items.size(), fresh.items.size()); ++i) {
    if (items[i].field == nullptr || items[i].field != fresh.items[i].field) return;
    if (is_empty_setting(items[i]) && !is_empty_setting(fresh.items[i])) items[i].needs_key = true;
    items[i].compare_with_defaults(fresh.items[i]);
  }
}

inline void require_storable(const setting& value, const std::string& key) {
  if (value.kind == setting_kind::unnamed_word)
    throw error_at({.path = key}, errc::out_of_range, {"this value of the enum has no name"});
  if (value.kind == setting_kind::unknown_type) {
    throw error_at(
        {.path = key}, errc::unsupported,
        {"no file holds a value of this type; .skip() the member in tenon::describe<T>, or list its "
         "values there if it is an enum"});
  }
  if (value.kind != setting_kind::array) return;
  for (const setting& item : value.items) require_storable(item, key);
}

inline void add_flat(const setting& parent, const std::string& path, std::vector<flat_setting>& all) {
  for (const setting& item : parent.items) {
    const std::string key = child_name(path, item.key);
    require_storable(item, key);
    all.push_back({key, &item});
    if (item.has_keyed_items()) add_flat(item, key, all);
  }
}

TENON_DECL std::vector<flat_setting> flat_settings(const setting& root) {
  std::vector<flat_setting> all;
  add_flat(root, "", all);
  return all;
}

TENON_DECL name_numbers keys_of(const value_store& values) {
  name_numbers keys;
  for (std::size_t i = 0; i < values.size(); ++i) keys.emplace(values.key(i), i);
  return keys;
}

TENON_DECL void add_prefix(setting& root, const std::string& prefix) {
  root.kind = setting_kind::fields;
  for (setting& item : root.items) {
    item.key = with_prefix(prefix, item.key);
    item.has_integer_key = item.has_integer_key && prefix.empty();
  }
}

/// Returns whether nothing is left of `value`. A list keeps all its items, unless nothing is left of any.
inline bool drop_weights(setting& value) {
  if (is_empty_setting(value)) return value.among_weights;
  if (!value.has_keyed_items()) return false;
  std::vector<setting> kept;
  bool has_settings = false;
  for (setting& item : value.items) {
    const bool is_gone = drop_weights(item);
    has_settings = has_settings || !is_gone;
    if (!is_gone || value.kind == setting_kind::list) kept.push_back(std::move(item));
  }
  if (!has_settings) kept.clear();
  value.items = std::move(kept);
  return !has_settings;
}

inline void choose_keys(setting& parent, const std::string& path, const std::string& prefix,
                        const name_numbers& old_keys) {
  const auto key_for = [&](std::string_view name) { return with_prefix(prefix, child_name(path, name)); };
  for (setting& item : parent.items) {
    const auto aliases = item.field != nullptr ? item.field->aliases() : std::span<const std::string_view>();
    for (const std::string_view alias : aliases) {
      if (!alias.empty() && !is_offered(old_keys, key_for(item.key)) && is_offered(old_keys, key_for(alias)))
        item.key = alias;
    }
    const bool has_parts = item.has_keyed_items() || item.kind == setting_kind::array;
    if (parent.kind == setting_kind::map &&
        (item.key.empty() || (has_parts && item.key.find('.') != std::string::npos))) {
      throw error_at({.path = key_for(item.key)}, errc::unsupported,
                     {"params::values could not tell where the map's key ", quote(item.key), " ends"});
    }
    if (item.has_keyed_items()) choose_keys(item, child_name(path, item.key), prefix, old_keys);
  }
}

TENON_DECL void prepare_to_save(setting& root, const std::string& prefix, const name_numbers& old_keys) {
  drop_weights(root);
  choose_keys(root, "", prefix, old_keys);
  add_prefix(root, prefix);
  string_set taken;
  for (const auto& [key, value] : flat_settings(root)) {
    if (!value->has_keyed_items() && !taken.insert(key).second)
      throw error_at({.path = key}, errc::duplicate, {"two values have this key"});
  }
}

inline bool leaves_a_key(const setting& value, bool holds_empty) {
  if (is_empty_setting(value)) return holds_empty && value.kind != setting_kind::map;
  return value.is_one_value() ||
         std::any_of(value.items.begin(), value.items.end(),
                     [&](const setting& item) { return leaves_a_key(item, holds_empty); });
}

TENON_DECL void require_keys(const std::vector<flat_setting>& given, bool holds_empty) {
  for (const auto& [key, value] : given) {
    if (!value->needs_key || leaves_a_key(*value, holds_empty)) continue;
    throw error_at(
        {.path = key}, errc::unsupported,
        {"this is empty and would get no key in this format, so params::values would read something "
         "else in its place"});
  }
}

TENON_DECL string_set outdated_keys(const std::vector<flat_setting>& given, const name_numbers& old_keys) {
  string_set outdated;
  for (const auto& [key, value] : given) {
    const bool is_list = value->kind == setting_kind::list;
    if (is_list || value->kind == setting_kind::null) outdated.insert(key);
    if (!is_list && value->kind != setting_kind::array && !value->hides_keys) continue;
    for (const std::string_view below : children_of(old_keys, key, true)) {
      const auto index = integer_key<std::size_t>(below.substr(0, below.find('.')));
      if (value->hides_keys || (index && *index >= (is_list ? value->items.size() : 0)))
        outdated.insert(child_name(key, below));
    }
  }
  return outdated;
}

}  // namespace tenon::detail
