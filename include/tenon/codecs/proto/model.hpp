#pragma once

// A schema with its names resolved.

#include <tenon/base/text.hpp>
#include <tenon/codecs/proto/syntax_tree.hpp>
#include <tenon/error.hpp>
#include <tenon/reflect/schema.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::proto {

struct scalar_type {
  std::string_view name;
  schema form;
  integer_encoding encoding = integer_encoding::varint;
};

inline constexpr std::array<scalar_type, 15> scalar_types{{
    {"double", {schema_kind::floating, 8, true}},
    {"float", {schema_kind::floating, 4, true}},
    {"int32", {schema_kind::integer, 4, true}},
    {"int64", {schema_kind::integer, 8, true}},
    {"uint32", {schema_kind::integer, 4}},
    {"uint64", {schema_kind::integer, 8}},
    {"sint32", {schema_kind::integer, 4, true}, integer_encoding::zigzag},
    {"sint64", {schema_kind::integer, 8, true}, integer_encoding::zigzag},
    {"fixed32", {schema_kind::integer, 4}, integer_encoding::fixed},
    {"fixed64", {schema_kind::integer, 8}, integer_encoding::fixed},
    {"sfixed32", {schema_kind::integer, 4, true}, integer_encoding::fixed},
    {"sfixed64", {schema_kind::integer, 8, true}, integer_encoding::fixed},
    {"bool", {schema_kind::boolean, 1}},
    {"string", {schema_kind::string}},
    {"bytes", {schema_kind::bytes}},
}};

inline const scalar_type* find_scalar(std::string_view name) {
  for (const scalar_type& one : scalar_types) {
    if (one.name == name) return &one;
  }
  return nullptr;
}

enum class dialect { proto2, proto3, editions };

struct schema_file {
  std::string name{};  ///< For errors.
  std::string text{};
  syntax_node tree{};
  proto::dialect dialect = dialect::proto2;
  std::string package{};
  std::set<const schema_file*> visible{};   ///< Those whose names it may use.
  std::set<const schema_file*> exported{};  ///< Those that a file sees by importing it.

  [[noreturn]] TENON_COLD void fail(const char* at, errc code, text_pieces message) const {
    location where = locate(text, static_cast<std::size_t>(at - text.data()));
    where.file = name;
    throw error(code, message, where);
  }
};

struct declared_type;

enum class cardinality {
  implicit,  ///< Zero means absent, as in proto3.
  optional,
  required,
  repeated,
};

struct default_value {
  std::uint64_t bits = 0;  ///< Of a number. A `float` has those of a `double` too.
  std::string text{};      ///< A string's bytes, or the name of an enum's value.
};

struct declared_field {
  std::string name{};
  std::string extension{};   ///< Its full name, if it is an extension.
  std::string local_name{};  ///< The same without its package.
  std::optional<std::string> json_name{};
  std::vector<std::string> comment{};
  std::int64_t number = 0;
  proto::cardinality cardinality = cardinality::optional;
  bool packed = true;                   ///< False only for a list of numbers that is written one by one.
  std::size_t oneof = 0;                ///< From 1; 0 when it is in none.
  const scalar_type* key = nullptr;     ///< Of a map.
  const scalar_type* scalar = nullptr;  ///< Either this or `type` is set.
  const declared_type* type = nullptr;
  std::optional<default_value> initial{};
};

struct declared_value {
  std::string name;
  std::int64_t number;
  std::vector<std::string> comment;
};

struct declared_oneof {
  std::string name;
  std::vector<std::string> comment;
};

/// A message or an enum.
struct declared_type {
  std::size_t index = 0;  ///< In `schema_set::types`.
  const schema_file* file = nullptr;
  const declared_type* parent = nullptr;
  std::string name{};
  std::string full_name{};
  std::vector<std::string> comment{};
  bool is_enum = false;
  bool is_open = false;  ///< Whether an enum takes numbers that it does not list.
  std::vector<declared_value> values{};
  std::vector<declared_field> fields{};
  std::vector<declared_oneof> oneofs{};
  std::vector<const declared_type*> nested{};
};

/// A file and all that it imports. Its parts point to each other, so it can only be moved.
struct schema_set {
  schema_set() = default;
  schema_set(schema_set&&) = default;

  std::deque<schema_file> files;    ///< The first one imports the others.
  std::deque<declared_type> types;  ///< A type comes before those that are nested in it.
};

}  // namespace tenon::detail::proto
