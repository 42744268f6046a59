#pragma once

#include <tenon/codecs/config/tagged.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

TENON_DECL std::string_view tag_of(const config& item) {
  const std::string_view name = find_text(item, "class_name");
  return name.empty() ? find_text(item, "className") : name;
}

TENON_DECL std::string_view required_tag(const config& item) {
  if (!item.is_object()) throw unexpected_value(R"(an object with "class_name" and "config")", item);
  const std::string_view name = tag_of(item);
  if (name.empty()) throw error(errc::missing, R"(expected the name of a class under "class_name")");
  return name;
}

TENON_DECL const config& body_of(const config& tagged) {
  static const config& none = *new config(config::value_t::object);  // Outlives every global.
  const config* body = find_key(tagged, "config");
  return body == nullptr || body->is_null() ? none : *body;
}

TENON_DECL config with_tag(std::string_view class_name, config body) {
  member_list members;
  members.emplace_back("class_name", class_name);
  members.emplace_back("config", std::move(body));
  return object_of(std::move(members));
}

TENON_DECL config with_class_key(std::string_view key, std::span<const std::string_view> names, config body) {
  if (!body.is_object()) throw unexpected_value(text_from({"an object to hold ", quote(key)}), body);
  if (std::find(names.begin(), names.end(), find_text(body, key)) != names.end()) return body;
  member_list members;
  members.emplace_back(key, names.front());
  for (auto& [name, content] : body.get_ref<config::object_t&>()) {
    if (name != key) members.emplace_back(name, std::move(content));
  }
  return object_of(std::move(members));
}

TENON_DECL std::string class_label(const config& tagged) {
  const std::string_view module = find_text(tagged, "module");
  const bool operation = module.starts_with("keras.") && module.find(".ops") != std::string_view::npos;
  return text_from({operation ? module : "", operation ? "." : "", required_tag(tagged)});
}

TENON_DECL error unknown_class(std::string_view name, std::span<const std::string_view> known) {
  return {errc::unknown_name, text_from({"unknown class ", quote(name), suggestion(name, known)})};
}

TENON_DECL const config& without_tuple(const config& item) {
  const config* list = nullptr;
  if (tag_of(item) == "__tuple__")
    list = find_key(item, find_key(item, "items") != nullptr ? "items" : "config");
  return list != nullptr && list->is_array() ? *list : item;
}

TENON_DECL const config& as_word(const config& item) {
  const std::string_view tag = tag_of(item);
  const config* word = nullptr;
  if (tag == "function") word = &body_of(item);
  if (tag == "Policy" || tag == "DTypePolicy" || tag == "FloatDTypePolicy")
    word = find_key(body_of(item), "name");
  return word != nullptr && word->is_string() ? *word : item;
}

}  // namespace tenon::detail
