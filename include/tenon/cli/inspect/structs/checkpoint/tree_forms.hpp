#pragma once

// What the names in a part of the tree show: whether they are numbers, repeat, or need no member.

#include <tenon/cli/inspect/structs/checkpoint/name_tree.hpp>
#include <tenon/cli/inspect/structs/identifiers.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace structs {

/// The number that tenon reads `name` as. It takes no sign and no leading zero.
inline std::optional<std::size_t> index_named(std::string_view name) {
  constexpr std::size_t most_digits = 9;  // They fit an int.
  if (name.empty() || name.size() > most_digits || (name.size() > 1 && name[0] == '0') ||
      !std::all_of(name.begin(), name.end(), is_digit))
    return std::nullopt;
  return std::stoul(std::string(name));
}

inline bool are_numbered(const std::vector<name_group>& groups) {
  return std::all_of(groups.begin(), groups.end(),
                     [](const name_group& group) { return index_named(group.name).has_value(); });
}

/// A file may list its names alphabetically, but a reader looks for a layer's weight first, and then its
/// bias.
inline void put_weight_first(std::vector<name_group>& groups) {
  for (const std::string_view names : {" beta bias ", " gamma kernel scale weight "}) {
    const auto found = std::find_if(groups.begin(), groups.end(),
                                    [&](const name_group& group) { return is_listed(group.name, names); });
    if (found != groups.end()) std::rotate(groups.begin(), found, found + 1);
  }
}

/// A table that a program computes for itself, and that only some files of a model have.
inline bool is_recomputed(const name_node& node) {
  if (node.entry == nullptr) return false;
  const tenon::extents& shape = node.entry->shape;
  const bool is_causal_mask =
      shape.size() == 4 && shape[0] == 1 && shape[1] == 1 && shape[2] == shape[3] &&
      (node.entry->name.ends_with("attn.bias") || node.entry->name.ends_with("attention.bias"));
  return is_causal_mask || is_listed(node.name, " inv_freq masked_bias position_ids ");
}

/// Removes the members that hold nothing but such tables, if others remain, and gives the tables' paths.
inline std::set<std::string> take_recomputed(std::vector<name_group>& groups) {
  std::set<std::string> paths;
  std::vector<name_group> kept;
  for (const name_group& group : groups) {
    const bool is_tensor = group.items.front()->entry != nullptr;
    const name_nodes tables = is_tensor ? group.items : children_of(group.items);
    if (!std::all_of(tables.begin(), tables.end(),
                     [](const name_node* node) { return is_recomputed(*node); })) {
      kept.push_back(group);
      continue;
    }
    for (const name_node* table : tables)
      paths.insert((is_tensor ? "" : std::string(group.name) + '.') + table->name);
  }
  if (kept.empty()) return {};
  groups = std::move(kept);
  return paths;
}

/// Whether no path below `nodes` is a tensor in one of them and a parent in another.
inline bool can_share_a_type(const name_nodes& nodes) {
  for (const name_node* node : nodes) {
    if ((node->entry == nullptr) != (nodes.front()->entry == nullptr)) return false;
  }
  for (const name_group& group : children_by_name(nodes)) {
    if (!can_share_a_type(group.items)) return false;
  }
  return true;
}

/// Whether numbered items are layers that repeat, and not the unlike steps of a short `Sequential`: two have
/// the same members, or all share a sublayer, or at least half of their tensors.
inline bool are_alike(const std::vector<name_group>& items) {
  std::set<std::set<std::string_view>> kinds;
  std::map<std::string_view, std::size_t> owners;
  for (const name_group& item : items) {
    std::set<std::string_view> members;
    for (const name_node* child : children_of(item.items))
      members.insert(index_named(child->name) ? "0" : std::string_view(child->name));
    for (const std::string_view name : members) ++owners[name];
    if (!kinds.insert(std::move(members)).second) return true;
  }
  for (const name_node* child : children_of(items.front().items)) {
    if (child->entry == nullptr && !index_named(child->name) && owners[child->name] == items.size())
      return true;
  }
  std::size_t shared = 0;
  for (const auto& owned : owners) shared += owned.second == items.size() ? 1U : 0U;
  return 2 * shared >= owners.size();
}

}  // namespace structs
