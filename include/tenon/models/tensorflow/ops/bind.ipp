#pragma once

#include <tenon/models/tensorflow/ops/bind.hpp>
#include <tenon/models/tensorflow/ops/unnamed.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {

namespace detail {

TENON_DECL void node_binder::start(const node_def& node, std::span<const edge> edges) {
  node_ = &node;
  edges_ = edges;
  taken_.assign(edges.size(), false);
  attr_fields_.clear();
}

TENON_DECL edge node_binder::take(int index) {
  const auto position = position_in(edges_.size(), index);
  if (!position) throw missing_input(edges_.size(), index);
  taken_[*position] = true;
  return edges_[*position];
}

TENON_DECL std::vector<edge> node_binder::take(int start, int end) {
  const auto range = range_in(edges_.size(), start, end);
  if (!range) throw missing_input(edges_.size(), end > 0 ? end - 1 : start);
  for (std::size_t i = range->first; i < range->last; ++i) taken_[i] = true;
  return {edges_.data() + range->first, edges_.data() + range->last};
}

TENON_DECL const attr_value* node_binder::find_attr() {
  attr_fields_.push_back(field_);
  const attr_value* found = nullptr;
  for (const auto& [name, value] : node_->attr) {
    if (!field_->answers_to(name) || value == attr_value{}) continue;
    if (found != nullptr) throw error(errc::duplicate, "the node has this attribute under two of its names");
    found = &value;
  }
  if (found == nullptr && field_->required) throw error(errc::missing, "required attribute is missing");
  return found;
}

TENON_DECL void node_binder::refuse_unnamed() const {
  if (const auto spare = std::find(taken_.begin(), taken_.end(), false); spare != taken_.end()) {
    throw node_error(errc::shape_mismatch, *node_,
                     "the struct for " + in_quotes(node_->op) + " has no member for input " +
                         std::to_string(spare - taken_.begin()));
  }
  for (const auto& attr : node_->attr) {
    const auto names_it = [&](const field_info* info) { return info->answers_to(attr.first); };
    if (std::ranges::any_of(attr_fields_, names_it)) continue;
    if (!cannot_change_result(attr.first, attr.second, *node_)) throw unnamed(attr.first);
  }
}

TENON_DECL error node_binder::unnamed(const std::string& attr) const {
  std::vector<std::string_view> names;
  for (const field_info* info : attr_fields_) {
    if (!node_->attr.contains(std::string(info->name))) names.push_back(info->name);
  }
  return node_error(errc::unknown_name, *node_,
                    "the attribute " + in_quotes(attr) + " can change the result, but the struct for " +
                        in_quotes(node_->op) + " has no member for it" + suggestion(attr, names));
}

}  // namespace detail

}  // namespace tenon
