#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/codecs/proto/model.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::proto {

inline std::string qualified(std::string_view scope, std::string_view name) {
  return scope.empty() ? std::string(name) : text_from({scope, ".", name});
}

/// The scope around `scope`.
constexpr std::string_view outer_scope(std::string_view scope) {
  const std::size_t dot = scope.rfind('.');
  return scope.substr(0, dot == std::string_view::npos ? 0 : dot);
}

/// Every full name of a set of files.
class symbol_table {
 public:
  void add_package(const schema_file& file, const syntax_node& name) {
    check_length(file, name, name.value);
    for (std::string_view scope = name.value; !scope.empty(); scope = outer_scope(scope)) {
      const symbol& found = symbols_.emplace(scope, symbol{&file, nullptr, true}).first->second;
      if (!found.is_package) fail_twice(file, name, scope, found);
    }
  }

  /// Gives the full name. `type` is null for a field, a oneof or an enum's value.
  std::string add(const schema_file& file, std::string_view scope, const syntax_node& name,
                  declared_type* type = nullptr) {
    std::string full = qualified(scope, name.value);
    check_length(file, name, full);
    if (const auto [found, is_new] = symbols_.emplace(full, symbol{&file, type}); !is_new)
      fail_twice(file, name, full, found->second);
    return full;
  }

  [[nodiscard]] bool has(const std::string& full_name) const { return symbols_.contains(full_name); }

  /// The type that `name` means in `scope`. Its first word is looked for from the inside out, as in C++.
  [[nodiscard]] declared_type& type_named(const schema_file& file, std::string_view scope,
                                          const syntax_node& name) const {
    std::string_view path = name.value;
    if (path.starts_with('.')) {
      path.remove_prefix(1);
      scope = {};
    }
    const std::string_view first = path.substr(0, path.find('.'));
    const std::string_view innermost = scope;
    for (; !scope.empty(); scope = outer_scope(scope)) {
      const symbol* found = find(qualified(scope, first));
      if (found == nullptr || (!found->is_package && !file.visible.contains(found->file))) continue;
      if (found->type != nullptr || (found->is_package && first != path)) break;
    }
    const symbol* found = find(qualified(scope, path));
    if (found == nullptr || found->type == nullptr || !file.visible.contains(found->file))
      fail_unknown(file, innermost, path, name.at);
    return *found->type;
  }

 private:
  struct symbol {
    const schema_file* file;
    declared_type* type;
    bool is_package = false;
  };

  /// Each name repeats those around it, so long ones would take quadratic space.
  static void check_length(const schema_file& file, const syntax_node& name, std::string_view full) {
    constexpr std::size_t longest = 1024;
    if (full.size() > longest)
      file.fail(name.at, errc::limit, {"a full name has at most ", longest, " bytes"});
  }

  [[nodiscard]] const symbol* find(const std::string& full_name) const {
    const auto found = symbols_.find(full_name);
    return found != symbols_.end() ? &found->second : nullptr;
  }

  [[noreturn]] static void fail_twice(const schema_file& file, const syntax_node& name, std::string_view full,
                                      const symbol& earlier) {
    file.fail(
        name.at, errc::duplicate,
        {quote(full), " is declared twice", earlier.file == &file ? "" : ", also in " + earlier.file->name});
  }

  [[noreturn]] void fail_unknown(const schema_file& file, std::string_view scope, std::string_view path,
                                 const char* at) const {
    for (;; scope = outer_scope(scope)) {
      const symbol* found = find(qualified(scope, path));
      if (found != nullptr && found->type != nullptr && !file.visible.contains(found->file)) {
        file.fail(at, errc::unknown_name,
                  {quote(path), " is declared in ", found->file->name, ", which this file does not import"});
      }
      if (scope.empty()) break;
    }
    std::vector<std::string_view> known;
    known.reserve(scalar_types.size());
    for (const scalar_type& scalar : scalar_types) known.push_back(scalar.name);
    for (const auto& one : symbols_) {
      const declared_type* type = one.second.type;
      if (type != nullptr && type->name != path) known.push_back(type->name);
    }
    file.fail(at, errc::unknown_name, {"unknown type ", quote(path), suggestion(path, known)});
  }

  std::map<std::string, symbol> symbols_;
};

}  // namespace tenon::detail::proto
