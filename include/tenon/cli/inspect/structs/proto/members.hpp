#pragma once

// A field as a member: its type, its initializer and its line in `describe`.

#include <tenon/cli/inspect/structs/escapes.hpp>
#include <tenon/cli/inspect/structs/proto/names.hpp>
#include <tenon/codecs/pbtxt/numbers.hpp>
#include <tenon/codecs/pbtxt/print/print_real.hpp>
#include <tenon/codecs/proto/model.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

namespace structs::proto {

using tenon::detail::integer_encoding;
using tenon::detail::schema_kind;

inline std::string scalar_code(const scalar_type& scalar) {
  const tenon::detail::schema& form = scalar.form;
  if (form.kind == schema_kind::integer)
    return std::string(form.is_signed ? "std::int" : "std::uint") + (form.size == 4 ? "32_t" : "64_t");
  if (form.kind == schema_kind::string) return "std::string";
  return form.kind == schema_kind::bytes ? "tenon::bytes" : std::string(scalar.name);
}

inline bool is_message(const declared_field& field) { return field.type != nullptr && !field.type->is_enum; }

/// A field with a default is plain, so that it reads as that default. Its struct remembers whether a file had
/// it.
inline bool is_plain(const declared_field& field) {
  if (field.cardinality == cardinality::repeated || is_message(field) || field.oneof != 0) return false;
  return field.cardinality != cardinality::optional || field.initial;
}

inline std::string type_code(const declared_field& field, const schema_names& names) {
  std::string value =
      field.scalar != nullptr ? scalar_code(*field.scalar) : names.of(*field.type).qualified();
  if (field.key != nullptr) return "std::map<" + scalar_code(*field.key) + ", " + value + '>';
  if (field.cardinality == cardinality::repeated) return "std::vector<" + value + '>';
  if (is_plain(field)) return value;
  return (is_message(field) ? "tenon::box<" : "std::optional<") + value + '>';
}

inline std::string real_code(std::uint64_t bits, const scalar_type& scalar) {
  namespace pbtxt = tenon::detail::pbtxt;
  const bool is_float = scalar.form.size == sizeof(float);
  const auto narrow = std::bit_cast<float>(pbtxt::narrowed_bits(bits));
  const double number = is_float ? static_cast<double>(narrow) : std::bit_cast<double>(bits);
  const std::string limits = "std::numeric_limits<" + scalar_code(scalar) + ">::";
  if (std::isnan(number)) return limits + "quiet_NaN()";
  if (std::isinf(number)) return (number < 0 ? "-" : "") + limits + "infinity()";
  std::array<char, 2 * pbtxt::longest_number> digits{};
  std::string code(digits.data(), is_float ? pbtxt::print_float(digits.data(), narrow)
                                           : pbtxt::print_real(digits.data(), number));
  if (code.find_first_of(".e") == std::string::npos) code += ".0";
  return is_float ? code + 'F' : code;
}

inline std::string integer_code(std::uint64_t bits, bool is_signed) {
  const auto number = static_cast<std::int64_t>(bits);
  if (!is_signed) return std::to_string(bits) + (number < 0 ? "U" : "");
  return number == std::numeric_limits<std::int64_t>::min() ? "-9223372036854775807 - 1"
                                                            : std::to_string(number);
}

/// What the field reads as when it is absent. An enum that gives no default has its first value.
inline std::string default_code(const declared_field& field, const schema_names& names) {
  const default_value value = field.initial.value_or(default_value{});
  if (field.type != nullptr) {
    const auto& all = field.type->values;
    const auto named = std::find_if(all.begin(), all.end(), [&](const declared_value& one) {
      return !field.initial || one.name == value.text;
    });
    const type_names& type = names.of(*field.type);
    return type.qualified() + "::" + type.members[static_cast<std::size_t>(named - all.begin())];
  }
  const tenon::detail::schema& form = field.scalar->form;
  if (form.kind == schema_kind::boolean) return value.bits != 0 ? "true" : "false";
  if (form.kind == schema_kind::integer) return integer_code(value.bits, form.is_signed);
  return form.kind == schema_kind::floating ? real_code(value.bits, *field.scalar) : literal(value.text);
}

/// What follows the field in `describe`.
inline std::string marks_code(const declared_field& field, const std::string& word) {
  std::string code = ".number(" + std::to_string(field.number) + ')';
  const std::string name = field.extension.empty() ? field.name : '[' + field.extension + ']';
  if (name != word) code += ".name(" + literal(name) + ')';
  const std::string json_name = field.extension.empty() ? field.json_name.value_or("") : name;
  if (!json_name.empty()) code += ".json_name(" + literal(json_name) + ')';
  const integer_encoding encoding =
      std::max(field.key != nullptr ? field.key->encoding : integer_encoding{},
               field.scalar != nullptr ? field.scalar->encoding : integer_encoding{});
  if (encoding != integer_encoding::varint)
    code += encoding == integer_encoding::zigzag ? ".zigzag()" : ".fixed()";
  if (!field.packed) code += ".unpacked()";
  if (field.cardinality == cardinality::required) code += ".required()";
  return code;
}

}  // namespace structs::proto
