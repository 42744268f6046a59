#pragma once

#include <tenon/codecs/proto/comments.hpp>
#include <tenon/codecs/proto/constants.hpp>
#include <tenon/codecs/proto/field_reader.hpp>
#include <tenon/codecs/proto/model.hpp>
#include <tenon/codecs/proto/numbering.hpp>
#include <tenon/codecs/proto/symbols.hpp>

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail::proto {

/// Makes the types of each file, which must come after the files that it imports.
class linker {
 public:
  explicit linker(std::deque<declared_type>& types) : types_(types) {}

  /// A field may use a type that is declared after it, so all names are declared first.
  void link(const schema_file& file) {
    if (const syntax_node* package = file.tree.find(part::package))
      symbols_.add_package(file, (*package)[part::name]);
    bodies_.clear();
    declare_types({file, file.tree, nullptr, features::of(file.dialect).within(file, file.tree)});
    for (const body& one : bodies_) {
      if (one.type != nullptr) define_fields(one);
    }
    for (const body& one : bodies_) {
      for (const syntax_node& child : one.node.children) {
        if (child.kind == part::extend) extend(one, child);
      }
    }
  }

 private:
  /// A file, or a message with its `type`.
  struct body {
    const schema_file& file;
    const syntax_node& node;
    declared_type* type;
    features settings;

    [[nodiscard]] const std::string& scope() const {
      return type != nullptr ? type->full_name : file.package;
    }
  };

  void declare_types(const body& outer) {
    bodies_.push_back(outer);
    const schema_file& file = outer.file;
    for (const syntax_node& child : outer.node.children) {
      if (child.kind != part::message && child.kind != part::enumeration) continue;
      declared_type& type = types_.emplace_back();
      type = {types_.size() - 1,
              &file,
              outer.type,
              child[part::name].value,
              symbols_.add(file, outer.scope(), child[part::name], &type),
              comment_of(child, file.text)};
      if (outer.type != nullptr) outer.type->nested.push_back(&type);
      numbers_.emplace_back(file, child);
      const body inner{file, child, &type, outer.settings.within(file, child)};
      if (child.kind == part::message) {
        declare_types(inner);
      } else {
        define_values(inner, outer.scope());
      }
    }
  }

  /// An enum's values are named in the scope around it.
  void define_values(const body& one, std::string_view scope) {
    declared_type& type = *one.type;
    type.is_enum = true;
    type.is_open = one.settings.open_enums;
    for (const syntax_node& value : one.node.children) {
      if (value.kind != part::enum_value) continue;
      symbols_.add(one.file, scope, value[part::name]);
      type.values.push_back({value[part::name].value, numbers_[type.index].take(one.file, value),
                             comment_of(value, one.file.text)});
      if (type.is_open && type.values[0].number != 0)
        one.file.fail(value[part::number].at, errc::out_of_range,
                      {"an open enum, such as proto3's, starts with 0"});
    }
    if (type.values.empty()) one.file.fail(one.node.at, errc::missing, {"an enum needs a value"});
  }

  void define_fields(const body& one) {
    declared_type& type = *one.type;
    for (const syntax_node& child : one.node.children) {
      if (child.kind == part::field) add_field(type, child, {one.file, one.scope(), one.settings});
      if (child.kind != part::oneof) continue;
      if (child.find(part::field) == nullptr)
        one.file.fail(child.at, errc::missing, {"a oneof needs a field"});
      symbols_.add(one.file, one.scope(), child[part::name]);
      type.oneofs.push_back({child[part::name].value, comment_of(child, one.file.text)});
      const field_context context{one.file, one.scope(), one.settings.within(one.file, child),
                                  type.oneofs.size()};
      for (const syntax_node& member : child.children) {
        if (member.kind == part::field) add_field(type, member, context);
      }
    }
  }

  void extend(const body& one, const syntax_node& block) {
    const syntax_node& name = block[part::type];
    // Custom options are passed over, so a schema that only declares some needs no descriptor.proto.
    const std::string full = name.value.substr(name.value.starts_with('.') ? 1 : 0);
    if (full.starts_with("google.protobuf.") && full.ends_with("Options") && !symbols_.has(full)) return;
    declared_type& extended = symbols_.type_named(one.file, one.scope(), name);
    if (extended.is_enum) one.file.fail(name.at, errc::type_mismatch, {"only a message can be extended"});
    for (const syntax_node& child : block.children) {
      if (child.kind == part::field)
        add_field(extended, child, {one.file, one.scope(), one.settings, 0, true});
    }
  }

  void add_field(declared_type& message, const syntax_node& node, const field_context& context) {
    declared_field field = field_reader(node, context, symbols_).read();
    const std::string full_name = symbols_.add(context.file, context.scope, node[part::name]);
    field.number = numbers_[message.index].take(context.file, node, context.is_extension);
    if (context.is_extension) {
      const std::size_t package = context.file.package.size();
      field.extension = full_name;
      field.local_name = full_name.substr(package == 0 ? 0 : package + 1);
    }
    message.fields.push_back(std::move(field));
  }

  std::deque<declared_type>& types_;
  std::deque<numbering> numbers_;  ///< One for each type.
  std::deque<body> bodies_;        ///< Those of the file being linked.
  symbol_table symbols_;
};

}  // namespace tenon::detail::proto
