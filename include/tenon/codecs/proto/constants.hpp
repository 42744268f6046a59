#pragma once

// The values in a schema: numbers, options and defaults.

#include <tenon/codecs/pbtxt/bind_scalar.hpp>
#include <tenon/codecs/pbtxt/numbers.hpp>
#include <tenon/codecs/pbtxt/print/document_printer.hpp>
#include <tenon/codecs/proto/comments.hpp>
#include <tenon/codecs/proto/model.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail::proto {

[[noreturn]] TENON_COLD inline void fail_value(const schema_file& file, const syntax_node& found,
                                               std::string_view wanted) {
  const std::string shown = found.kind == part::aggregate ? "a message" : in_quotes(found.value);
  file.fail(found.at, errc::type_mismatch,
            {"expected ", wanted, ", found ", found.kind == part::string ? "the string " : "", shown});
}

inline std::optional<pbtxt::token> token_of(const syntax_node& constant) {
  if (constant.kind != part::number && constant.kind != part::word) return std::nullopt;
  return pbtxt::word_token(std::string_view(constant.value).substr(constant.value.starts_with('+') ? 1 : 0));
}

inline std::uint64_t integer_bits(const schema_file& file, const syntax_node& constant, const schema& form) {
  const std::optional<pbtxt::token> token = token_of(constant);
  if (!token || !pbtxt::is_integer(*token)) fail_value(file, constant, "an integer");
  if (const auto bits = pbtxt::fitting_integer(form, *token)) return *bits;
  file.fail(constant.at, errc::out_of_range,
            {excerpt(constant.value), " is out of range (", range_of(form), ")"});
}

inline std::int64_t int32_of(const schema_file& file, const syntax_node& constant) {
  return static_cast<std::int64_t>(integer_bits(file, constant, find_scalar("int32")->form));
}

/// The position of the constant among `words`.
inline std::size_t choice_of(const schema_file& file, const syntax_node& constant,
                             std::initializer_list<std::string_view> words) {
  const auto* const found = std::find(words.begin(), words.end(), constant.value);
  if (constant.kind == part::word && found != words.end())
    return static_cast<std::size_t>(found - words.begin());
  std::string wanted;
  for (const std::string_view word : words) wanted.append(wanted.empty() ? "" : " or ").append(word);
  fail_value(file, constant, wanted);
}

inline bool truth_of(const schema_file& file, const syntax_node& constant) {
  return choice_of(file, constant, {"false", "true"}) == 1;
}

inline const std::string& string_of(const schema_file& file, const syntax_node& constant) {
  if (constant.kind != part::string) fail_value(file, constant, "a string");
  return constant.value;
}

inline std::uint64_t real_bits(const schema_file& file, const syntax_node& constant) {
  if (const std::optional<pbtxt::token> token = token_of(constant)) {
    if (const auto bits = pbtxt::double_bits_of(*token)) return *bits;
    if (const auto whole = pbtxt::is_integer(*token) ? pbtxt::integer_of(*token) : std::nullopt)
      return std::bit_cast<std::uint64_t>(static_cast<double>(whole->magnitude) * (whole->negative ? -1 : 1));
  }
  fail_value(file, constant, "a number");
}

inline default_value scalar_default(const schema_file& file, const syntax_node& constant,
                                    const schema& form) {
  if (form.kind == schema_kind::boolean) return {truth_of(file, constant) ? 1U : 0U};
  if (form.kind == schema_kind::integer) return {integer_bits(file, constant, form)};
  if (form.kind == schema_kind::floating) return {real_bits(file, constant)};
  return {0, string_of(file, constant)};
}

/// The settings that a scope hands down. proto2 and proto3 are two fixed sets of them.
struct features {
  cardinality presence;
  bool packed;
  bool open_enums;
  bool delimited = false;

  static features of(dialect kind) {
    const bool is_proto2 = kind == dialect::proto2;
    return {kind == dialect::proto3 ? cardinality::implicit : cardinality::optional, !is_proto2, !is_proto2};
  }

  /// These, as the options of `declared` change them.
  [[nodiscard]] features within(const schema_file& file, const syntax_node& declared) const {
    features inner = *this;
    for (const syntax_node& option : declared.children) {
      if (option.kind != part::option || !option.children[0].value.starts_with("features")) continue;
      const std::string& name = option.children[0].value;
      if (file.dialect != dialect::editions && name.starts_with("features."))
        file.fail(option.at, errc::syntax, {"only a file with an edition may set features"});
      if (name == "features") {
        inner.set_all(file, option.children[1]);
      } else {
        inner.set(file, name.substr(9), option.children[1]);
      }
    }
    return inner;
  }

 private:
  void set(const schema_file& file, std::string_view name, const syntax_node& value) {
    if (name == "field_presence")
      presence =
          static_cast<cardinality>(choice_of(file, value, {"IMPLICIT", "EXPLICIT", "LEGACY_REQUIRED"}));
    if (name == "repeated_field_encoding") packed = choice_of(file, value, {"EXPANDED", "PACKED"}) == 1;
    if (name == "enum_type") open_enums = choice_of(file, value, {"CLOSED", "OPEN"}) == 1;
    if (name == "message_encoding") delimited = choice_of(file, value, {"LENGTH_PREFIXED", "DELIMITED"}) == 1;
  }

  /// For `features = { name: VALUE ... }`.
  void set_all(const schema_file& file, const syntax_node& value) {
    if (value.kind != part::aggregate) fail_value(file, value, "a message");
    const char* const end = value.trail.data();
    std::string_view name;
    for (const char* at = value.at; (at = skip_blanks(at, end)) != end;) {
      const std::string_view word = between(at, pbtxt::skip(pbtxt::letter | pbtxt::digit, at, end));
      if (!word.empty())
        set(file, std::exchange(name, word), {part::word, at, {}, {}, std::string(word), {}});
      at = *at == '"' || *at == '\'' ? pbtxt::scan_string(at, end) + 1
                                     : at + std::max<std::size_t>(word.size(), 1);
    }
  }
};

}  // namespace tenon::detail::proto
