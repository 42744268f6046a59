#pragma once

// Prints a header: structs in namespace `generated`, their descriptions, and then `load`.

#include <tenon/cli/inspect/structs/escapes.hpp>
#include <tenon/cli/inspect/structs/identifiers.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace structs {

/// As many members as tenon finds by itself. A larger struct must list them.
inline constexpr std::size_t most_members = 100;

struct member {
  std::string type;  ///< Code.
  std::string name;  ///< Any text: the name in the file. If it is no identifier, `describe` gives it.
  std::string initializer{};  ///< Code to follow ` = `.
  std::string comment{};      ///< Any text.
  std::string marks{};        ///< Code to follow the field in `describe`, such as `.weight()`.
  std::string spelling{};     ///< Any text to make the identifier from, if not `name`.
};

struct definition {
  std::string name;                      ///< An identifier from a `type_scope()`.
  std::string comment{};                 ///< Any text.
  std::vector<std::string> constants{};  ///< Lines of code before the members.
  std::vector<member> members{};
  std::vector<std::string> functions{};  ///< Lines of code after the members.
  std::vector<std::string> reserved{};   ///< The names that `constants` and `functions` declare.
  std::vector<std::string> own_sizes{};  ///< Any text, for `describe`.
  std::vector<std::string> ignored{};    ///< Likewise.
};

struct header {
  std::vector<std::string> comment{};  ///< Lines of any text.
  std::set<std::string> includes{};    ///< Such as `tenon/params.hpp` and `vector`.
  std::string opening{};               ///< Code before the structs.
  std::vector<definition> definitions{};
  std::string closing{};  ///< Code after the structs and their descriptions, which defines `load`.
};

/// Reserves each name that `code` uses without `::` beside it. A member of that name would hide it.
inline void reserve_names_in(std::string_view code, scope& names) {
  for (std::size_t start = 0; start < code.size();) {
    std::size_t end = start;
    while (end < code.size() && (is_letter_or_digit(code[end]) || code[end] == '_')) ++end;
    if (end > start && !code.substr(0, start).ends_with("::") && !code.substr(end).starts_with("::"))
      names.reserve(code.substr(start, end - start));
    start = end + 1;
  }
}

/// The identifier of each member, in order.
inline std::vector<std::string> member_identifiers(const definition& defined) {
  scope names;
  names.reserve(defined.name);
  for (const std::string& word : defined.reserved) names.reserve(word);
  std::vector<std::string> wanted;
  wanted.reserve(defined.members.size());
  for (const member& field : defined.members) {
    reserve_names_in(field.type, names);
    wanted.push_back(field.spelling.empty() ? field.name : field.spelling);
  }
  return names.add_all(wanted);
}

inline std::string members_code(const std::vector<member>& members, const std::vector<std::string>& words) {
  constexpr std::size_t widest = 64;  // A longer line does not push the other comments to the right.
  std::vector<std::string> lines;
  std::size_t column = 0;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const member& field = members[i];
    lines.push_back("  " + field.type + ' ' + words[i] + (field.initializer.empty() ? "" : " = ") +
                    field.initializer + ';');
    if (!field.comment.empty() && lines[i].size() <= widest) column = std::max(column, lines[i].size());
  }
  std::string code;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!members[i].comment.empty()) {
      lines[i].resize(std::max(column, lines[i].size()), ' ');
      lines[i] += "  // " + comment(members[i].comment);
    }
    code += lines[i] + '\n';
  }
  return code;
}

inline std::string struct_code(const definition& defined) {
  std::string body;
  for (const std::string& line : defined.constants) body += "  " + line + '\n';
  body += members_code(defined.members, member_identifiers(defined));
  if (!defined.functions.empty()) body += '\n';
  for (const std::string& line : defined.functions) body += "  " + line + '\n';
  return (defined.comment.empty() ? "" : "/// " + comment(defined.comment) + '\n') + "struct " +
         defined.name + (body.empty() ? " {" : " {\n") + body + "};\n";
}

