#pragma once

// Gathers what the nodes of one op of a graph have, and makes the members that take it all.

#include <tenon/cli/inspect/structs/model_header.hpp>
#include <tenon/cli/inspect/structs/op_inputs.hpp>
#include <tenon/error.hpp>
#include <tenon/graph/node_view.hpp>
#include <tenon/graph/unnamed.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace structs::models {

/// What the inputs of some ops are called. The first row that fits decides.
struct input_names {
  std::string_view ops;
  std::string_view names;
  int last_version = std::numeric_limits<int>::max();
};

/// One attribute of one node.
struct attribute_use {
  type_choices types;  ///< Empty if no member can take it.
  std::string shown{};
};

/// What a framework knows of its ops.
struct op_knowledge {
  std::span<const input_names> inputs;
  std::span<const tenon::detail::unnamed_rule> rules;
  bool (*passes_unnamed)(const tenon::detail::node_view&, const tenon::detail::attribute_view&);
  std::function<attribute_use(const tenon::detail::node_view&, const tenon::detail::attribute_view&)>
      describe;
};

template <class Number>
std::string value_text(Number number) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

inline std::string value_text(const std::string& word) { return tenon::detail::in_quotes(word); }

template <class Item>
std::string value_text(const std::vector<Item>& list) {
  constexpr std::size_t enough = 20;  // A comment shows fewer.
  std::vector<std::string> items;
  for (std::size_t i = 0; i < list.size() && i < enough; ++i) items.push_back(value_text(list[i]));
  return '[' + listed(items) + ']';
}

/// A value from the library's tables as an initializer for `type`; empty if it is none.
inline std::string initializer_for(std::string_view type, const tenon::detail::plain_value& value) {
  using form = tenon::detail::plain_value::form;
  if (type == "bool" && value.kind == form::truth) return value.whole != 0 ? "true" : "false";
  if (type == "std::int64_t" && value.kind == form::integer) return value_text(value.whole);
  if (type == "std::string" && value.kind == form::word && value.text.find(' ') == std::string_view::npos)
    return literal(value.text);
  if (type != "float" || value.kind != form::real) return {};
  const std::string digits = value_text(value.fraction);
  return digits.find_first_of(".e") == std::string::npos ? digits : digits + 'F';
}

class op_survey {
 public:
  void add(const tenon::detail::node_view& node, const op_knowledge& known) {
    if (inputs_.empty()) {
      first_name_ = node.name;
      op_ = node.op;
      version_ = node.version;
    }
    inputs_.emplace_back(node.inputs.begin(), node.inputs.end());
    for (const tenon::detail::attribute_view& attribute : node.attributes) {
      tenon::detail::located_in({.path = node.name}, [&] {
        tenon::detail::located_in({.path = attribute.name}, [&] { add_attribute(node, attribute, known); });
      });
    }
  }

  /// Adds the comment, the inputs, and the attributes that can change a result.
  void fill(definition& defined, const op_knowledge& known, const graph_constants& constants) const {
    defined.comment = usage_text(inputs_.size(), "node", first_name_);
    std::vector<member> settings;
    for (const auto& [name, attribute] : attributes_) {
      if (attribute.matters) settings.push_back(member_for(name, attribute, known));
    }
    defined.members = input_layout(inputs_, constants).members(names_of_inputs(known));
    for (member& input : defined.members) {
      while (attributes_.contains(input.spelling)) input.spelling += "_input";
    }
    defined.members.insert(defined.members.end(), settings.begin(), settings.end());
  }

 private:
  struct attribute_summary {
    std::size_t count = 0;      ///< Of the nodes that have it.
    std::size_t last_node = 0;  ///< That has it, counting from 1.
    bool matters = false;
    type_choices types{};
    samples values{};
    std::optional<tenon::error> fault{};  ///< Why no member can take it.
  };

  void add_attribute(const tenon::detail::node_view& node, const tenon::detail::attribute_view& attribute,
                     const op_knowledge& known) {
    attribute_summary& all = attributes_[std::string(attribute.name)];
    const auto refuse = [&](tenon::errc code, const std::string& reason) {
      if (all.fault) return;
      all.fault = tenon::error(code, "the attribute " + tenon::detail::in_quotes(attribute.name) + reason,
                               {.path = tenon::detail::excerpt(node.name)});
    };
    const attribute_use use = known.describe(node, attribute);
    if (all.count++ == 0) all.types = use.types;
    keep_common(all.types, use.types);
    all.values.add(use.shown);
    all.matters = all.matters || !known.passes_unnamed(node, attribute);

    if (all.last_node == inputs_.size()) refuse(tenon::errc::duplicate, " is given twice");
    all.last_node = inputs_.size();
    if (attribute.name.empty()) refuse(tenon::errc::unsupported, " has no name, so no member can take it");
    if (use.types.empty()) refuse(tenon::errc::unsupported, " is of a type that no member can take");
    if (all.types.empty())
      refuse(tenon::errc::type_mismatch, " has another type in an earlier node of this op");
  }

  [[nodiscard]] member member_for(const std::string& name, const attribute_summary& attribute,
                                  const op_knowledge& known) const {
    if (attribute.fault) throw tenon::error(*attribute.fault);
    const bool optional = attribute.count < inputs_.size();
    const std::string_view type = attribute.types[0];
    return {.type = optional_if(optional, type),
            .name = name,
            .initializer = optional ? "" : default_of(name, type, known),
            .comment = attribute.values.text()};
  }

  /// The value at which the library would let the attribute pass, if there is one. Otherwise zero.
  [[nodiscard]] std::string default_of(std::string_view name, std::string_view type,
                                       const op_knowledge& known) const {
    const tenon::detail::node_view node{.op = op_, .version = version_};
    for (const tenon::detail::unnamed_rule& rule : known.rules) {
      if (rule.attribute != name) continue;
      std::string code = initializer_for(type, rule.passes_at);
      if (!code.empty() &&
          tenon::detail::passes_unnamed(known.rules, node, name, [&] { return rule.passes_at; }))
        return code;
    }
    if (type == "bool") return "false";
    if (type == "std::int64_t" || type == "float") return "0";
    return type == "tenon::dtype" || type == "tenon::data_type" ? "{}" : "";
  }

  [[nodiscard]] std::string_view names_of_inputs(const op_knowledge& known) const {
    for (const input_names& row : known.inputs) {
      if (version_ <= row.last_version && tenon::detail::is_listed(op_, row.ops)) return row.names;
    }
    return {};
  }

  std::string first_name_;
  std::string op_;
  int version_ = 0;
  std::vector<std::vector<tenon::edge>> inputs_;  // Of each node.
  std::map<std::string, attribute_summary> attributes_;
};

/// Adds the member, of the framework's `type`, that takes a node's outputs.
inline void add_outputs(definition& defined, const std::string& type, const samples& counts) {
  std::string word = "outputs";
  const auto is_taken = [&](const member& field) { return field.name == word; };
  while (std::any_of(defined.members.begin(), defined.members.end(), is_taken)) word += "_of_node";
  defined.members.push_back(
      {.type = type, .name = "", .comment = "Count: " + counts.text(), .spelling = word});
}

}  // namespace structs::models
