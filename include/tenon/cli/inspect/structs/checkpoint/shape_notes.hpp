#pragma once

// The comment beside a member: how many items it has, and the shapes of its tensors.

#include <tenon/cli/inspect/structs/checkpoint/layout.hpp>
#include <tenon/params.hpp>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace structs {

/// "4", or "2..8" for numbers that differ.
inline std::string range_note(const std::set<std::size_t>& numbers) {
  return std::to_string(*numbers.begin()) +
         (numbers.size() == 1 ? "" : ".." + std::to_string(*numbers.rbegin()));
}

/// "[64, 32]", or "[16..64, 32]" where an extent differs between the tensors.
inline std::string shapes_note(const name_nodes& tensors) {
  std::set<std::size_t> ranks;
  for (const name_node* tensor : tensors) ranks.insert(tensor->entry->shape.size());
  if (ranks.size() > 1) return "rank " + range_note(ranks);
  std::string note = "[";
  for (std::size_t axis = 0; axis < *ranks.begin(); ++axis) {
    std::set<std::size_t> extents;
    for (const name_node* tensor : tensors) extents.insert(tensor->entry->shape[axis]);
    note += (axis == 0 ? "" : ", ") + range_note(extents);
  }
  return note + ']';
}

/// The shapes, and how the file stores the tensors if `type` does not say so.
inline std::string tensors_note(const name_nodes& tensors, const std::string& type) {
  std::set<std::string> stored;
  for (const name_node* tensor : tensors) {
    const tenon::weight_entry& entry = *tensor->entry;
    stored.emplace(entry.blocks == tenon::block_format::none ? name_of(entry.dtype) : name_of(entry.blocks));
  }
  std::string note = shapes_note(tensors);
  if (stored.size() > 1 || type == any_type || type == view_type) {
    for (const std::string& name : stored) note += (name == *stored.begin() ? " " : " or ") + name;
  }
  return note;
}

/// "[out, in]", for a tensor of a layer.
inline std::string axes_note(const layer_kind& kind, const record_field& field) {
  if (field.nodes.front()->entry->shape.size() != kind.axes.size())
    return '[' + std::string(kind.bias_axis) + ']';
  std::string note;
  for (const std::string_view axis : kind.axes) note.append(note.empty() ? "[" : ", ").append(axis);
  return note + ']';
}

/// For a struct of tensors that has other shapes in other places: those of its first members here.
inline std::string use_note(const name_nodes& nodes, const record& type) {
  constexpr std::size_t most_shown = 2;
  bool varies = false;
  for (const record_field& field : type.fields) {
    if (field.nodes.front()->entry == nullptr) return {};
    for (const name_node* tensor : field.nodes)
      varies = varies || tensor->entry->shape != field.nodes.front()->entry->shape;
  }
  if (!varies || type.uses.size() == 1) return {};
  std::string note;
  std::size_t shown = 0;
  std::vector<name_group> groups = children_by_name(nodes);
  if (!type.kind.name.empty()) put_weight_first(groups);
  for (const name_group& group : groups) {
    if (shown++ == most_shown) return note + ", ...";
    note += (note.empty() ? "" : ", ") + std::string(group.name) + ' ' + shapes_note(group.items);
  }
  return note;
}

/// "12 items", or "at 0, 2, 4" for a few with gaps between them.
inline std::string items_note(const name_nodes& containers, holder kind) {
  constexpr std::size_t most_shown = 8;
  std::set<std::size_t> counts;
  for (const name_node* container : containers)
    counts.insert(kind == holder::path_map ? tensors_in({container}).size() : container->children.size());
  std::set<std::size_t> indices;
  if (kind == holder::vector || kind == holder::numbered_map) {
    for (const name_node* item : children_of(containers)) indices.insert(*index_named(item->name));
  }
  if (indices.empty() || indices.size() > most_shown || *indices.rbegin() + 1 == indices.size())
    return range_note(counts) + (*counts.rbegin() == 1 ? " item" : " items");
  std::string note;
  for (const std::size_t index : indices) note += (note.empty() ? "at " : ", ") + std::to_string(index);
  return note;
}

inline std::string member_note(name_nodes nodes, const field_type& type, const layout& types) {
  std::string note;
  for (const holder kind : type.holders) {
    if (kind == holder::optional) continue;
    note += (note.empty() ? "" : ", each with ") + items_note(nodes, kind);
    nodes = kind == holder::path_map ? tensors_in(nodes) : children_of(nodes);
  }
  if (nodes.empty()) return note;
  const std::string shapes =
      type.tensor.empty() ? use_note(nodes, types.records()[type.record]) : tensors_note(nodes, type.tensor);
  return note + (note.empty() || shapes.empty() ? "" : ": ") + shapes;
}

}  // namespace structs