inline std::string words_code(const std::string& name, const std::vector<std::string>& words) {
  std::string code;
  for (const std::string& word : words) code += (code.empty() ? "" : ", ") + literal(word);
  return code.empty() ? code : "  static constexpr std::array " + name + '{' + code + "};\n";
}

/// `start`, then the calls in `marks`, on further lines where one would be too long.
inline std::string field_code(std::string start, std::string_view marks) {
  constexpr std::size_t width = 110;
  std::string code;
  while (!marks.empty()) {
    const std::string_view call = marks.substr(0, std::min(marks.find(")."), marks.size() - 1) + 1);
    if (start.size() + call.size() >= width) code += std::exchange(start, "          ") + '\n';
    start += call;
    marks.remove_prefix(call.size());
  }
  return code + start + ",\n";
}

/// Empty if the struct says it all.
inline std::string describe_code(const definition& defined) {
  const std::vector<std::string> words = member_identifiers(defined);
  const bool lists_all = words.size() > most_members;
  const std::string type = "generated::" + defined.name;
  std::string fields;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const member& field = defined.members[i];
    const bool renamed = words[i] != field.name && !field.name.empty();
    const std::string name = renamed ? ".name(" + literal(field.name) + ')' : "";
    if (lists_all || renamed || !field.marks.empty())
      fields += field_code("      field<&" + type + "::" + words[i] + '>' + name, field.marks);
  }
  std::string body = words_code("own_sizes", defined.own_sizes) + words_code("ignored", defined.ignored);
  if (!fields.empty())
    body = "  static constexpr std::tuple " + std::string(lists_all ? "members" : "fields") + "{\n" + fields +
           "  };\n" + body;
  return body.empty() ? body : "template <>\nstruct tenon::describe<" + type + "> {\n" + body + "};\n";
}

/// Adds the headers of the types that `printed` uses.
inline void add_needed_includes(header& printed) {
  std::string code = printed.opening + printed.closing;
  for (const definition& defined : printed.definitions) {
    for (const std::string& line : defined.constants) code += line;
    for (const member& field : defined.members) code += field.type + '\n';
    if (!defined.own_sizes.empty() || !defined.ignored.empty()) printed.includes.insert("array");
  }
  for (const std::string name :
       {"array", "complex", "map", "optional", "string", "string_view", "tuple", "variant", "vector"}) {
    if (code.find("std::" + name) != std::string::npos) printed.includes.insert(name);
  }
  const std::map<std::string_view, std::string> homes{{"std::replace", "algorithm"},
                                                      {"std::int", "cstdint"},
                                                      {"std::uint", "cstdint"},
                                                      {"std::pair", "utility"}};
  for (const auto& [name, home] : homes) {
    if (code.find(name) != std::string::npos) printed.includes.insert(home);
  }
  if (printed.includes.contains("tenon/config.hpp") && code.find("tenon::tensor") != std::string::npos)
    printed.includes.insert("tenon/tensor.hpp");
}

/// tenon's headers, then the standard library's.
inline std::string includes_code(const std::set<std::string>& includes) {
  std::string own;
  std::string standard;
  for (const std::string& name : includes)
    (name.starts_with("tenon/") ? own : standard) += "#include <" + name + ">\n";
  return own + '\n' + standard;
}

inline std::string header_code(const header& whole) {
  std::string definitions;
  std::string descriptions;
  for (const definition& defined : whole.definitions) {
    definitions += struct_code(defined) + '\n';
    if (const std::string described = describe_code(defined); !described.empty())
      descriptions += described + '\n';
  }
  std::set<std::string> includes = whole.includes;
  includes.insert("filesystem");
  if (!descriptions.empty()) includes.insert("tuple");

  std::string code;
  for (const std::string& line : whole.comment) code += (line.empty() ? "//" : "// ") + comment(line) + '\n';
  code += "\n#pragma once\n\n" + includes_code(includes) + "\nnamespace generated {\n\n";
  if (!whole.opening.empty()) code += whole.opening + '\n';
  code += definitions;
  if (!descriptions.empty())
    code += "}  // namespace generated\n\n" + descriptions + "namespace generated {\n\n";
  return code + whole.closing + "\n}  // namespace generated\n";
}

}  // namespace structs
