#pragma once

// What the config of a layer says, whoever wrote it.

#include <tenon/base/text.hpp>
#include <tenon/codecs/config/from_config.hpp>
#include <tenon/codecs/config/tagged.hpp>
#include <tenon/models/keras/topology.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

/// Whether `name` from a file is `key`, or `key` in camelCase. Comparing the lengths and first letters rules
/// out nearly all pairs cheaply.
inline bool is_key(std::string_view name, std::string_view key) {
  return name == key || (name.size() < key.size() && name.starts_with(key[0]) && is_respelling(name, key));
}

/// The value of `key`, in snake_case or camelCase. Null if it is absent or null, or if `settings` is not an
/// object, as in an early Sequential.
inline const config* setting_in(const config& settings, std::string_view key) {
  if (!settings.is_object()) return nullptr;
  for (const auto& [name, content] : members_of(settings)) {
    if (is_key(name, key)) return content.is_null() ? nullptr : &content;
  }
  return nullptr;
}

inline bool flag_in(const config& settings, std::string_view key, bool fallback) {
  const config* flag = setting_in(settings, key);
  return flag != nullptr && flag->is_boolean() ? flag->get<bool>() : fallback;
}

inline std::string_view own_name(const config& tagged) { return find_text(body_of(tagged), "name"); }

/// A custom layer's config may have no name. tenon then makes one up, which must not be compared with the
/// file's groups.
inline bool is_nameless(const keras::topology::layer& layer) {
  return !layer.model && own_name(layer.tagged).empty() && find_text(layer.tagged, "name").empty();
}

/// Keras 3 lists operations, such as `x * 2`, among the layers, though they are not layers.
inline bool is_operation(const config& tagged) {
  return !tag_of(tagged).empty() && class_label(tagged) != tag_of(tagged);
}

/// Whether one of `words`, which have a space between them, is a part of `name`.
constexpr bool mentions(std::string_view name, std::string_view words) {
  while (!words.empty()) {
    const std::string_view word = words.substr(0, words.find(' '));
    if (name.find(word) != std::string_view::npos) return true;
    words.remove_prefix(word.size() < words.size() ? word.size() + 1 : word.size());
  }
  return false;
}

inline constexpr std::array<std::string_view, 3> wrapper_keys{"layer", "backward_layer", "cell"};

/// A quick test that is false for nearly every layer. If it is false, the layer wraps and stacks no others.
inline bool may_wrap(const config& tagged) {
  const config& settings = body_of(tagged);
  if (!settings.is_object()) return false;
  for (const auto& [key, content] : members_of(settings)) {
    if (content.is_structured() &&
        (key.ends_with("layer") || key.ends_with("Layer") || key.starts_with("cell")))
      return true;
  }
  return false;
}

/// The tagged layer under `key` in the config of a wrapper; null if there is none.
inline const config* wrapped_layer(const config& tagged, std::string_view key) {
  const config* inner = setting_in(body_of(tagged), key);
  return inner != nullptr && !tag_of(*inner).empty() ? inner : nullptr;
}

/// The list of tagged layers under `key`; null if there is none.
inline const config* listed_layers(const config& tagged, std::string_view key) {
  const config* list = find_key(body_of(tagged), key);
  return list != nullptr && list->is_array() && !list->empty() && !tag_of((*list)[0]).empty() ? list
                                                                                              : nullptr;
}

/// The cells of a StackedRNNCells. TensorFlow.js repeats them on the RNN around it, where they do not count.
inline const config* stacked_cells(const config& tagged) {
  const config* cells = listed_layers(tagged, "cells");
  return cells != nullptr && wrapped_layer(tagged, "cell") == nullptr ? cells : nullptr;
}

inline bool is_model_class(std::string_view name) { return is_among(name, "Functional Model Sequential"); }

inline bool is_functional(const config& model) {
  return tag_of(model) != "Sequential" &&
         (is_model_class(tag_of(model)) || setting_in(body_of(model), "input_layers") != nullptr);
}

/// Whether this is a subclass of a model: not one of Keras's three model classes, but with the same kind of
/// config.
inline bool is_model_subclass(const config& tagged) {
  const config* layers = listed_layers(tagged, "layers");
  if (layers == nullptr) return false;
  // A custom layer may also list its parts, but need not run them in sequence. Its dtype gives it away. The
  // only model with a dtype is Keras 3's Sequential, and that also declares its input.
  const config& settings = body_of(tagged);
  return find_key(settings, "dtype") == nullptr || is_functional(tagged) ||
         tag_of((*layers)[0]) == "InputLayer" || find_key(settings, "build_input_shape") != nullptr ||
         find_key(tagged, "compile_config") != nullptr;
}

}  // namespace tenon::detail
