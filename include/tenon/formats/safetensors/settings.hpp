#pragma once

// Writes settings as the strings that `metadata_values` reads.

#include <tenon/base/read_real.hpp>
#include <tenon/codecs/json/quoting.hpp>
#include <tenon/error.hpp>
#include <tenon/params/values/setting.hpp>
#include <tenon/params/values/text_values.hpp>
#include <tenon/tensor/float16.hpp>

#include <bit>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// A float gets only the digits that it needs, unless rounding them to a double first would miss it.
inline std::string json_of_real(const setting& value) {
  const auto number = std::bit_cast<double>(value.bits);
  if (value.type != dtype::float32 || !ieee<double>::is_finite(number)) return json_real(number);
  const auto narrow = static_cast<float>(number);
  char digits[32];
  const char* const end = std::to_chars(digits, digits + sizeof digits, narrow).ptr;
  const double shorter = read_real<double>({digits, static_cast<std::size_t>(end - digits)}).value();
  return json_real(static_cast<float>(shorter) == narrow ? shorter : number);
}

/// For one value, a null or an empty list.
inline void append_json_setting(std::string& json, const setting& value) {
  switch (value.kind) {
    case setting_kind::boolean:
      return append_pieces(json, {value.bits != 0 ? "true" : "false"});
    case setting_kind::integer:
      return append_pieces(json,
                           {value.is_negative ? "-" : "", value.is_negative ? 0 - value.bits : value.bits});
    case setting_kind::real:
      return append_pieces(json, {json_of_real(value)});
    case setting_kind::text:
    case setting_kind::word:
      return append_json_string(json, value.text);
    case setting_kind::null:
      return append_pieces(json, {"null"});
    default:
      json += '[';
      for (const setting& item : value.items) {
        if (&item != value.items.data()) json += ',';
        append_json_setting(json, item);
      }
      json += ']';
  }
}

/// `strings`, with the settings in place of those of the same keys.
inline weight_metadata with_settings(weight_metadata strings, const setting& root) {
  const std::vector<flat_setting> given = flat_settings(root);
  require_keys(given, true);
  string_set json_keys = json_keys_in(strings);
  strings.erase(std::string(json_keys_key));
  name_numbers old_keys;
  for (const auto& pair : strings) old_keys.emplace(pair.first, 0);
  for (const std::string& key : outdated_keys(given, old_keys)) strings.erase(key);

  for (const flat_setting& each : given) {
    const setting& value = *each.value;
    if (value.has_keyed_items() && (value.kind != setting_kind::list || !value.items.empty())) continue;
    if (each.key == json_keys_key)
      throw error_at({.path = each.key}, errc::unsupported, {"tenon reserves this key"});
    std::string& text = strings[each.key];
    text.clear();
    if (value.kind == setting_kind::text || value.kind == setting_kind::word) {
      text = value.text;
      json_keys.erase(each.key);
    } else {
      located_in({.path = each.key}, [&] { append_json_setting(text, value); });
      json_keys.insert(each.key);
    }
    if (!is_utf8(text))
      throw error_at({.path = each.key}, errc::unsupported, {"safetensors holds only text that is UTF-8"});
  }
  list_json_keys(strings, json_keys);
  return strings;
}

}  // namespace tenon::detail
