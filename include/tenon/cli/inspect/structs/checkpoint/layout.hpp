#pragma once

// Chooses the structs and containers for a tree of names.

#include <tenon/cli/inspect/structs/checkpoint/layer_kinds.hpp>
#include <tenon/cli/inspect/structs/checkpoint/name_tree.hpp>
#include <tenon/cli/inspect/structs/checkpoint/tensor_types.hpp>
#include <tenon/cli/inspect/structs/checkpoint/tree_forms.hpp>
#include <tenon/cli/inspect/structs/printer.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace structs {

enum class holder {
  optional,
  vector,
  numbered_map,
  named_map,
  path_map,  ///< Of tensors, by all the rest of their paths.
};

struct field_type {
  std::vector<holder> holders{};  ///< The outermost first.
  std::string tensor{};           ///< Code. Empty for a struct.
  std::size_t record = 0;         ///< Which struct.

  auto operator<=>(const field_type&) const = default;
};

struct record_field {
  std::string name;
  field_type type;
  name_nodes nodes;
};

/// A place where a struct is used.
struct record_use {
  std::string_view name{};    ///< Of the nearest member that is not just a number.
  std::string_view parent{};  ///< Of the one above that.
  bool item = false;          ///< The struct is for one of that member's items.
  name_nodes nodes{};
};

struct record {
  std::vector<record_field> fields{};
  layer_kind kind{};
  std::vector<record_use> uses{};
  std::set<std::string> ignored{};  ///< Paths from the struct.
};

/// For `lists` whose children are numbered. Layers without weights leave gaps, which a vector can have a few
/// of.
inline std::vector<holder> list_holders(const name_nodes& lists) {
  constexpr std::size_t sparsest = 4;
  bool gaps = false;
  for (const name_node* list : lists) {
    std::size_t length = 0;
    for (const name_node& item : list->children) length = std::max(length, *index_named(item.name) + 1);
    if (length > sparsest * list->children.size()) return {holder::numbered_map};
    gaps = gaps || length > list->children.size();
  }
  if (gaps) return {holder::vector, holder::optional};
  return {holder::vector};
}

class layout {
 public:
  /// `root` must outlive the layout.
  layout(const name_node& root, bool views)
      : kinds_(root), views_(views), root_(type_of({.nodes = {&root}})) {}

  /// Each comes after those that it uses.
  [[nodiscard]] const std::vector<record>& records() const { return records_; }
  [[nodiscard]] const field_type& root() const { return root_; }

 private:
  /// The nodes of `use` can share a type.
  field_type type_of(const record_use& use) {
    if (use.nodes.front()->entry != nullptr) return {.tensor = tensor_type(use.nodes, views_)};
    std::vector<name_group> groups = children_by_name(use.nodes);
    const bool numbered = are_numbered(groups);
    const bool wide = groups.size() >= most_members;  // One place is kept for the member that holds the file.
    const record_use items{use.name, use.parent, true, children_of(use.nodes)};
    if (!groups.empty() && (wide || (numbered && repeat(groups, use.name))) &&
        can_share_a_type(items.nodes)) {
      field_type type = type_of(items);
      const std::vector<holder> outer = numbered ? list_holders(use.nodes) : std::vector{holder::named_map};
      type.holders.insert(type.holders.begin(), outer.begin(), outer.end());
      return type;
    }
    if (wide || groups.empty())
      return {.holders = {holder::path_map}, .tensor = tensor_type(tensors_in(use.nodes), views_)};
    if (numbered) {
      std::sort(groups.begin(), groups.end(), [](const name_group& a, const name_group& b) {
        return index_named(a.name) < index_named(b.name);
      });
    }
    if (!kinds_.of(use.nodes, use.name).name.empty()) put_weight_first(groups);
    const std::set<std::string> ignored = take_recomputed(groups);
    const std::size_t index = add_record(fields_for(groups, use), use);
    records_[index].ignored.insert(ignored.begin(), ignored.end());
    return {.record = index};
  }

