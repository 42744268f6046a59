#pragma once

// The `.shape`, `.where`, `.count` and `own_sizes` of a checkpoint's structs. An extent that is the same in
// every object of a struct is a size of the whole file. Any other is one of the struct's own, which the
// struct around it may define in turn.

#include <tenon/cli/inspect/structs/checkpoint/extent_sites.hpp>
#include <tenon/cli/inspect/structs/checkpoint/shared_sizes.hpp>
#include <tenon/cli/inspect/structs/checkpoint/size_words.hpp>
#include <tenon/cli/inspect/structs/checkpoint/struct_names.hpp>
#include <tenon/cli/inspect/structs/escapes.hpp>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace structs {

class declared_shapes {
 public:
  explicit declared_shapes(const layout& types) : records_(types.records()), found_(records_.size()) {
    for (const record& type : records_) {
      for (const record_field& field : type.fields)
        is_transformer_ = is_transformer_ || mentions_any(field.name, {"attn", "attention"});
    }
    for (std::size_t index = 0; index < records_.size(); ++index) {
      if (records_[index].kind.name.empty()) {
        survey(index);
      } else {
        survey_layer(index);
      }
    }
    shared_ = shared_sizes(constant_, names_).all();
    for (std::size_t index = records_.size(); index-- > 0;) name_own_sizes(index);
  }

  [[nodiscard]] const std::vector<shared_sizes::named_size>& shared() const { return shared_; }

  [[nodiscard]] std::vector<std::string> own_sizes(std::size_t index) const {
    std::vector<std::string> names;
    for (const own_size& size : found_[index].own) {
      if (!size.name.empty()) names.push_back(size.name);
    }
    return names;
  }

  /// Code to follow the field in `describe`.
  [[nodiscard]] std::string marks(std::size_t index, std::size_t field) const {
    std::string code;
    std::string axes;
    bool says_anything = false;
    for (const extent_site& site : found_[index].sites) {
      if (site.field != field) continue;
      if (!site.inner && !site.is_count) {
        axes += (axes.empty() ? "" : ", ") + literal(site.extent.empty() ? "_" : site.extent);
        says_anything = says_anything || !site.extent.empty();
      } else if (!site.extent.empty() && site.is_count) {
        code += ".count(" + literal(site.extent) + ')';
      } else if (!site.extent.empty()) {
        const own_size& inner = found_[records_[index].fields[field].type.record].own[*site.inner];
        code += ".where(" + literal(inner.name) + ", " + literal(site.extent) + ')';
      }
    }
    return says_anything ? code + ".shape(" + axes + ')' : code;
  }

 private:
  struct own_size {
    extent_site whole;  ///< The first of `sites`, with the values of all.
    extent_sites sites{};
    std::string name{};
    bool is_defined_outside = false;
  };

  struct findings {
    std::deque<extent_site> sites;
    std::vector<own_size> own;
  };

  /// A layer's sizes have fixed names, and are always its own.
  void survey_layer(std::size_t index) {
    const record& type = records_[index];
    findings& found = found_[index];
    for (const std::string_view axis : type.kind.axes) {
      names_.reserve(axis);
      found.own.push_back({.whole = {.axis = std::string(axis)}, .name = std::string(axis)});
    }
    for (std::size_t field = 0; field < type.fields.size(); ++field) {
      const std::vector<held_nodes> held = held_by(type, type.fields[field]);
      const std::size_t rank = rank_of(held).value_or(0);
      for (std::size_t axis = 0; axis < rank; ++axis) {
        extent_site& site = found.sites.emplace_back(axis_site(held, {.field = field}, axis));
        site.extent = rank == type.kind.axes.size() ? type.kind.axes[axis] : type.kind.bias_axis;
        for (own_size& size : found.own) {
          if (size.name == site.extent) size.whole.values.insert(site.values.begin(), site.values.end());
        }
      }
    }
  }

  void survey(std::size_t index) {
    const record& type = records_[index];
    for (std::size_t field = 0; field < type.fields.size(); ++field) {
      const record_field& member = type.fields[field];
      const std::vector<held_nodes> held = held_by(type, member);
      if (held.empty()) continue;
      const std::string_view name = stem_of(member.name).empty() ? type.uses.front().name : member.name;
      const extent_site start{.field = field, .label = stem_of(name).empty() ? "layer" : snake_case(name)};
      if (member.type.holders == std::vector{holder::vector}) add_count(index, start, held);
      if (member.type.tensor.empty()) {
        add_inner_sizes(index, start, held);
      } else {
        add_axes(index, start, held);
      }
    }
  }

