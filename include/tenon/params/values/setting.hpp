#pragma once

// An object's settings as a tree that has no C++ types. Each format that holds values writes it in its own
// way.

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/values/value_store.hpp>
#include <tenon/reflect/describe.hpp>
#include <tenon/tensor/dtype.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

enum class setting_kind : std::uint8_t {
  boolean,
  integer,
  real,
  text,
  word,   ///< Of an enum. It has the number too.
  array,  ///< Items of one of the kinds above, or such arrays. They have no keys.
  null,
  list,  ///< Any other items.
  map,
  fields,
  unnamed_word,
  unknown_type,
};

struct setting {
  setting_kind kind = setting_kind::fields;
  dtype type = dtype::string;  ///< Of a single value, or of an array's innermost items.
  bool is_negative = false;
  bool holds_arrays = false;
  bool hides_keys = false;  ///< A null, in place of what would have longer keys.
  bool has_integer_key = false;
  bool among_weights = false;  ///< If it is empty, the file's tensors say so.
  bool needs_key = false;      ///< A reader that finds no key for it would get something else.
  std::uint64_t bits = 0;      ///< A bool, an integer in two's complement, or a double.
  std::string text{};
  std::string key{};  ///< Within its parent.
  const field_info* field = nullptr;
  std::vector<setting> items{};

  /// Whether it is stored under one key in a format whose keys are flat.
  [[nodiscard]] bool is_one_value() const { return kind <= setting_kind::array; }
  [[nodiscard]] bool has_keyed_items() const {
    return kind >= setting_kind::list && kind <= setting_kind::fields;
  }

  TENON_DECL setting& add_field(const field_info& described, bool has_weights);
  /// To an array or a list.
  TENON_DECL setting& add_item();
  /// To a map.
  TENON_DECL setting& add_item(std::string_view name, bool is_integer);

  /// Whether an optional or a container among these fields is empty.
  [[nodiscard]] TENON_DECL bool has_empty_field() const;
  /// `fresh` is a new object of the same struct. What is empty here and not there needs a key.
  TENON_DECL void compare_with_defaults(const setting& fresh);
};

struct flat_setting {
  std::string key;
  const setting* value;
};

/// Everything beneath `root` that has a key, parents first. It throws for what no format can hold.
TENON_DECL std::vector<flat_setting> flat_settings(const setting& root);

/// The position of each key.
TENON_DECL name_numbers keys_of(const value_store& values);

TENON_DECL void add_prefix(setting& root, const std::string& prefix);

/// Drops the parts that have only weights, gives each field the name or alias that is among `old_keys`, and
/// adds the prefix. It throws for a key that `params::values` would misread.
TENON_DECL void prepare_to_save(setting& root, const std::string& prefix, const name_numbers& old_keys);

/// Throws if `params::values` would not give an empty value back. `holds_empty` says whether the format has
/// nulls and empty lists of any type.
TENON_DECL void require_keys(const std::vector<flat_setting>& given, bool holds_empty);

/// Those of `old_keys` that `given` leaves no place for, such as the last items of a list that is now
/// shorter.
TENON_DECL string_set outdated_keys(const std::vector<flat_setting>& given, const name_numbers& old_keys);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/values/setting.ipp>
#endif
