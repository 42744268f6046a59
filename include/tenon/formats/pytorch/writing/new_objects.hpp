#pragma once

#include <tenon/base/utf8.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/npy/python_name.hpp>
#include <tenon/formats/pytorch/scalars.hpp>
#include <tenon/params/values/setting.hpp>

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::checkpoint {

inline bool has_only_utf8(const setting& value) {
  if (value.kind != setting_kind::array) return is_utf8(value.text);
  return std::all_of(value.items.begin(), value.items.end(), has_only_utf8);
}

/// Throws unless a checkpoint can hold all the settings.
inline void check_for_python(const setting& root) {
  const std::vector<flat_setting> given = flat_settings(root);
  require_keys(given, true);
  for (const auto& [key, value] : given) {
    check_python_name(key);
    if (!has_only_utf8(*value))
      throw error_at({.path = key}, errc::unsupported, {"Python reads only text that is UTF-8"});
  }
}

/// Makes and owns the objects that a writer adds to a pickle.
class new_objects {
 public:
  object& copy_of(const object& original) { return objects_.emplace_back(original); }

  const object* text(std::string value) {
    return &copy_of({.kind = kind::text, .text = texts_.emplace_back(std::move(value))});
  }

  const object* integer(std::uint64_t bits, bool is_negative) {
    return &copy_of(
        {.kind = !is_negative && bits >> 63U != 0 ? kind::large_integer : kind::integer, .bits = bits});
  }

  const object* global(std::string_view module, std::string_view name) {
    return &copy_of({.kind = kind::global, .text = name, .head = text(std::string(module))});
  }

  const object* key(const std::string& name, bool is_integer) {
    if (!is_integer) return text(name);
    if (const auto whole = integer_key<std::uint64_t>(name)) return integer(*whole, false);
    return integer(static_cast<std::uint64_t>(integer_key<std::int64_t>(name).value_or(0)), true);
  }

  /// A struct or a map becomes a dict.
  const object* of(const setting& value) {
    switch (value.kind) {
      case setting_kind::boolean:
        return &copy_of({.kind = kind::boolean, .bits = value.bits});
      case setting_kind::integer:
        return integer(value.bits, value.is_negative);
      case setting_kind::real:
        return &copy_of({.kind = kind::real, .bits = value.bits});
      case setting_kind::text:
      case setting_kind::word:
        return text(value.text);
      case setting_kind::null:
        return &copy_of({});
      default:
        return container(value);
    }
  }

 private:
  const object* container(const setting& value) {
    const bool keyed = value.kind == setting_kind::map || value.kind == setting_kind::fields;
    object& made = copy_of({.kind = keyed ? kind::dict : kind::list, .keyed = keyed});
    for (const setting& item : value.items) {
      if (keyed) made.items.push_back(key(item.key, item.has_integer_key));
      made.items.push_back(of(item));
    }
    return &made;
  }

  std::deque<object> objects_;
  std::deque<std::string> texts_;
};

}  // namespace tenon::detail::checkpoint
