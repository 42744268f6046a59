#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/json/printer.hpp>

#include <span>
#include <string>
#include <string_view>

namespace tenon::detail {

/// Empty unless `item` is a tagged object.
TENON_DECL std::string_view tag_of(const config& item);

TENON_DECL std::string_view required_tag(const config& item);

/// A class that has no settings may come without a config.
TENON_DECL const config& body_of(const config& tagged);

TENON_DECL config with_tag(std::string_view class_name, config body);

/// `body` with the first of its class's `names` under `key`, unless it has one of them there.
TENON_DECL config with_class_key(std::string_view key, std::span<const std::string_view> names, config body);

/// The name that a tagged object's class must be registered under. A Keras 3 operation has its module in
/// front, because `Add` and `Dot` are also layers, which take different arguments.
TENON_DECL std::string class_label(const config& tagged);

/// Tries `find(name)` on each name of a tagged object's class, the most specific first, and returns the first
/// hit.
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

TENON_COLD TENON_DECL error unknown_class(std::string_view name, std::span<const std::string_view> known);

/// The list in a `__tuple__` object. Any other value is returned unchanged.
TENON_DECL const config& without_tuple(const config& item);

/// The name in an object that stands for a function or a dtype. Any other value is returned unchanged.
TENON_DECL const config& as_word(const config& item);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/config/tagged.ipp>
#endif
