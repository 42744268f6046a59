#pragma once

// Keras writes what JSON lacks as `{"class_name": ..., "config": ...}`.

#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/json/printer.hpp>

#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

/// Empty unless `item` is a tagged object.
inline std::string_view tag_of(const config& item) {
  const std::string_view name = find_text(item, "class_name");
  return name.empty() ? find_text(item, "className") : name;
}

inline std::string_view required_tag(const config& item) {
  if (!item.is_object()) throw unexpected_value(R"(an object with "class_name" and "config")", item);
  const std::string_view name = tag_of(item);
  if (name.empty()) throw error(errc::missing, R"(expected the name of a class under "class_name")");
  return name;
}

/// A class that has no settings may come without a config.
inline const config& body_of(const config& tagged) {
  static const config& none = *new config(config::value_t::object);  // Outlives every global.
  const config* body = find_key(tagged, "config");
  return body == nullptr || body->is_null() ? none : *body;
}

inline config with_tag(std::string_view class_name, config body) {
  member_list members;
  members.emplace_back("class_name", class_name);
  members.emplace_back("config", std::move(body));
  return object_of(std::move(members));
}

/// The name that a tagged object's class must be registered under. An operation of Keras 3 has its module in
/// front: `Add` and `Dot` are layers too, which take other arguments.
inline std::string class_label(const config& tagged) {
  const std::string_view module = find_text(tagged, "module");
  const bool operation = module.starts_with("keras.") && module.find(".ops") != std::string_view::npos;
  return std::string(operation ? module : "").append(operation ? "." : "").append(required_tag(tagged));
}

/// The first that `find(name)` gives for the names of a tagged object's class, from the most particular.
template <class Find>
auto find_class(const config& tagged, const Find& find) {
  const std::string_view name = required_tag(tagged);
  if (const std::string label = class_label(tagged); label != name) return find(label);
  if (const std::string_view registered = find_text(tagged, "registered_name"); !registered.empty()) {
    if (auto found = find(registered)) return found;
  }
  if (auto found = find(name)) return found;
  return find(name.substr(name.rfind('>') + 1));  // Keras 2 writes "package>Class".
}

inline error unknown_class(std::string_view name, std::span<const std::string_view> known) {
  return {errc::unknown_name, "unknown class " + in_quotes(name) + suggestion(name, known)};
}

/// The list in a `__tuple__` object; any other value is itself.
inline const config& without_tuple(const config& item) {
  const config* list = nullptr;
  if (tag_of(item) == "__tuple__") list = find_key(item, item.contains("items") ? "items" : "config");
  return list != nullptr && list->is_array() ? *list : item;
}

/// The name in an object that stands for a function or a dtype; any other value is itself.
inline const config& as_word(const config& item) {
  const std::string_view tag = tag_of(item);
  const config* word = nullptr;
  if (tag == "function") word = &body_of(item);
  if (tag == "Policy" || tag == "DTypePolicy" || tag == "FloatDTypePolicy")
    word = find_key(body_of(item), "name");
  return word != nullptr && word->is_string() ? *word : item;
}

}  // namespace tenon::detail
