#pragma once

#include <tenon/codecs/proto/comments.hpp>
#include <tenon/codecs/proto/constants.hpp>
#include <tenon/codecs/proto/model.hpp>
#include <tenon/codecs/proto/symbols.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail::proto {

/// Where a field is declared.
struct field_context {
  const schema_file& file;
  std::string_view scope;
  features inherited;
  std::size_t oneof = 0;
  bool is_extension = false;
};

/// Turns a field's syntax into its meaning, but for its number, which its message checks.
class field_reader {
 public:
  field_reader(const syntax_node& node, const field_context& context, const symbol_table& symbols)
      : node_(node),
        context_(context),
        file_(context.file),
        symbols_(symbols),
        features_(context.inherited.within(file_, node)) {}

  declared_field read() && {
    if (const syntax_node* group = node_.find(part::group)) refuse_group(*group);
    field_.name = node_[part::name].value;
    field_.comment = comment_of(node_, file_.text);
    field_.oneof = context_.oneof;
    if (const syntax_node* json_name = node_.option("json_name"))
      field_.json_name = string_of(file_, *json_name);
    read_type();
    read_cardinality();
    read_packing();
    if (const syntax_node* initial = node_.option("default")) read_default(*initial);
    return std::move(field_);
  }

 private:
  [[noreturn]] void refuse(const syntax_node& culprit, std::string_view why) const {
    file_.fail(culprit.at, errc::syntax, {why});
  }

  [[noreturn]] void refuse_group(const syntax_node& culprit) const {
    file_.fail(
        culprit.at, errc::unsupported,
        {"tenon cannot read groups; without this field, the struct keeps them among its unknown fields"});
  }

  [[nodiscard]] bool is_message() const { return field_.type != nullptr && !field_.type->is_enum; }

  void read_type() {
    const syntax_node& type = node_[part::type];
    field_.scalar = find_scalar(type.value);
    if (field_.scalar == nullptr) field_.type = &symbols_.type_named(file_, context_.scope, type);
    const syntax_node* key = node_.find(part::map_key);
    if (key == nullptr) {
      if (is_message() && features_.delimited) refuse_group(type);
      return;
    }
    field_.key = find_scalar(key->value);
    if (field_.key == nullptr || field_.key->form.kind == schema_kind::floating || key->value == "bytes")
      refuse(*key, "a map's key must be an integer, a bool or a string");
    if (context_.oneof != 0 || context_.is_extension)
      refuse(node_, "a map cannot be in a oneof or an extension");
  }

  void read_cardinality() {
    if (const syntax_node* label = node_.find(part::label)) return read_label(*label);
    if (field_.key != nullptr) {
      field_.cardinality = cardinality::repeated;
    } else if (context_.oneof == 0) {
      if (file_.dialect == dialect::proto2)
        refuse(node_, R"(in proto2 a field starts with "optional", "required" or "repeated")");
      const bool has_presence = is_message() || context_.is_extension;
      if (features_.presence != cardinality::implicit || !has_presence)
        field_.cardinality = features_.presence;
    }
    if (field_.cardinality == cardinality::implicit && field_.type != nullptr && !field_.type->is_open)
      refuse(node_[part::type], "a field without presence cannot have a closed enum, such as proto2's");
  }

  void read_label(const syntax_node& label) {
    if (field_.key != nullptr || context_.oneof != 0)
      refuse(label, "a map or a member of a oneof has no label");
    if (label.value == "repeated") {
      field_.cardinality = cardinality::repeated;
    } else if (file_.dialect == dialect::editions) {
      refuse(label, "editions have no such label; set features.field_presence instead");
    } else if (label.value == "required") {
      if (file_.dialect == dialect::proto3) refuse(label, "proto3 has no required fields");
      if (context_.is_extension) refuse(label, "an extension cannot be required");
      field_.cardinality = cardinality::required;
    }
  }

  void read_packing() {
    const bool is_number = field_.scalar != nullptr ? field_.scalar->form.size != 0 : field_.type->is_enum;
    const bool is_packable =
        field_.cardinality == cardinality::repeated && field_.key == nullptr && is_number;
    const syntax_node* option = node_.option("packed");
    const bool wanted = option != nullptr ? truth_of(file_, *option) : features_.packed;
    if (option != nullptr && wanted && !is_packable) refuse(*option, "only a list of numbers can be packed");
    field_.packed = wanted || !is_packable;
  }

  void read_default(const syntax_node& value) {
    if (file_.dialect == dialect::proto3 || field_.cardinality == cardinality::implicit)
      refuse(value, "in proto3, and in a field without presence, the default is always zero");
    if (field_.cardinality == cardinality::repeated || is_message())
      refuse(value, "a list or a message has no default");
    if (field_.scalar != nullptr) {
      field_.initial = scalar_default(file_, value, field_.scalar->form);
      return;
    }
    for (const declared_value& known : field_.type->values) {
      if (value.kind != part::word || known.name != value.value) continue;
      field_.initial = {static_cast<std::uint64_t>(known.number), known.name};
      return;
    }
    fail_value(file_, value, "a value of " + excerpt(field_.type->full_name));
  }

  const syntax_node& node_;
  const field_context& context_;
  const schema_file& file_;
  const symbol_table& symbols_;
  features features_;
  declared_field field_;
};

}  // namespace tenon::detail::proto
