#pragma once

// Between the names that writers give to weights, and layers and their members.

#include <tenon/codecs/config/scalars.hpp>
#include <tenon/codecs/config/tagged.hpp>
#include <tenon/models/keras/model.hpp>
#include <tenon/params/walk.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace tenon::detail {

/// Finds the layer that the name of a weight mentions.
class layer_finder {
 public:
  static constexpr std::size_t ambiguous = ~std::size_t{0};

  struct found {
    std::size_t layer;
    std::string_view rest;  ///< What follows the layer's name and a separator.
  };

  explicit layer_finder(const keras::wiring& model)
      : prefix_(model.name + '/'), layers_(model.layer_names.size()) {
    const std::vector<std::string>& names = model.layer_names;
    // A layer of a sub-model also goes by its name in that model, unless another has it in full.
    for (std::size_t layer = 0; layer < names.size(); ++layer) {
      std::string_view name = names[layer];
      for (std::size_t level = 0; level < most_levels && name.find('/') != std::string_view::npos; ++level) {
        name.remove_prefix(name.find('/') + 1);
        if (const auto [other, fresh] = layers_.emplace(name, layer); !fresh) other->second = ambiguous;
      }
    }
    for (std::size_t layer = 0; layer < names.size(); ++layer) {
      layers_[names[layer]] = layer;
      longest_ = std::max(longest_, names[layer].size());
    }
  }

  [[nodiscard]] std::optional<found> find(std::string_view name) const {
    if (name.starts_with(prefix_)) {  // The model may share its name with a layer.
      if (const auto inside = leftmost(name.substr(prefix_.size()))) return inside;
    }
    return leftmost(name);
  }

 private:
  static constexpr std::size_t most_levels = 40;

  /// The longest among the first. A layer's own name may hold dots and slashes.
  [[nodiscard]] std::optional<found> leftmost(std::string_view name) const {
    std::vector<std::size_t> ends;
    for (std::size_t at = 0; at < name.size() && ends.size() < most_levels; ++at) {
      if (name[at] == '/' || name[at] == '.') ends.push_back(at);
    }
    for (std::size_t first = 0, start = 0; first < ends.size(); start = ends[first++] + 1) {
      for (std::size_t last = ends.size(); last-- > first;) {
        if (ends[last] - start > longest_) continue;
        const auto known = layers_.find(name.substr(start, ends[last] - start));
        if (known != layers_.end()) return found{known->second, name.substr(ends[last] + 1)};
      }
    }
    if (ends.size() < most_levels) return std::nullopt;
    const std::string most = std::to_string(most_levels);
    throw error(errc::limit, "no layer is named in the first " + most + " levels of this weight's name",
                {.path = excerpt(name)});
  }

  std::string prefix_;
  std::unordered_map<std::string_view, std::size_t> layers_;
  std::size_t longest_ = 0;
};

/// The tagged layer under `key` in the config of a wrapper; null if there is none.
inline const config* wrapped_layer(const config& tagged, std::string_view key) {
  const config* inner = find_key(body_of(tagged), key);
  return inner != nullptr && !tag_of(*inner).empty() ? inner : nullptr;
}

inline constexpr std::array<std::string_view, 3> wrapper_keys{"layer", "backward_layer", "cell"};

inline bool is_depthwise(const config& tagged) { return tag_of(tagged).starts_with("DepthwiseConv"); }

/// Up to the first separator; empty if there is none.
inline std::string_view first_level(std::string_view name) {
  const std::size_t end = name.find_first_of("/.");
  return name.substr(0, end == std::string_view::npos ? 0 : end);
}

/// The field path in the layer `tagged` for a weight called `rest` there: "layer.kernel" for
/// "forward_lstm/lstm_cell/kernel".
inline std::string member_path(const config& tagged, std::string_view rest) {
  const std::string_view level = first_level(rest);
  const std::string_view below = level.empty() ? rest : rest.substr(level.size() + 1);
  if (const config* backward = wrapped_layer(tagged, "backward_layer");
      backward != nullptr && level.starts_with("backward_")) {
    return child_name("backward_layer", member_path(*backward, below));
  }
  for (const std::string_view key : {"layer", "cell"}) {
    if (const config* inner = wrapped_layer(tagged, key)) {
      return child_name(key,
                        member_path(*inner, level == key || level.starts_with("forward_") ? below : rest));
    }
  }
  std::string path;
  const std::string_view own_name = find_text(body_of(tagged), "name");
  for (std::string_view part = level; !part.empty(); part = first_level(rest)) {
    if (part != own_name && part.find("_cell") == std::string_view::npos)
      path.append(python_name(part, key_case::snake)) += '.';
    rest.remove_prefix(part.size() + 1);
  }
  return path +
         (is_depthwise(tagged) && rest == "depthwise_kernel" ? "kernel" : python_name(rest, key_case::snake));
}

/// The reverse, as TensorFlow.js names weights. Wrapped layers must have names.
inline std::string stored_name(const config& tagged, std::string_view path) {
  const std::string_view level = first_level(path);
  if (const config* inner = wrapped_layer(tagged, level)) {
    std::string below = stored_name(*inner, path.substr(level.size() + 1));
    if (tag_of(tagged) != "Bidirectional") return below;
    const config* forward = wrapped_layer(tagged, "layer");
    const std::string_view name = find_text(body_of(forward != nullptr ? *forward : *inner), "name");
    return (level == "layer" ? "forward_" : "backward_") + std::string(name) + '/' + below;
  }
  std::string name(is_depthwise(tagged) && path == "kernel" ? "depthwise_kernel" : path);
  std::ranges::replace(name, '.', '/');
  return name;
}

}  // namespace tenon::detail
