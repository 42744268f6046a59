#pragma once

// The extents that a struct's members have, in each object of the struct.

#include <tenon/cli/inspect/structs/checkpoint/layout.hpp>
#include <tenon/cli/inspect/structs/identifiers.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace structs {

/// A place where a struct's description can give an extent: an axis of a tensor, a size of an inner struct,
/// or the length of a vector.
struct extent_site {
  std::size_t field = 0;
  std::optional<std::size_t> inner{};  ///< Which of the inner struct's own sizes.
  bool is_count = false;
  std::map<const name_node*, std::size_t> values{};  ///< For each object of the struct that has the member.
  std::size_t uses = 0;                              ///< How many tensors, layers or vectors it stands for.
  std::string_view word{};    ///< What it is called in a transformer, if that is known.
  std::string label{};        ///< Of its member, as the start of a name.
  std::string axis{};         ///< As the end of a name.
  std::string_view sample{};  ///< The name of one tensor that has it.
  std::string extent{};       ///< The result. Empty if any extent will do.

  [[nodiscard]] std::size_t value() const { return values.begin()->second; }
  [[nodiscard]] bool has_plain_word() const { return !word.empty() && !is_digit(word[0]); }
};

using extent_sites = std::vector<extent_site*>;

/// What a member holds in each object of its struct: tensors, or objects of an inner struct.
struct held_nodes {
  const name_node* owner;
  const name_node* member;
  name_nodes nodes;
};

inline std::vector<held_nodes> held_by(const record& type, const record_field& field) {
  std::vector<held_nodes> all;
  for (const record_use& use : type.uses) {
    for (const name_node* owner : use.nodes) {
      const auto member = std::find_if(owner->children.begin(), owner->children.end(),
                                       [&](const name_node& child) { return child.name == field.name; });
      if (member == owner->children.end()) continue;
      name_nodes nodes{&*member};
      for (const holder kind : field.type.holders) {
        if (kind == holder::path_map) return {};
        if (kind != holder::optional) nodes = children_of(nodes);
      }
      all.push_back({owner, &*member, std::move(nodes)});
    }
  }
  return all;
}

/// Nothing if the items of one container differ. `value_of` gives nothing for a node that has no say.
template <class ValueOf>
std::optional<extent_site> site_over(const std::vector<held_nodes>& held, extent_site site,
                                     const ValueOf& value_of) {
  for (const held_nodes& one : held) {
    for (const name_node* node : one.nodes) {
      const std::optional<std::size_t> value = value_of(*node);
      if (!value) continue;
      if (site.values.emplace(one.owner, *value).first->second != *value) return std::nullopt;
      if (site.uses++ == 0) site.sample = tensors_in({node}).front()->entry->name;
    }
  }
  return site.uses == 0 ? std::nullopt : std::optional(std::move(site));
}

/// Nothing if the tensors differ in rank.
inline std::optional<std::size_t> rank_of(const std::vector<held_nodes>& held) {
  const std::size_t rank = held.front().nodes.front()->entry->shape.size();
  for (const held_nodes& one : held) {
    for (const name_node* tensor : one.nodes) {
      if (tensor->entry->shape.size() != rank) return std::nullopt;
    }
  }
  return rank;
}

inline extent_site axis_site(const std::vector<held_nodes>& held, const extent_site& start,
                             std::size_t axis) {
  return site_over(held, start, [&](const name_node& tensor) { return tensor.entry->shape[axis]; })
      .value_or(start);
}

inline bool is_constant(const extent_site& site) {
  return std::all_of(site.values.begin(), site.values.end(),
                     [&](const auto& one) { return one.second == site.value(); });
}

/// Whether the two are equal in every object that has both, and some object has.
inline bool go_together(const extent_site& a, const extent_site& b) {
  if (!a.word.empty() && !b.word.empty() && a.word != b.word) return false;
  bool met = false;
  for (const auto& [owner, value] : a.values) {
    const auto other = b.values.find(owner);
    if (other != b.values.end() && other->second != value) return false;
    met = met || other != b.values.end();
  }
  return met;
}

}  // namespace structs
