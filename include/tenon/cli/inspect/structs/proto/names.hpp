#pragma once

// The C++ names for a schema's packages, types, fields and values.

#include <tenon/cli/inspect/structs/identifiers.hpp>
#include <tenon/codecs/proto/model.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace structs::proto {

using namespace tenon::detail::proto;

/// Macros that so many programs have that a name like theirs would be of no use.
inline constexpr std::string_view common_macros =
    " NULL EOF NAN INFINITY DOMAIN OVERFLOW UNDERFLOW TRUE FALSE NDEBUG BUFSIZ BYTE_ORDER BIG_ENDIAN"
    " LITTLE_ENDIAN INT_MAX INT_MIN SIZE_MAX RAND_MAX EXIT_SUCCESS EXIT_FAILURE ";

/// Functions and types of the C library, which no outermost namespace may be named after.
inline constexpr std::string_view global_names =
    " abort abs access clock div exit exp free gamma index link log main pipe pow printf rand random read "
    "remove"
    " rename round select signal sleep stat sync system time tm truncate wait write FILE ";

/// Unlike `identifier`, this keeps capitals, in which most enums are written. The header hides any macros of
/// those names.
inline std::string schema_identifier(std::string_view name) {
  const bool is_reserved = name.starts_with('_') || name.find("__") != std::string_view::npos;
  if (is_reserved || !looks_like_macro(name)) return identifier(name);
  return std::string(name) + (is_listed(name, common_macros) ? "_" : "");
}

/// The names in and of one message or enum.
struct type_names {
  std::string space{};                 ///< Its namespace, such as `google::protobuf`.
  std::string flat{};                  ///< Its name there. A nested type's is `Outer_Inner`.
  std::vector<std::string> members{};  ///< Of each field or value.
  std::vector<std::string> aliases{};  ///< Of each nested type.
  std::string unknown{};               ///< Of the member that keeps unknown fields.
  std::string other{};                 ///< Of the parameter of `==`.

  [[nodiscard]] std::string qualified() const { return "::" + space + "::" + flat; }
};

/// For the types of a file without a package. It is inline, so they are global unless that is ambiguous.
inline constexpr std::string_view no_package = "no_package";

class schema_names {
 public:
  explicit schema_names(const schema_set& schemas) : names_(schemas.types.size()) {
    for (const declared_type& type : schemas.types) names_[type.index].space = space_of(type.file->package);
    // Outermost types are served first, so that they keep their names.
    for (const bool is_nested : {false, true}) {
      for (const declared_type& type : schemas.types) {
        if ((type.parent != nullptr) != is_nested) continue;
        type_names& own = names_[type.index];
        own.flat =
            noted(scope_of(own.space).add(is_nested ? of(*type.parent).flat + '_' + type.name : type.name));
      }
    }
    for (const declared_type& type : schemas.types) name_members(type);
  }

  [[nodiscard]] const type_names& of(const declared_type& type) const { return names_[type.index]; }

  /// The names in use that may be macros somewhere.
  [[nodiscard]] const std::set<std::string>& possible_macros() const { return possible_macros_; }

 private:
  std::string noted(std::string word) {
    if (looks_like_macro(word) && !word.ends_with('_')) possible_macros_.insert(word);
    return word;
  }

  /// A type or a namespace named `std` or `tenon` would hide those that the header uses.
  scope& scope_of(const std::string& space) {
    const auto [place, is_new] = scopes_.try_emplace(space, &schema_identifier);
    if (is_new) {
      for (const std::string_view word : {"std", "final", "import", "module"}) place->second.reserve(word);
      place->second.reserve(space.empty() ? no_package : "tenon");
    }
    return place->second;
  }

  std::string space_of(const std::string& package) {
    if (package.empty()) return std::string(no_package);
    if (const auto known = spaces_.find(package); known != spaces_.end()) return known->second;
    const std::size_t dot = package.rfind('.');
    const std::string outer = dot == std::string::npos ? "" : space_of(package.substr(0, dot));
    std::string word = package.substr(dot + 1);
    if (outer.empty() && is_listed(word, global_names)) word += '_';
    return spaces_[package] = outer + (outer.empty() ? "" : "::") + noted(scope_of(outer).add(word));
  }

  void name_members(const declared_type& type) {
    type_names& own = names_[type.index];
    scope inside(&schema_identifier);
    if (!type.is_enum) inside.reserve(own.flat);
    std::vector<std::string> wanted;
    wanted.reserve(type.values.size() + type.fields.size());
    for (const declared_value& value : type.values) wanted.push_back(value.name);
    for (const declared_field& field : type.fields) {
      wanted.push_back(field.extension.empty() ? field.name : field.local_name);
      std::replace(wanted.back().begin(), wanted.back().end(), '.', '_');
    }
    own.members = inside.add_all(wanted);
    for (const std::string& word : own.members) noted(word);
    inside.reserve("std");
    inside.reserve("tenon");
    for (const declared_type* nested : type.nested) own.aliases.push_back(noted(inside.add(nested->name)));
    own.unknown = inside.add("unknown_fields");
    own.other = inside.add("other");
  }

  std::vector<type_names> names_;
  std::map<std::string, std::string> spaces_;  ///< By package.
  std::map<std::string, scope> scopes_;        ///< By namespace.
  std::set<std::string> possible_macros_;
};

}  // namespace structs::proto
