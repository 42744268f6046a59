#pragma once

// The header for a file of tensors.

#include <tenon/cli/inspect/structs/checkpoint/declared_shapes.hpp>
#include <tenon/cli/inspect/structs/checkpoint/field_paths.hpp>
#include <tenon/cli/inspect/structs/checkpoint/layout.hpp>
#include <tenon/cli/inspect/structs/checkpoint/name_tree.hpp>
#include <tenon/cli/inspect/structs/checkpoint/shape_notes.hpp>
#include <tenon/cli/inspect/structs/checkpoint/struct_names.hpp>
#include <tenon/cli/inspect/structs/checkpoint/tensor_types.hpp>
#include <tenon/cli/inspect/structs/printer.hpp>
#include <tenon/params.hpp>

#include <cstddef>
#include <filesystem>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace structs {

/// How the header's `load` opens the file.
struct checkpoint_source {
  std::string include;
  std::string code;  ///< The first argument of `params::load`.
};

inline std::string_view holder_code(holder kind) {
  if (kind == holder::optional) return "std::optional<";
  if (kind == holder::vector) return "std::vector<";
  return kind == holder::numbered_map ? "std::map<int, " : "std::map<std::string, ";
}

class checkpoint_printer {
 public:
  checkpoint_printer(const tenon::weight_file& file, bool views)
      : paths_(file.entries()),
        tree_(name_tree(paths_)),
        types_(tree_, views),
        names_(types_),
        shapes_(types_),
        has_views_(views) {}
  checkpoint_printer(const checkpoint_printer&) = delete;
  checkpoint_printer& operator=(const checkpoint_printer&) = delete;

  [[nodiscard]] header whole(const checkpoint_source& source) const {
    header printed{.includes = {"tenon/params.hpp", source.include}, .opening = alias()};
    for (std::size_t index = 0; index < types_.records().size(); ++index)
      printed.definitions.push_back(definition_for(index));

    // Only a struct has a place for the file that views point into, so a container goes inside one.
    const bool is_container = !types_.root().holders.empty();
    const bool wrapped = is_container && has_views_;
    const member items = member_for({"items", types_.root(), {&tree_}});
    if (wrapped) {
      printed.definitions.push_back({.name = names_.root, .members = {items}});
    } else if (is_container) {
      printed.closing =
          "using " + names_.root + " = " + items.type + ";  // " + comment(items.comment) + "\n\n";
    }
    const std::string keeper = has_views_ ? add_keeper(printed.definitions.back()) : "";

    const std::string renaming = paths_.code(wrapped ? "items." : "");
    if (!renaming.empty()) printed.closing += renaming + '\n';
    printed.closing +=
        "/// Throws a tenon::error unless the file has just these tensors, in shapes that agree.\n" +
        sizes_note() + "inline " + names_.root + " load(const std::filesystem::path& path) {\n  " +
        names_.root + " result;\n  " +
        (has_views_ ? "result." + keeper + " = tenon::params::bind(" : "tenon::params::load(") + source.code +
        ", result" + (renaming.empty() ? "" : ", {.rename = field_path}") + ");\n  return result;\n}\n";
    add_needed_includes(printed);
    return printed;
  }

 private:
  [[nodiscard]] std::string_view usual_type() const { return has_views_ ? view_type : float_type; }

  [[nodiscard]] std::string alias() const {
    return (has_views_
                ? "/// Points into the file, at floats of any dtype or quantized. tenon::copy converts "
                  "them.\n"
                : "/// Takes float32, float16 and bfloat16 alike. You may put your own tensor type here.\n") +
           ("using " + names_.tensor) + " = " + std::string(usual_type()) + ";\n";
  }

