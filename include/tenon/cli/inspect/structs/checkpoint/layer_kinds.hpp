#pragma once

// Tells a linear layer, a convolution, a norm and an embedding apart, by their tensors.

#include <tenon/cli/inspect/structs/checkpoint/name_tree.hpp>
#include <tenon/cli/inspect/structs/identifiers.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace structs {

struct layer_kind {
  std::string_view name{};               ///< Empty for anything that is not plainly one of these layers.
  std::vector<std::string_view> axes{};  ///< Of its weight.
  std::string_view bias_axis{};          ///< The one axis of its other tensors.

  bool operator==(const layer_kind&) const = default;

  /// Whether the weight has its inputs before its outputs, unlike PyTorch's.
  [[nodiscard]] bool is_transposed() const {
    return bias_axis == "out" && axes[0] != "out" && axes[0] != "count";
  }
};

/// Null unless `node` has a tensor with one of the names. The first name wins.
inline const name_node* tensor_named(const name_node& node, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    for (const name_node& child : node.children) {
      if (child.name == name && child.entry != nullptr) return &child;
    }
  }
  return nullptr;
}

inline bool mentions_any(std::string_view name, std::initializer_list<std::string_view> words) {
  const std::string lower = lower_case(name);
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

class layer_kinds {
 public:
  explicit layer_kinds(const name_node& root) {
    bool outputs_first = false;
    for (name_nodes level{&root}; !level.empty(); level = children_of(level)) {
      for (const name_node* node : level) {
        const name_node* weight = tensor_named(*node, {"weight"});
        if (weight == nullptr || weight->entry->shape.size() != 2) continue;
        const bool first = bias_fits(*node, weight->entry->shape[0]);
        const bool second = bias_fits(*node, weight->entry->shape[1]);
        outputs_first = outputs_first || (first && !second);
        inputs_first_ = inputs_first_ || (second && !first);
      }
    }
    inputs_first_ = inputs_first_ && !outputs_first;
  }

  /// The kind that all of `nodes` are. `member` is the nearest name above them that is not a number.
  [[nodiscard]] layer_kind of(const name_nodes& nodes, std::string_view member) const {
    layer_kind first = of(*nodes.front(), member);
    const auto is_alike = [&](const name_node* node) { return of(*node, member) == first; };
    return std::all_of(nodes.begin(), nodes.end(), is_alike) ? first : layer_kind();
  }

 private:
  /// Whether `node` has tensors besides its weight, and each is a vector of this length.
  static bool bias_fits(const name_node& node, std::size_t length) {
    constexpr std::string_view vectors = " bias beta running_mean running_var moving_mean moving_variance ";
    const name_node* const weight = weight_of(node);
    for (const name_node& child : node.children) {
      if (child.entry == nullptr) return false;
      if (&child == weight || (child.name == "num_batches_tracked" && child.entry->shape.empty())) continue;
      if (!is_listed(child.name, vectors) || child.entry->shape != tenon::extents{length}) return false;
    }
    return node.children.size() > 1;
  }

  static const name_node* weight_of(const name_node& node) {
    return tensor_named(node,
                        {"weight", "kernel", "gamma", "scale", "embeddings", "embedding", "running_var"});
  }

  [[nodiscard]] layer_kind of(const name_node& node, std::string_view member) const {
    const name_node* const weight = weight_of(node);
    if (weight == nullptr) return {};
    const tenon::extents& shape = weight->entry->shape;
    for (layer_kind& kind : candidates(node, *weight, member)) {
      const auto axis = std::find(kind.axes.begin(), kind.axes.end(), kind.bias_axis) - kind.axes.begin();
      if (node.children.size() == 1 || bias_fits(node, shape[static_cast<std::size_t>(axis)])) return kind;
    }
    return {};
  }

  /// What a layer with this weight may be, the likeliest first.
  [[nodiscard]] std::vector<layer_kind> candidates(const name_node& node, const name_node& weight,
                                                   std::string_view member) const {
    const std::size_t rank = weight.entry->shape.size();
    const bool alone = node.children.size() == 1;
    if (rank == 1 && tensor_named(node, {"running_var", "moving_variance"}) != nullptr)
      return {{"batch_norm", {"width"}, "width"}};
    if (rank == 1 && (!alone || mentions_any(member, {"norm", "ln"}))) return {{"norm", {"width"}, "width"}};
    if (rank == 2 && alone &&
        (weight.name.starts_with("embedding") ||
         mentions_any(member, {"emb", "wte", "wpe", "attention_bias"}) || member == "shared"))
      return {{"embedding", {"count", "width"}, "width"}};
    if (weight.name != "weight" && weight.name != "kernel") return {};
    if (rank == 2) {
      const layer_kind usual{"linear", {"out", "in"}, "out"};
      const layer_kind transposed{"linear", {"in", "out"}, "out"};
      // GPT-2's layers are transposed, but for its head, which has no bias.
      if (weight.name == "kernel" || (inputs_first_ && !alone)) return {transposed, usual};
      return {usual, transposed};
    }
    // GGUF stacks the matrices of experts.
    if (rank == 3 && mentions_any(member, {"exps"})) return {{"experts", {"count", "out", "in"}, "out"}};
    return convolutions(rank, weight.name == "kernel");
  }

  static std::vector<layer_kind> convolutions(std::size_t rank, bool channels_last) {
    const std::vector<std::vector<std::string_view>> windows{
        {"kernel"}, {"kernel_h", "kernel_w"}, {"kernel_d", "kernel_h", "kernel_w"}};
    if (rank < 3 || rank - 3 >= windows.size()) return {};
    const auto with = [&](std::string_view first, std::string_view second) {
      std::vector<std::string_view> axes = windows[rank - 3];
      axes.insert(channels_last ? axes.end() : axes.begin(), {first, second});
      return layer_kind{"convolution", axes, "out"};
    };
    if (channels_last) return {with("in", "out"), with("out", "in")};
    return {with("out", "in"), with("in", "out")};
  }

  bool inputs_first_ = false;  // Whether the biases show that the file's matrices are transposed.
};

}  // namespace structs
