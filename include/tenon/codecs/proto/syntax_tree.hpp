#pragma once

// What the grammar makes of a .proto file.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::proto {

// clang-format off
enum class part : std::uint8_t {
  file, syntax, edition, import, package, option, message, enumeration, enum_value, field, oneof, extend,
  extensions, reserved, range,
  // These have a `value` and no children.
  label, name, type, map_key, number, string, word, aggregate, group,
};
// clang-format on

struct syntax_node {
  part kind;
  const char* at;
  std::string_view lead;   ///< The blanks and comments before it.
  std::string_view trail;  ///< Those after it.
  std::string value;       ///< Its tokens with nothing between them. Strings are decoded.
  std::vector<syntax_node> children;

  /// The first child of this kind, or null.
  [[nodiscard]] const syntax_node* find(part wanted) const {
    for (const syntax_node& child : children) {
      if (child.kind == wanted) return &child;
    }
    return nullptr;
  }

  /// For a child that the grammar requires.
  [[nodiscard]] const syntax_node& operator[](part wanted) const { return *find(wanted); }

  /// The value of the option of this name, or null.
  [[nodiscard]] const syntax_node* option(std::string_view name) const {
    for (const syntax_node& child : children) {
      if (child.kind == part::option && child.children[0].value == name) return &child.children[1];
    }
    return nullptr;
  }
};

}  // namespace tenon::detail::proto
