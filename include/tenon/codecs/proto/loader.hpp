#pragma once

// Reads a .proto file and the files that it imports.

#include <tenon/base/paths.hpp>
#include <tenon/base/text.hpp>
#include <tenon/codecs/proto/built_in.hpp>
#include <tenon/codecs/proto/grammar.hpp>
#include <tenon/codecs/proto/linker.hpp>
#include <tenon/codecs/proto/model.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/io.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace tenon::detail::proto {

class loader {
 public:
  /// Imports are looked for in each of `folders`, in order.
  loader(std::vector<std::filesystem::path> folders, const limits& bounds)
      : folders_(std::move(folders)), depth_(bounds.depth) {}

  /// `path` names the text in errors, and is not read.
  schema_set load(const std::filesystem::path& path, std::string_view text) && {
    add_file(identity_of(path), path_text(path), text);
    return std::move(set_);
  }

 private:
  static std::string identity_of(const std::filesystem::path& path) {
    std::error_code failure;
    const std::filesystem::path whole = std::filesystem::canonical(path, failure);
    return path_text(failure ? path : whole);
  }

  const schema_file& add_file(const std::string& identity, std::string name, std::string_view text) {
    schema_file& file = set_.files.emplace_back();
    file.name = std::move(name);
    file.text = without_bom(text);
    known_[identity] = &file;
    parse(file);
    read_heading(file);
    open_.push_back(&file);
    file.visible = file.exported = {&file};
    for (const syntax_node& statement : file.tree.children) {
      if (statement.kind == part::import) add_import(file, statement);
    }
    open_.pop_back();
    linker_.link(file);
    return file;
  }

  void parse(schema_file& file) const {
    try {
      file.tree = parse_syntax(file.text, depth_);
    } catch (const pbtxt::failure& cause) {
      located_in({.file = file.name}, [&] { reject_foreign_text(file.text); });
      file.fail(cause.at, cause.code, {cause.message});
    }
  }

  static void read_heading(schema_file& file) {
    for (const syntax_node& statement : file.tree.children) {
      if (statement.kind == part::package) {
        if (!file.package.empty()) file.fail(statement.at, errc::duplicate, {"a file has one package"});
        file.package = statement[part::name].value;
      } else if (statement.kind == part::syntax) {
        const syntax_node& name = statement[part::string];
        if (name.value != "proto2" && name.value != "proto3")
          fail_value(file, name, R"("proto2" or "proto3")");
        if (name.value == "proto3") file.dialect = dialect::proto3;
      } else if (statement.kind == part::edition) {
        // A later edition may change what a field means when it says nothing.
        const syntax_node& name = statement[part::string];
        if (name.value != "2023" && name.value != "2024")
          file.fail(name.at, errc::unsupported,
                    {"tenon knows the editions 2023 and 2024, not ", quote(name.value)});
        file.dialect = dialect::editions;
      }
    }
  }

  void add_import(schema_file& file, const syntax_node& statement) {
    const syntax_node* kind = statement.find(part::label);
    if (kind != nullptr && kind->value == "option") return;
    const syntax_node& name = statement[part::string];
    if (open_.size() > depth_)
      file.fail(name.at, errc::limit, {past_limit("importing", "depth", depth_).message()});
    const schema_file& imported = file_named(file, name);
    if (std::find(open_.begin(), open_.end(), &imported) != open_.end())
      file.fail(name.at, errc::cycle, {quote(name.value), " leads back to this file"});
    file.visible.insert(imported.exported.begin(), imported.exported.end());
    if (kind != nullptr && kind->value == "public")
      file.exported.insert(imported.exported.begin(), imported.exported.end());
  }

  static bool stays_in_folder(std::string_view name) {
    return is_utf8(name) && !name.starts_with('/') && std::none_of(name.begin(), name.end(), is_control) &&
           name.find_first_of("\\:") == std::string_view::npos &&
           text_from({"/", name, "/"}).find("/../") == std::string::npos;
  }

  const schema_file& file_named(const schema_file& importer, const syntax_node& name) {
    if (!stays_in_folder(name.value))
      importer.fail(name.at, errc::syntax, {R"(an import is a relative path, with "/" and without "..")"});
    for (const std::filesystem::path& folder : folders_) {
      const std::filesystem::path path = folder / path_from(name.value);
      if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) continue;
      const std::string identity = identity_of(path);
      if (known_.contains(identity)) return *known_[identity];
      return add_file(identity, path_text(path), mapped_file(path).bytes());
    }
    const std::optional<std::string> text = built_in_text(name.value);
    if (!text) {
      importer.fail(name.at, errc::missing,
                    {"cannot find ", quote(name.value), "; give the folder where that path starts with -I"});
    }
    return known_.contains(name.value) ? *known_[name.value] : add_file(name.value, name.value, *text);
  }

  std::vector<std::filesystem::path> folders_;
  std::size_t depth_;
  schema_set set_;
  linker linker_{set_.types};
  std::map<std::string, const schema_file*> known_;
  std::vector<const schema_file*> open_;  ///< Each imports the next.
};

/// Imports are looked for in `folders`, then beside the file, and then in the working folder.
inline schema_set read_schema(const std::filesystem::path& path,
                              std::vector<std::filesystem::path> folders = {}, const limits& bounds = {}) {
  folders.push_back(path.parent_path());
  folders.emplace_back();
  return loader(std::move(folders), bounds).load(path, mapped_file(path).bytes());
}

}  // namespace tenon::detail::proto
