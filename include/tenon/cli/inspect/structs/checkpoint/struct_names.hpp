#pragma once

// Names for the structs of a checkpoint, which the file does not give.

#include <tenon/cli/inspect/structs/checkpoint/layout.hpp>
#include <tenon/cli/inspect/structs/identifiers.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace structs {

/// What one of the member's values is called: an item of `layers` is a `layer`.
inline std::string noun_of(const record_use& use) {
  std::string stem = use.name.empty() ? "" : stem_of(use.name);
  if (stem.empty() || (use.item && (stem == "h" || stem == "blk"))) return stem.empty() ? "layer" : "block";
  if (!use.item) return stem;
  if (stem.size() > 3 && stem.ends_with('s') && !stem.ends_with("ss")) return stem.substr(0, stem.size() - 1);
  return stem == "layer" || stem == "block" ? stem : stem + "_item";
}

inline bool has_bias(const record& type) {
  return std::any_of(type.fields.begin(), type.fields.end(),
                     [](const record_field& field) { return field.name == "bias" || field.name == "beta"; });
}

/// Whether the struct holds the codes and scales of one matrix, as GPTQ and its like store them.
inline bool is_quantized(const record& type) {
  return std::any_of(type.fields.begin(), type.fields.end(), [](const record_field& field) {
    return is_listed(field.name,
                     " SCB qweight scales weight.absmax weight_packed weight_scale weight_scale_inv ");
  });
}

/// The kind of a layer, and what tells it from others of that kind.
inline std::string layer_name(const record& type, const std::vector<record>& all) {
  const layer_kind& kind = type.kind;
  bool by_rank = false;
  bool by_order = false;
  bool by_bias = false;
  for (const record& other : all) {
    if (other.kind.name != kind.name) continue;
    by_rank = by_rank || other.kind.axes.size() != kind.axes.size();
    by_order = by_order || (kind.is_transposed() && !other.kind.is_transposed());
    by_bias = by_bias || (other.kind == kind && has_bias(other) && !has_bias(type));
  }
  return (by_order ? "transposed_" : "") + std::string(kind.name) +
         (by_rank ? '_' + std::to_string(kind.axes.size() - 2) + 'd' : "") + (by_bias ? "_without_bias" : "");
}

/// What all of the struct's uses are called. Failing that, a small one is named by its members.
inline std::string wanted_name(const record& type) {
  if (is_quantized(type)) return "quantized_linear";
  std::set<std::string> nouns;
  for (const record_use& use : type.uses) nouns.insert(noun_of(use));
  const std::string first = stem_of(type.fields.front().name);
  const std::string last = stem_of(type.fields.back().name);
  if (nouns.size() == 1 || type.fields.size() > 2 || first.empty() || last.empty())
    return noun_of(type.uses.front());
  if (type.fields.size() == 1) return first + "_only";
  return first == "bias" ? last + "_and_bias" : first + "_and_" + last;
}

/// The names of a header's types. None is that of a member, which would then need another.
class type_names {
 public:
  explicit type_names(const layout& types) {
    for (const char* word : {"field_path", "name", "path", "result"}) scope_.reserve(word);
    for (const record& type : types.records()) {
      for (const record_field& field : type.fields) members_.insert(identifier(field.name));
    }
    root = add("checkpoint", "_weights");
    tensor = add("tensor", "_type");

    std::vector<std::string> wanted;
    std::map<std::string, std::size_t> claims;
    for (const record& type : types.records()) {
      const bool is_root = types.root().holders.empty() && wanted.size() == types.root().record;
      const std::string name = type.kind.name.empty() ? wanted_name(type) : layer_name(type, types.records());
      ++claims[wanted.emplace_back(is_root ? "" : name)];
    }
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      records.push_back(wanted[i].empty() ? root
                                          : add_record(types.records()[i], wanted[i], claims[wanted[i]] > 1));
    }
  }

  std::string root;
  std::string tensor;  ///< The alias for tensors of floating-point numbers.
  std::vector<std::string> records;

 private:
  /// Two structs that both want `layer` become `encoder_layer` and `decoder_layer`.
  std::string add_record(const record& type, const std::string& wanted, bool contested) {
    const record_use& use = type.uses.front();
    const std::string_view owner = wanted == noun_of(use) ? use.parent : use.name;
    const std::string prefix = contested && !owner.empty() ? stem_of(owner) : "";
    return add(prefix.empty() || prefix == wanted ? wanted : prefix + '_' + wanted, "_weights");
  }

  std::string add(const std::string& wanted, const char* suffix) {
    const std::string stem = members_.contains(identifier(wanted)) ? wanted + suffix : wanted;
    std::string name = scope_.add(stem);
    while (members_.contains(name)) name = scope_.add(stem);
    return name;
  }

  scope scope_ = type_scope();
  std::set<std::string> members_;
};

}  // namespace structs
