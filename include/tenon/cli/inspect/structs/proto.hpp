#pragma once

// The header for a .proto file and its imports.

#include <tenon/cli/inspect/structs/escapes.hpp>
#include <tenon/cli/inspect/structs/proto/members.hpp>
#include <tenon/cli/inspect/structs/proto/names.hpp>
#include <tenon/cli/inspect/structs/proto/types.hpp>
#include <tenon/codecs/proto/model.hpp>

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace structs::proto {

/// A member has one encoding of integers. So a map whose key and value differ in that becomes what it is on
/// the wire: a list of entries.
inline void spell_out_mixed_maps(schema_set& schemas) {
  const auto is_integer = [](const scalar_type* one) {
    return one && one->form.kind == schema_kind::integer;
  };
  for (std::size_t i = 0, count = schemas.types.size(); i < count; ++i) {
    declared_type& message = schemas.types[i];
    for (declared_field& field : message.fields) {
      if (!is_integer(field.key) || !is_integer(field.scalar) ||
          field.key->encoding == field.scalar->encoding)
        continue;
      declared_type& entry = schemas.types.emplace_back();
      entry = {schemas.types.size() - 1, message.file, &message, field.name + "_entry"};
      entry.fields = {{.name = "key", .number = 1, .scalar = field.key, .initial = default_value{}},
                      {.name = "value", .number = 2, .scalar = field.scalar, .initial = default_value{}}};
      message.nested.push_back(&entry);
      field.key = field.scalar = nullptr;
      field.type = &entry;
    }
  }
}

/// The messages that lead to no cycle, each after those that it contains.
inline std::vector<const declared_type*> acyclic_messages(const schema_set& schemas) {
  std::vector<std::size_t> waits_for(schemas.types.size());
  std::vector<std::vector<std::size_t>> users(schemas.types.size());
  std::set<std::size_t> ready;
  for (const declared_type& type : schemas.types) {
    for (const declared_field& field : type.fields) {
      if (!is_message(field)) continue;
      ++waits_for[type.index];
      users[field.type->index].push_back(type.index);
    }
    if (!type.is_enum && waits_for[type.index] == 0) ready.insert(type.index);
  }
  std::vector<const declared_type*> order;
  while (!ready.empty()) {
    order.push_back(&schemas.types[ready.extract(ready.begin()).value()]);
    for (const std::size_t user : users[order.back()->index]) {
      if (--waits_for[user] == 0) ready.insert(user);
    }
  }
  return order;
}

/// Gathers code, and opens and closes the namespaces that it belongs in.
class spaced_code {
 public:
  /// An empty `space` is the global one.
  void add(const std::string& space, const std::string& code) {
    if (space != space_) {
      if (!space_.empty()) text_ += "\n}  // namespace " + space_ + '\n';
      if (!space.empty())
        text_ += (space == no_package ? "\ninline namespace " : "\nnamespace ") + space + " {\n";
      space_ = space;
    }
    text_ += code;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::string space_;
};

inline constexpr std::string_view includes = R"(
#pragma once

#include <tenon/reflect.hpp>

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>
)";

inline void add_types(const schema_set& schemas, const schema_names& names, spaced_code& out) {
  for (const declared_type& type : schemas.types) {
    if (!type.is_enum) out.add(names.of(type).space, "struct " + names.of(type).flat + ";\n");
  }
  for (const declared_type& type : schemas.types) {
    if (type.is_enum) out.add(names.of(type).space, '\n' + enum_code(type, names.of(type)));
  }
  std::vector<bool> is_whole(schemas.types.size());
  for (const declared_type* type : acyclic_messages(schemas)) {
    is_whole[type->index] = true;
    out.add(names.of(*type).space, '\n' + message_code(*type, names, is_whole));
  }
  for (const declared_type& type : schemas.types) {
    if (!type.is_enum && !is_whole[type.index])
      out.add(names.of(type).space, '\n' + message_code(type, names, is_whole));
  }
  for (const declared_type& type : schemas.types) {
    if (!type.is_enum && !is_whole[type.index])
      out.add(names.of(type).space, '\n' + late_comparison_code(names.of(type)));
  }
}

/// `source` is the file's name, for the first comment.
inline std::string header_code(schema_set schemas, std::string_view source) {
  spell_out_mixed_maps(schemas);
  const schema_names names(schemas);
  spaced_code out;
  out.add("", "// Structs for " + comment(source) +
                  ", written by tenon-inspect --structs.\n"
                  "// <tenon/pbtxt.hpp> and <tenon/pb.hpp> read and write them.\n" +
                  std::string(includes));
  std::string hiding;
  std::string restoring;
  for (const std::string& word : names.possible_macros()) {
    hiding += "#pragma push_macro(\"" + word + "\")\n#undef " + word + '\n';
    restoring += "#pragma pop_macro(\"" + word + "\")\n";
  }
  if (!hiding.empty()) out.add("", "\n// Any of these names may be a macro in your program.\n" + hiding);
  add_types(schemas, names, out);
  for (const declared_type& type : schemas.types) out.add("", '\n' + description_code(type, names.of(type)));
  out.add("", restoring.empty() ? "" : '\n' + restoring);
  return out.text();
}

}  // namespace structs::proto
