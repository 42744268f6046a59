#pragma once

// A token becomes a value only here, where its field's type is known.

#include <tenon/base/compiler.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/pbtxt/diagnosis.hpp>
#include <tenon/codecs/pbtxt/numbers.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::pbtxt {

inline std::string describe_type(const schema& type) {
  switch (type.kind) {
      // clang-format off
    case schema_kind::boolean: return "true or false";
    case schema_kind::integer: return "an integer";
    case schema_kind::floating: return "a decimal number";
    case schema_kind::string: case schema_kind::bytes: return "a quoted string";
    case schema_kind::enumeration: return "the name of an enum value";
    case schema_kind::variant: return "one of the kinds of value that this field takes";
    default: return "a message";
      // clang-format on
  }
}

[[noreturn]] TENON_COLD inline void fail_mismatch(const schema& type, const std::string& found,
                                                  const char* at) {
  fail(at, text_from({"expected ", describe_type(type), ", found ", found}), errc::type_mismatch);
}

[[noreturn]] TENON_COLD inline void fail_mismatch(const schema& type, const token& found) {
  fail_mismatch(type, describe_token(found), found.at);
}

inline std::optional<bool> boolean_word(const token& value) {
  if (value.kind != token_kind::identifier || value.negative) return std::nullopt;
  if (value.text == "true" || value.text == "True" || value.text == "t") return true;
  if (value.text == "false" || value.text == "False" || value.text == "f") return false;
  return std::nullopt;
}

/// The bits of a token that `is_integer`, if it fits `type`. An unsigned type refuses even `-0`.
inline std::optional<std::uint64_t> fitting_integer(const schema& type, const token& value) {
  const std::optional<wide_integer> number = integer_of(value);
  if (!number || !fits(type, *number) || (value.negative && !type.is_signed)) return std::nullopt;
  return number->bits();
}

inline std::uint64_t checked_integer(const schema& type, const token& value) {
  if (!is_integer(value)) fail_mismatch(type, value);
  if (const auto bits = fitting_integer(type, value)) return *bits;
  fail(value.at, text_from({describe_token(value), " is out of range (", range_of(type), ")"}),
       errc::out_of_range);
}

inline std::uint64_t checked_enumerator(const enum_schema& type, const token& value) {
  if (value.kind == token_kind::identifier && !value.negative) {
    if (const enumerator* found = find_enumerator(type.values, value.text))
      return static_cast<std::uint64_t>(found->number);
  } else if (const std::uint64_t bits = checked_integer(type, value);
             type.open || find_enumerator(type.values, static_cast<std::int64_t>(bits)) != nullptr) {
    return bits;
  }
  std::vector<std::string_view> names;
  for (const enumerator& known : type.values) names.push_back(known.name);
  fail(value.at, text_from({"unknown enum value ", describe_token(value), suggestion(value.text, names)}),
       errc::unknown_name);
}

/// Whether a variant's alternative of this type can take `value`. A float counts only as `second_best`, so
/// that a whole number goes to an integer if the variant has one.
inline bool suits(const schema& type, const token& value, bool second_best) {
  switch (type.kind) {
    case schema_kind::boolean:
      return boolean_word(value).has_value();
    case schema_kind::integer:
      return is_integer(value) && fitting_integer(type, value);
    case schema_kind::floating:
      return second_best && double_bits_of(value);
    case schema_kind::string:
    case schema_kind::bytes:
      return value.kind == token_kind::string;
    case schema_kind::enumeration:
      return value.kind == token_kind::identifier &&
             find_enumerator(type.as<enum_schema>().values, value.text) != nullptr;
    default:
      return false;
  }
}

TENON_NOINLINE inline const alternative_schema& alternative_for(const variant_schema& type,
                                                                const token& value) {
  for (const bool second_best : {false, true}) {
    for (const alternative_schema& alternative : type.alternatives) {
      if (suits(*alternative.type, value, second_best)) return alternative;
    }
  }
  fail_mismatch(type, value);
}

inline void bind_scalar(const schema& type, void* object, const token& value);

TENON_NOINLINE inline void bind_other_scalar(const schema& type, void* object, const token& value) {
  switch (type.kind) {
    case schema_kind::boolean:
      if (const auto truth = boolean_word(value)) return store_as(object, *truth);
      [[fallthrough]];
    case schema_kind::integer:
      return store_integer(type, object, checked_integer(type, value));
    case schema_kind::enumeration:
      return store_integer(type, object, checked_enumerator(type.as<enum_schema>(), value));
    case schema_kind::floating:
      if (const auto bits = double_bits_of(value)) {
        return type.size == sizeof(double) ? store_as(object, *bits) : store_as(object, narrowed_bits(*bits));
      }
      break;
    case schema_kind::optional:
      return bind_scalar(*type.as<optional_schema>().content, type.as<optional_schema>().emplace(object),
                         value);
    case schema_kind::variant: {
      const alternative_schema& chosen = alternative_for(type.as<variant_schema>(), value);
      return bind_scalar(*chosen.type, chosen.emplace(object), value);
    }
    default:
      break;
  }
  fail_mismatch(type, value);
}

/// Most values are strings, so they do not wait for the choice among all the other kinds.
inline void bind_scalar(const schema& type, void* object, const token& value) {
  const bool takes_string = type.kind == schema_kind::string || type.kind == schema_kind::bytes;
  if (takes_string && value.kind == token_kind::string) return store_string(object, value.text);
  bind_other_scalar(type, object, value);
}

}  // namespace tenon::detail::pbtxt
