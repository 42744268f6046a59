#pragma once

#include <tenon/graph/binder.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

TENON_DECL void node_parts::start(const node_view& node) {
  node_ = &node;
  taken_.assign(node.inputs.size(), false);
  named_.assign(node.attributes.size(), false);
  attribute_fields_.clear();
}

TENON_DECL bool node_parts::has_input(int index) const {
  const auto position = position_in(node_->inputs.size(), index);
  return position && node_->inputs[*position] != omitted_input;
}

TENON_DECL edge node_parts::take_position(std::size_t position) {
  if (node_->inputs[position] == omitted_input) {
    throw error(errc::missing, "input " + std::to_string(position) + " is missing: the node leaves it out");
  }
  taken_[position] = true;
  return node_->inputs[position];
}

TENON_DECL edge node_parts::take_input(int index) {
  const auto position = position_in(node_->inputs.size(), index);
  if (!position) throw missing_input(node_->inputs.size(), index);
  return take_position(*position);
}

TENON_DECL std::vector<edge> node_parts::take_inputs(int start, int end) {
  const auto range = range_in(node_->inputs.size(), start, end);
  if (!range) throw missing_input(node_->inputs.size(), end > 0 ? end - 1 : start);
  std::vector<edge> edges(range->last - range->first);
  for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = take_position(range->first + i);
  return edges;
}

TENON_DECL const attribute_view* node_parts::take_attribute(const field_info& field) {
  attribute_fields_.push_back(&field);
  const attribute_view* found = nullptr;
  for (const attribute_view& attribute : node_->attributes) {
    if (!field.answers_to(attribute.name)) continue;
    named_[static_cast<std::size_t>(&attribute - node_->attributes.data())] = true;
    if (found == nullptr) {
      found = &attribute;
    } else if (attribute.origin == attribute_origin::stated) {
      throw error(errc::duplicate, found->name == attribute.name
                                       ? "the node has this attribute twice"
                                       : "the node has this attribute under two of its names");
    }
  }
  if (found == nullptr && field.required) throw error(errc::missing, "required attribute is missing");
  return found;
}

TENON_DECL void node_parts::refuse_unnamed(unnamed_test passes) const {
  for (std::size_t i = 0; i < taken_.size(); ++i) {
    if (taken_[i] || node_->inputs[i] == omitted_input) continue;
    throw error(errc::shape_mismatch,
                "the struct for " + in_quotes(node_->op) + " has no member for input " + std::to_string(i),
                {.path = excerpt(node_->name)});
  }
  for (std::size_t i = 0; i < named_.size(); ++i) {
    const attribute_view& attribute = node_->attributes[i];
    if (named_[i] || attribute.origin == attribute_origin::neutral_default) continue;
    if (!passes(*node_, attribute)) throw unnamed(attribute);
  }
}

TENON_DECL error node_parts::unnamed(const attribute_view& attribute) const {
  std::vector<std::string_view> unfilled;
  for (const field_info* field : attribute_fields_) {
    const auto fills_it = [&](const attribute_view& other) { return other.name == field->name; };
    if (std::none_of(node_->attributes.begin(), node_->attributes.end(), fills_it)) {
      unfilled.push_back(field->name);
    }
  }
  const char* const fault = attribute.origin == attribute_origin::stated
                                ? " can change the result"
                                : " is absent, and its default selects training";
  return {errc::unknown_name,
          "the attribute " + in_quotes(attribute.name) + fault + ", but the struct for " +
              in_quotes(node_->op) + " has no member for it" + suggestion(attribute.name, unfilled),
          {.path = excerpt(node_->name)}};
}

}  // namespace tenon::detail