  /// Only experts must be as many in one place as in another. The stages of a network need not be equally
  /// long.
  void add_count(std::size_t index, extent_site site, std::vector<held_nodes> held) {
    site.is_count = true;
    site.word = count_word(records_[index].fields[site.field].name);
    site.label = stem_of(records_[index].uses.front().name);
    if (site.word.empty() || (site.word == "layers" && held.size() > 1)) return;
    for (held_nodes& one : held) one.nodes = {one.member};
    const auto counted = site_over(held, site, [](const name_node& list) { return list.children.size(); });
    if (counted && is_constant(*counted)) add(index, *counted);
  }

  void add_axes(std::size_t index, extent_site site, const std::vector<held_nodes>& held) {
    const std::size_t rank = rank_of(held).value_or(0);
    for (std::size_t axis = 0; axis < rank; ++axis) {
      site.axis = rank == 1 ? "size" : "axis" + std::to_string(axis);
      if (rank == 2) site.axis = axis == 0 ? "rows" : "columns";
      add(index, axis_site(held, site, axis));
    }
  }

  void add_inner_sizes(std::size_t index, extent_site site, const std::vector<held_nodes>& held) {
    const record_field& member = records_[index].fields[site.field];
    const layer_kind& kind = records_[member.type.record].kind;
    if (is_quantized(records_[member.type.record])) return;  // Its extents count packed words and groups.
    const std::vector<own_size>& sizes = found_[member.type.record].own;
    // BERT's layers are all called `dense`, so the struct around one says what it is.
    const std::string_view name = member.name == "dense" ? records_[index].uses.front().name : member.name;
    for (std::size_t inner = 0; inner < sizes.size(); ++inner) {
      const extent_site& size = sizes[inner].whole;
      site.inner = inner;
      site.axis = size.axis;
      site.word = kind.name.empty() || !is_transformer_ ? size.word : size_word(name, kind.name, size.axis);
      const auto value_of = [&](const name_node& object) {
        const auto known = size.values.find(&object);
        return known == size.values.end() ? std::nullopt : std::optional(known->second);
      };
      const std::optional<extent_site> found = site_over(held, site, value_of);
      if (!found) continue;
      if (!size.axis.starts_with("kernel")) {
        add(index, *found);
      } else if (found->uses > 1 && is_constant(*found)) {  // A window that repeats is part of the design.
        found_[index].sites.emplace_back(*found).extent = std::to_string(found->value());
      }
    }
  }

  void add(std::size_t index, const extent_site& added) {
    extent_site& site = found_[index].sites.emplace_back(added);
    if (site.values.empty()) return;
    if (is_constant(site)) return constant_.push_back(&site);
    std::vector<own_size>& own = found_[index].own;
    auto size = std::find_if(own.begin(), own.end(),
                             [&](const own_size& one) { return go_together(one.whole, site); });
    if (size == own.end()) size = own.insert(size, {site});
    if (size->whole.word.empty()) size->whole.word = site.word;
    if (site.axis == "out" && size->whole.axis != "out") {
      size->whole.label = site.label;
      size->whole.axis = site.axis;
    }
    size->whole.values.insert(site.values.begin(), site.values.end());
    size->sites.push_back(&site);
  }

  /// After the struct, as in "block_out", or after a member if the struct has several of the kind.
  [[nodiscard]] std::string wanted_size_name(std::size_t index, const extent_site& size) const {
    const std::string owner = noun_of(records_[index].uses.front());
    if (size.has_plain_word()) return owner + '_' + std::string(size.word);
    const std::vector<own_size>& all = found_[index].own;
    const auto is_rival = [&](const own_size& other) {
      return &other.whole != &size && other.whole.axis == size.axis;
    };
    return (std::any_of(all.begin(), all.end(), is_rival) ? size.label : owner) + '_' + size.axis;
  }

  /// The structs around this one have been named. A size that would tie nothing together gets no name.
  void name_own_sizes(std::size_t index) {
    if (!records_[index].kind.name.empty()) return;
    for (own_size& size : found_[index].own) {
      const extent_site& whole = size.whole;
      if (!size.is_defined_outside && size.sites.size() == 1 && whole.uses == whole.values.size()) continue;
      size.name = names_.add(wanted_size_name(index, whole));
      for (extent_site* site : size.sites) site->extent = size.name;
    }
    for (const extent_site& site : found_[index].sites) {
      if (site.inner && !site.extent.empty())
        found_[records_[index].fields[site.field].type.record].own[*site.inner].is_defined_outside = true;
    }
  }

  const std::vector<record>& records_;
  std::vector<findings> found_;  // For each record.
  extent_sites constant_;
  scope names_;  // Distinct throughout, since a `.where` reaches everything beneath its member.
  std::vector<shared_sizes::named_size> shared_;
  bool is_transformer_ = false;
};

}  // namespace structs