  [[nodiscard]] std::string sizes_note() const {
    constexpr std::size_t width = 108;
    if (shapes_.shared().empty()) return {};
    std::string note;
    std::string line = "/// It takes the sizes from the file. This one has";
    for (const shared_sizes::named_size& size : shapes_.shared()) {
      const std::string item = ' ' + size.name + " = " + std::to_string(size.value) +
                               (&size == &shapes_.shared().back() ? '.' : ',');
      if (line.size() + item.size() > width) note += std::exchange(line, "///") + '\n';
      line += item;
    }
    return note + line + '\n';
  }

  [[nodiscard]] definition definition_for(std::size_t index) const {
    const record& type = types_.records()[index];
    definition defined{.name = names_.records[index],
                       .own_sizes = shapes_.own_sizes(index),
                       .ignored = {type.ignored.begin(), type.ignored.end()}};
    for (const record_field& field : type.fields) {
      member added = member_for(field);
      added.marks = shapes_.marks(index, defined.members.size());
      if (index_named(field.name) && field.type.tensor.empty() &&
          !types_.records()[field.type.record].kind.name.empty())
        added.spelling = std::string(types_.records()[field.type.record].kind.name) + '_' + field.name;
      // Where the layers differ, each has its numbers beside it, and their ranges would add nothing.
      if (!type.kind.name.empty() && type.uses.size() > 1 && added.comment.find("..") != std::string::npos)
        added.comment = axes_note(type.kind, field);
      defined.members.push_back(std::move(added));
    }
    return defined;
  }

  [[nodiscard]] member member_for(const record_field& field) const {
    const field_type& type = field.type;
    std::string code;
    for (const holder kind : type.holders) code += holder_code(kind);
    if (type.tensor.empty()) {
      code += names_.records[type.record];
    } else {
      code += type.tensor == usual_type() ? names_.tensor : type.tensor;
    }
    code.append(type.holders.size(), '>');
    return {.type = code, .name = field.name, .comment = member_note(field.nodes, type, types_)};
  }

  /// Adds the member that keeps the file open, and returns its identifier.
  static std::string add_keeper(definition& root) {
    root.members.push_back({.type = "tenon::params::binding",
                            .name = "",
                            .comment = "Keeps the views valid.",
                            .marks = ".skip()",
                            .spelling = "open_file"});
    return member_identifiers(root).back();
  }

  field_paths paths_;
  name_node tree_;
  layout types_;
  type_names names_;
  declared_shapes shapes_;
  bool has_views_;
};

/// Entries that tenon cannot read are left out by name. The header and a warning say so.
inline std::string checkpoint_header(const tenon::weight_file& file, const std::filesystem::path& path,
                                     bool views,
                                     const checkpoint_source& source = {"tenon/params.hpp", "path"}) {
  std::size_t unreadable = 0;
  for (const tenon::weight_entry& entry : file.entries()) {
    // Decoded, blocks would take several times the memory, and tenon cannot decode every kind.
    views = views || entry.blocks != tenon::block_format::none;
    if (entry.unreadable.empty()) continue;
    // `rename` cannot drop an entry without a name.
    if (++unreadable == file.entries().size() || entry.name.empty()) {
      throw tenon::error(tenon::errc::unsupported, "no struct can load this file: " + entry.unreadable,
                         {.file = tenon::detail::path_text(path), .path = entry.name});
    }
  }
  header printed = checkpoint_printer(file, views).whole(source);
  const std::filesystem::path name = path.has_filename() ? path.filename() : path.parent_path().filename();
  printed.comment = {"The tensors of " + tenon::detail::path_text(name) +
                     ", written by `tenon-inspect --structs`. Edit it freely."};
  if (file.dequantized().entries().size() < file.entries().size())
    printed.comment.emplace_back(
        "These structs take each quantized weight as its parts. For floats, add --dequantized.");
  if (unreadable > 0) {
    printed.comment.push_back("tenon cannot read " + std::to_string(unreadable) + " of the file's " +
                              std::to_string(file.entries().size()) +
                              " entries. `field_path` leaves them out, and says why.");
    std::cerr << "warning: " << printed.comment.back() << '\n';
  }
  return header_code(printed);
}

}  // namespace structs
