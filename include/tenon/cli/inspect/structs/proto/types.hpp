#pragma once

// The code of one message or enum.

#include <tenon/cli/inspect/structs/escapes.hpp>
#include <tenon/cli/inspect/structs/proto/members.hpp>
#include <tenon/cli/inspect/structs/proto/names.hpp>
#include <tenon/codecs/proto/model.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace structs::proto {

inline std::string comment_code(const std::vector<std::string>& lines, std::string_view indent) {
  std::string code;
  for (std::string line : lines) {
    std::replace(line.begin(), line.end(), '\t', ' ');
    code += std::string(indent) + (line.empty() ? "///" : "/// ") + comment(line) + '\n';
  }
  return code;
}

inline std::string enum_code(const declared_type& type, const type_names& own) {
  std::string code = comment_code(type.comment, "") + "enum class " + own.flat + " : std::int32_t {\n";
  for (std::size_t i = 0; i < type.values.size(); ++i) {
    code += comment_code(type.values[i].comment, "  ") + "  " + own.members[i] + " = " +
            std::to_string(type.values[i].number) + ",\n";
  }
  return code + "};\n";
}

/// The compiler knows a value only by the first of its names, so an alias always gives its own. Clang
/// cannot deduce the type of a `std::array` of more than 256 values, hence `std::to_array`.
inline std::string enum_description(const declared_type& type, const type_names& own) {
  std::string code = "  static constexpr auto values = std::to_array({\n";
  std::set<std::int64_t> numbers;
  for (std::size_t i = 0; i < type.values.size(); ++i) {
    const declared_value& value = type.values[i];
    const bool is_named = numbers.insert(value.number).second && value.name == own.members[i];
    code += "      value<T::" + own.members[i] + '>' +
            (is_named ? "" : ".name(" + literal(value.name) + ')') + ",\n";
  }
  return code + "  });\n" + (type.is_open ? "  static constexpr bool open = true;\n" : "");
}

/// `is_whole` says which types are defined by now, with all that they contain. Empty braces spare a user the
/// warning about members that a designated initializer leaves out, but they need such a type.
inline std::string member_code(const declared_field& field, const std::string& word,
                               const schema_names& names, const std::vector<bool>& is_whole) {
  std::string code = comment_code(field.comment, "  ") + "  " + type_code(field, names) + ' ' + word;
  const bool is_text = field.scalar != nullptr && field.scalar->form.size == 0;
  if (is_plain(field) && (field.initial || !is_text))
    return code + " = " + default_code(field, names) + ";\n";
  code += is_message(field) && !is_whole[field.type->index] ? ";" : "{};";
  if (field.initial) code += "  // If it is absent: " + comment(default_code(field, names));
  return code + '\n';
}

inline std::string message_code(const declared_type& type, const schema_names& names,
                                const std::vector<bool>& is_whole) {
  const type_names& own = names.of(type);
  std::string code = comment_code(type.comment, "") + "struct " + own.flat + " {\n";
  for (std::size_t i = 0; i < type.nested.size(); ++i)
    code += "  using " + own.aliases[i] + " = " + names.of(*type.nested[i]).qualified() + ";\n";
  if (!type.nested.empty()) code += '\n';
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const declared_field& field = type.fields[i];
    if (field.oneof != 0 && (i == 0 || type.fields[i - 1].oneof != field.oneof)) {
      const declared_oneof& oneof = type.oneofs[field.oneof - 1];
      const auto size =
          std::count_if(type.fields.begin() + static_cast<std::ptrdiff_t>(i), type.fields.end(),
                        [&](const declared_field& other) { return other.oneof == field.oneof; });
      code += "  // " + oneof.name + ": at most one of the next " + std::to_string(size) + " is set.\n" +
              comment_code(oneof.comment, "  ");
    }
    code += member_code(field, own.members[i], names, is_whole);
  }
  return code + "  tenon::unknown_fields " + own.unknown + "{};\n\n  bool operator==(const " + own.flat +
         (is_whole[type.index] ? "&) const = default;\n};\n" : "&) const;\n};\n");
}

/// A message in a cycle can be compared only once the others are defined. Clang 14 crashes on `= default`
/// there.
inline std::string late_comparison_code(const type_names& own) {
  std::string code = "inline bool " + own.flat + "::operator==(const " + own.flat + "& " + own.other +
                     ") const {\n  return ";
  for (const std::string& word : own.members)
    code += word + " == " + own.other + '.' + word + " &&\n         ";
  return code + own.unknown + " == " + own.other + '.' + own.unknown + ";\n}\n";
}

/// Both flags tell a writer what to leave out. A message of an edition gets the one that suits its fields.
inline std::string syntax_flag(const declared_type& type) {
  const auto has = [&](const auto& test) {
    return std::any_of(type.fields.begin(), type.fields.end(), test);
  };
  const auto is_implicit = [](const declared_field& field) {
    return field.cardinality == cardinality::implicit;
  };
  const bool has_defaults = has([](const declared_field& field) {
    return is_plain(field) && field.cardinality == cardinality::optional;
  });
  const bool is_proto3 = !has_defaults && (type.file->dialect == dialect::proto3 || has(is_implicit));
  return std::string("  static constexpr bool ") + (is_proto3 ? "proto3" : "proto2") + " = true;\n";
}

/// It lists all members, since tenon finds at most 100 by itself.
inline std::string message_description(const declared_type& type, const type_names& own) {
  std::string code = "  static constexpr std::tuple members{\n";
  std::vector<std::string> oneofs(type.oneofs.size());
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    const declared_field& field = type.fields[i];
    code += "      field<&T::" + own.members[i] + '>' + marks_code(field, own.members[i]) + ",\n";
    if (field.oneof == 0) continue;
    std::string& members = oneofs[field.oneof - 1];
    members += (members.empty() ? "&T::" : ", &T::") + own.members[i];
  }
  code += "      field<&T::" + own.unknown + ">,\n  };\n";
  if (!oneofs.empty()) {
    code += "  static constexpr std::tuple oneofs{\n";
    for (const std::string& members : oneofs) code += "      one_of<" + members + ">,\n";
    code += "  };\n";
  }
  return code + syntax_flag(type);
}

inline std::string description_code(const declared_type& type, const type_names& own) {
  return "template <>\nstruct tenon::describe<" + own.qualified() + "> {\n  using T = " + own.qualified() +
         ";\n" + (type.is_enum ? enum_description(type, own) : message_description(type, own)) + "};\n";
}

}  // namespace structs::proto
