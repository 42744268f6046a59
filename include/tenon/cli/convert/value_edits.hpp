#pragma once

// `--set` and `--unset`.

#include <tenon/base/text.hpp>
#include <tenon/base/utf8.hpp>
#include <tenon/cli/convert/carried_values.hpp>
#include <tenon/cli/convert/request.hpp>
#include <tenon/cli/support/selection.hpp>
#include <tenon/config.hpp>
#include <tenon/gguf.hpp>
#include <tenon/io.hpp>
#include <tenon/json.hpp>
#include <tenon/params/values/text_values.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

/// A text file, without the marks that an editor on Windows adds.
inline std::string text_in_file(const std::string& path) {
  const tenon::detail::mapped_file file(path_from(path));
  const std::string_view bytes = tenon::detail::without_bom(file.bytes());
  if (!tenon::detail::is_utf8(bytes))
    throw tenon::error(tenon::errc::wrong_format, "this is not UTF-8 text; save it as UTF-8", {.file = path});
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (!bytes.substr(i).starts_with("\r\n")) text += bytes[i];
  }
  return text;
}

struct new_value {
  std::string key;
  std::string text;

  /// From `KEY=VALUE` or `KEY=@FILE`. A value that starts with "@" is written with two.
  explicit new_value(const std::string& assignment) {
    std::tie(key, text) = split_at_equals(assignment, "--set", "KEY=VALUE or KEY=@FILE");
    if (text.starts_with('@')) text = text.starts_with("@@") ? text.substr(1) : text_in_file(text.substr(1));
    if (key.empty() || !tenon::detail::is_utf8(key) || !tenon::detail::is_utf8(text))
      throw tenon::error(tenon::errc::invalid_argument,
                         "--set needs a key that is not empty, and UTF-8 text");
  }

  /// Numbers, bools and lists are written as in JSON. Null for any other text.
  [[nodiscard]] tenon::config parsed() const {
    const std::string word = tenon::detail::lower_case(text);
    try {
      return tenon::json::parse(word == "true" || word == "false" ? word : text);
    } catch (const tenon::error&) {
      return nullptr;
    }
  }
};

template <class T>
concept gguf_scalar = std::is_arithmetic_v<T> || std::same_as<T, std::string>;

template <gguf_scalar T>
bool can_be(const tenon::config& item) {
  if constexpr (std::same_as<T, bool>) {
    return item.is_boolean();
  } else if constexpr (std::integral<T>) {
    if (item.is_number_unsigned()) return std::in_range<T>(item.get<std::uint64_t>());
    return item.is_number_integer() && std::in_range<T>(item.get<std::int64_t>());
  } else if constexpr (std::floating_point<T>) {
    return item.is_number() && (!std::isfinite(item.get<double>()) ||
                                std::abs(item.get<double>()) <= std::numeric_limits<T>::max());
  } else {
    return item.is_string();
  }
}

/// A `T` or a list of them, if `value` fits.
template <gguf_scalar T>
std::optional<tenon::gguf::value> gguf_value_if_fits(const tenon::config& value) {
  // A value that is no list iterates over itself, unless it is null.
  if (value.is_null() || value.is_object() || !std::all_of(value.begin(), value.end(), &can_be<T>))
    return std::nullopt;
  return gguf_value_as<T>(value);
}

inline std::optional<tenon::gguf::value> gguf_value_of_type(const tenon::config& value,
                                                            tenon::gguf::value_type type) {
  switch (type) {
    using enum tenon::gguf::value_type;
      // clang-format off
    case uint8: return gguf_value_if_fits<std::uint8_t>(value);
    case int8: return gguf_value_if_fits<std::int8_t>(value);
    case uint16: return gguf_value_if_fits<std::uint16_t>(value);
    case int16: return gguf_value_if_fits<std::int16_t>(value);
    case uint32: return gguf_value_if_fits<std::uint32_t>(value);
    case int32: return gguf_value_if_fits<std::int32_t>(value);
    case uint64: return gguf_value_if_fits<std::uint64_t>(value);
    case int64: return gguf_value_if_fits<std::int64_t>(value);
    case float32: return gguf_value_if_fits<float>(value);
    case float64: return gguf_value_if_fits<double>(value);
    case boolean: return gguf_value_if_fits<bool>(value);
    case string: return gguf_value_if_fits<std::string>(value);
    default: return std::nullopt;
      // clang-format on
  }
}

/// A new key gets the first type that fits, in the order in which llama.cpp's own keys use them.
inline tenon::gguf::value gguf_value_for_new_key(const new_value& given) {
  using enum tenon::gguf::value_type;
  const tenon::config value = given.parsed();
  for (const tenon::gguf::value_type type :
       {boolean, uint32, int32, uint64, int64, float32, float64, string}) {
    if (type == uint32 && value.is_array()) continue;  // Its lists of integers are signed.
    if (auto typed = gguf_value_of_type(value, type)) return std::move(*typed);
  }
  return given.text;
}

inline tenon::gguf::value gguf_value_replacing(const tenon::gguf::value& old, const new_value& given) {
  if (old.type() == tenon::gguf::value_type::string) return given.text;
  const bool is_list = old.type() == tenon::gguf::value_type::array;
  const tenon::gguf::value_type type = is_list ? old.item_type() : old.type();
  const tenon::config value = given.parsed();
  if (auto typed = gguf_value_of_type(value, type); typed && value.is_array() == is_list)
    return std::move(*typed);
  throw tenon::error(tenon::errc::type_mismatch,
                     {"--set: ", tenon::detail::quote(given.key), " holds ", is_list ? "a JSON list of " : "",
                      tenon::name_of(type), ", which ", tenon::detail::quote(given.text),
                      " is not; to change its type, give --unset for it too"});
}

/// `--unset` comes first, wherever it stands, so that `--set` can then give the key another type.
inline void edit_values(tenon::gguf::metadata& values, const convert_request& asked) {
  for (const std::string& key : asked.unset) values.erase(key);
  for (const std::string& assignment : asked.set) {
    const new_value given(assignment);
    const tenon::gguf::value* const old = values.find(given.key);
    values.set(given.key, old != nullptr ? gguf_value_replacing(*old, given) : gguf_value_for_new_key(given));
  }
}

inline void edit_values(tenon::weight_metadata& values, const convert_request& asked) {
  tenon::detail::string_set json_keys = tenon::detail::json_keys_in(values);
  for (const std::string& key : asked.unset) values.erase(key);
  for (const std::string& assignment : asked.set) {
    const new_value given(assignment);
    values[given.key] = given.text;
    // A value that was JSON stays so, if the new text is.
    if (const tenon::config value = given.parsed();
        json_keys.contains(given.key) && !value.is_null() && !value.is_object()) {
      values[given.key] = tenon::detail::print_json(value, 0);
    } else {
      json_keys.erase(given.key);
    }
  }
  values.erase(std::string(tenon::detail::json_keys_key));
  tenon::detail::list_json_keys(values, json_keys);
}

inline void require_unset_keys(const tenon::weight_file& source, const convert_request& asked) {
  const auto values = tenon::detail::values_in(source);
  std::vector<std::string_view> keys;
  keys.reserve(values->size());
  for (std::size_t i = 0; i < values->size(); ++i) keys.push_back(values->key(i));
  for (const std::string& key : asked.unset) {
    if (std::ranges::find(keys, key) == keys.end()) {
      throw tenon::error(tenon::errc::missing, {"--unset ", tenon::detail::quote(key), " matches no key",
                                                tenon::detail::suggestion(key, keys)});
    }
  }
}