  /// Whether the items can be one struct, which a convolution and a norm cannot.
  [[nodiscard]] bool repeat(const std::vector<name_group>& items, std::string_view member) const {
    name_nodes all;
    for (const name_group& item : items) all.insert(all.end(), item.items.begin(), item.items.end());
    return are_alike(items) && kinds_agree(all, member);
  }

  [[nodiscard]] bool kinds_agree(const name_nodes& nodes, std::string_view member) const {
    const layer_kind first = kinds_.of({nodes.front()}, member);
    for (const name_node* node : nodes) {
      if (kinds_.of({node}, member) != first) return false;
    }
    const std::vector<name_group> groups = children_by_name(nodes);
    return std::all_of(groups.begin(), groups.end(), [&](const name_group& group) {
      return !index_named(group.name) || kinds_agree(group.items, member);
    });
  }

  /// The types for lists that are numbered stages of one design, such as ResNet's `layer1` to `layer4`.
  std::map<std::string_view, field_type> stage_types(const std::vector<name_group>& groups,
                                                     const record_use& use) {
    std::map<std::string, std::vector<name_group>> by_stem;
    std::map<std::string, name_nodes> lists;
    for (const name_group& group : groups) {
      const std::vector<name_group> items = children_by_name(group.items);
      if (items.empty() || index_named(group.name) || !are_numbered(items)) continue;
      by_stem[stem_of(group.name)].push_back({group.name, children_of(group.items)});
      name_nodes& same = lists[stem_of(group.name)];
      same.insert(same.end(), group.items.begin(), group.items.end());
    }
    std::map<std::string_view, field_type> types;
    for (const auto& [stem, stages] : by_stem) {
      const name_nodes& nodes = lists[stem];
      if (stages.size() == 1 || !repeat(stages, stem) || !repeat(children_by_name(nodes), stem) ||
          !can_share_a_type(nodes) || !can_share_a_type(children_of(nodes)))
        continue;
      const field_type type = type_of({stages[0].name, use.name, false, nodes});
      for (const name_group& stage : stages) types[stage.name] = type;
    }
    return types;
  }

  std::vector<record_field> fields_for(const std::vector<name_group>& groups, const record_use& use) {
    std::vector<record_field> fields;
    const std::map<std::string_view, field_type> stages = stage_types(groups, use);
    for (const name_group& group : groups) {
      const record_use inner = index_named(group.name) ? record_use{use.name, use.parent, true, group.items}
                                                       : record_use{group.name, use.name, false, group.items};
      field_type type = stages.contains(group.name) ? stages.at(group.name) : type_of(inner);
      // A container needs no optional: it stays empty.
      if (group.items.size() < use.nodes.size() && type.holders.empty()) type.holders = {holder::optional};
      fields.push_back({std::string(group.name), std::move(type), group.items});
    }
    return fields;
  }

  /// Structs with the same members, in any order, are one, unless they are layers of different kinds. One
  /// member is too little to go by, so there the names of the structs' own members must agree as well.
  std::size_t add_record(const std::vector<record_field>& fields, const record_use& use) {
    std::map<std::string, field_type> members;
    for (const record_field& field : fields) members.emplace(field.name, field.type);
    const layer_kind kind = kinds_.of(use.nodes, use.name);
    std::string design(kind.name);
    for (const std::string_view axis : kind.axes) design.append(" ").append(axis);
    if (design.empty() && fields.size() == 1) design = '.' + stem_of(use.name);
    const auto [place, added] = known_.emplace(std::pair(design, std::move(members)), records_.size());
    if (added) {
      records_.push_back({fields, kind});
    } else {
      for (record_field& kept : records_[place->second].fields) {
        for (const record_field& field : fields) {
          if (field.name == kept.name)
            kept.nodes.insert(kept.nodes.end(), field.nodes.begin(), field.nodes.end());
        }
      }
    }
    records_[place->second].uses.push_back(use);
    return place->second;
  }

  layer_kinds kinds_;
  bool views_;
  std::vector<record> records_;
  std::map<std::pair<std::string, std::map<std::string, field_type>>, std::size_t> known_;
  field_type root_;  // Last, since finding it fills the others.
};

}  // namespace structs
