#pragma once

// What `convert` does with a file's values: it carries over those that the output's format can hold.

#include <tenon/base/utf8.hpp>
#include <tenon/cli/support/printable.hpp>
#include <tenon/config.hpp>
#include <tenon/formats/target.hpp>
#include <tenon/gguf.hpp>
#include <tenon/params.hpp>
#include <tenon/params/values/text_values.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// A value that tenon does not decode becomes null, which no format can hold.
class decoding_sink final : public tenon::detail::config_sink<tenon::config> {
 public:
  using config_sink::config_sink;
  void opaque(std::string_view /*type_name*/) override { null(); }
};

template <class T>
tenon::gguf::value gguf_value_as(const tenon::config& value) {
  if (value.is_array()) return value.get<std::vector<T>>();
  return value.get<T>();
}

/// GGUF holds bools, numbers and texts, and lists of one of these kinds.
inline std::optional<tenon::gguf::value> as_gguf_value(const tenon::config& value) {
  // A value that is no list iterates over itself, unless it is null.
  const auto all = [&](const auto& test) { return std::all_of(value.begin(), value.end(), test); };
  const auto fits_int64 = [](const tenon::config& item) {
    return item.is_number_integer() &&
           (!item.is_number_unsigned() || std::in_range<std::int64_t>(item.get<std::uint64_t>()));
  };
  if (value.is_null()) return std::nullopt;
  if (all(fits_int64)) return gguf_value_as<std::int64_t>(value);
  if (all([](const tenon::config& item) { return item.is_number_unsigned(); }))
    return gguf_value_as<std::uint64_t>(value);
  if (all([](const tenon::config& item) { return item.is_number_float(); }))
    return gguf_value_as<double>(value);
  if (all([](const tenon::config& item) { return item.is_boolean(); })) return gguf_value_as<bool>(value);
  if (all([](const tenon::config& item) { return item.is_string(); }))
    return gguf_value_as<std::string>(value);
  return std::nullopt;
}

class carried_values {
 public:
  /// The `unwanted` keys are left out with no remark.
  carried_values(const tenon::weight_file& source, tenon::file_kind output,
                 const std::vector<std::string>& unwanted) {
    const auto values = tenon::detail::values_in(source);
    const bool keeps_json = holds_texts(output) && !tenon::detail::index_of(source).values;
    const auto json_keys =
        keeps_json ? tenon::detail::json_keys_in(source.metadata()) : tenon::detail::string_set();
    for (std::size_t i = 0; i < values->size(); ++i) {
      const std::string key(values->key(i));
      if (std::ranges::find(unwanted, key) != unwanted.end()) continue;
      if (json_keys.contains(key)) {
        texts.emplace(key, source.metadata().at(key));
        continue;
      }
      if (!carry(key, value_at(*values, i), output) && key != tenon::detail::framework_key)
        left_out_.emplace(std::ranges::count(key, '.'), key);
    }
    tenon::detail::list_json_keys(texts, json_keys);
  }

  tenon::weight_metadata texts;               ///< For safetensors.
  std::vector<tenon::gguf::key_value> typed;  ///< For GGUF.

  /// One line, or nothing if every value is carried over.
  [[nodiscard]] std::string remark() const {
    constexpr std::size_t most = 5;
    if (left_out_.empty()) return {};
    std::string line = "left out, since the output cannot hold them: ";
    auto named = left_out_.begin();
    for (std::size_t i = 0; i < std::min(most, left_out_.size()); ++i, ++named)
      line += (i == 0 ? "" : ", ") + printable(tenon::detail::excerpt(named->second));
    if (left_out_.size() > most) line += " and " + std::to_string(left_out_.size() - most) + " more values";
    return line + '\n';
  }

 private:
  static bool holds_texts(tenon::file_kind kind) {
    return kind == tenon::file_kind::safetensors || kind == tenon::file_kind::safetensors_index;
  }

  static tenon::config value_at(const tenon::detail::value_store& values, std::size_t index) {
    tenon::config value;
    decoding_sink sink(value);
    try {
      values.read(index, sink);
    } catch (const tenon::error&) {
      return nullptr;  // A damaged value must not keep the tensors from being converted. The remark names it.
    }
    return value;
  }

  bool carry(const std::string& key, const tenon::config& value, tenon::file_kind output) {
    if (output == tenon::file_kind::gguf) {
      auto held = key.empty() ? std::nullopt : as_gguf_value(value);
      if (held) typed.push_back({key, std::move(*held)});
      return held.has_value();
    }
    if (!holds_texts(output) || !value.is_string()) return false;
    const std::string& text = tenon::detail::text_of(value);
    return tenon::detail::is_utf8(key) && tenon::detail::is_utf8(text) && texts.emplace(key, text).second;
  }

  /// By depth: the remark names only a few, and an epoch says more than a setting deep inside an optimizer.
  std::multimap<std::ptrdiff_t, std::string> left_out_;
};
