#pragma once

#include <tenon/error.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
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
    std::string_view name;  ///< What the layer is called there. It lives as long as the layers' names.
    std::string_view rest;  ///< What follows that and a separator.
  };

  /// `names` must outlive the finder.
  layer_finder(const std::string& model_name, std::span<const std::string> names)
      : prefix_(model_name + '/'), layers_(names.size()) {
    // A layer of a sub-model also goes by its name in that model, unless another has it in full.
    for (std::size_t layer = 0; layer < names.size(); ++layer) {
      std::string_view name = names[layer];
      for (std::size_t level = 0; level < most_levels && name.find('/') != std::string_view::npos; ++level) {
        name.remove_prefix(name.find('/') + 1);
        layers_[name].inner.push_back(layer);
        has_inner_ = true;
      }
    }
    for (std::size_t layer = 0; layer < names.size(); ++layer) {
      layers_[names[layer]].in_full = layer;
      longest_ = std::max(longest_, names[layer].size());
    }
  }

  [[nodiscard]] std::optional<found> find(std::string_view name) const {
    if (name.starts_with(prefix_)) {  // The model may share its name with a layer.
      if (const auto inside = leftmost(name.substr(prefix_.size()), false)) return inside;
    }
    return leftmost(name, false);
  }

  /// For a name that starts with its layer's full name, as those that tenon has translated do.
  [[nodiscard]] std::optional<found> find_exactly(std::string_view name) const {
    return leftmost(name, true);
  }

  /// If not, no two layers go by one name.
  [[nodiscard]] bool has_inner_layers() const { return has_inner_; }

  /// Every layer that goes by `name`.
  [[nodiscard]] std::vector<std::size_t> namesakes(std::string_view name) const {
    const auto known = layers_.find(name);
    if (known == layers_.end()) return {};
    std::vector<std::size_t> all = known->second.inner;
    if (known->second.in_full != ambiguous) all.push_back(known->second.in_full);
    return all;
  }

 private:
  static constexpr std::size_t most_levels = 40;

  struct bearers {
    std::size_t in_full = ambiguous;
    std::vector<std::size_t> inner;

    [[nodiscard]] std::size_t one() const {
      return in_full == ambiguous && inner.size() == 1 ? inner[0] : in_full;
    }
  };

  /// The longest among the first. A layer's own name may hold dots and slashes.
  [[nodiscard]] std::optional<found> leftmost(std::string_view name, bool exactly) const {
    std::vector<std::size_t> ends;
    for (std::size_t at = 0; at < name.size() && ends.size() < most_levels; ++at) {
      if (name[at] == '/' || (name[at] == '.' && !exactly)) ends.push_back(at);
    }
    for (std::size_t first = 0, start = 0; first < ends.size(); start = ends[first++] + 1) {
      for (std::size_t last = ends.size(); last-- > first;) {
        if (ends[last] - start > longest_) continue;
        const auto known = layers_.find(name.substr(start, ends[last] - start));
        if (known == layers_.end() || (exactly && known->second.in_full == ambiguous)) continue;
        return found{known->second.one(), known->first, name.substr(ends[last] + 1)};
      }
      if (exactly) break;
    }
    if (ends.size() < most_levels) return std::nullopt;
    const std::string most = std::to_string(most_levels);
    throw_error(errc::limit, {"no layer is named in the first ", most, " levels of this weight's name"},
                {.path = excerpt(name)});
  }

  std::string prefix_;
  std::unordered_map<std::string_view, bearers> layers_;
  std::size_t longest_ = 0;
  bool has_inner_ = false;
};

}  // namespace tenon::detail
