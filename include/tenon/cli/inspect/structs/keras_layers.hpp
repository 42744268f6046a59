#pragma once

// Reads a Keras model as the library does, but notes each layer's config and weights in place of filling a
// struct. So a file that no structs could load gives the library's own error.

#include <tenon/keras.hpp>
#include <tenon/models/keras/weights/quantized.hpp>
#include <tenon/models/keras/weights/variable_sets.hpp>
#include <tenon/models/keras/weights/weight_names.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace structs::models {

struct layer_weight {
  std::string path;                   ///< From the struct to the member, such as `query.kernel`.
  const tenon::weight_entry* stored;  ///< Null if the file has no weights.
};

using layer_weights = std::vector<layer_weight>;

/// A layer inside another.
struct inner_layer {
  std::string path;  ///< Such as `layer` or `cells.0`.
  const tenon::config* tagged;
};

inline std::vector<inner_layer> inner_layers(const tenon::config& tagged) {
  std::vector<inner_layer> all;
  for (const std::string_view key : tenon::detail::wrapper_keys) {
    if (const tenon::config* inner = tenon::detail::wrapped_layer(tagged, key))
      all.push_back({std::string(key), inner});
  }
  const tenon::config* cells = tenon::detail::stacked_cells(tagged);
  for (std::size_t i = 0; cells != nullptr && i < cells->size(); ++i)
    all.push_back({"cells." + std::to_string(i), &(*cells)[i]});
  return all;
}

/// The paths of the weights that the library's table gives a layer of this class and config.
inline std::vector<std::string> expected_weights(const tenon::config& tagged) {
  std::vector<std::string> paths;
  for (const tenon::detail::variable_set& set : tenon::detail::variable_lister::sets_of(tagged)) {
    for (const std::string_view variable : set.variables) {
      if (variable != tenon::detail::repeated_variable)
        paths.push_back(tenon::detail::member_path(tagged, set.name + std::string(variable)));
    }
  }
  return paths;
}

class keras_layers final : private tenon::detail::weight_viewer {
 public:
  keras_layers(const std::filesystem::path& path, const tenon::keras::read_options& options) {
    const tenon::detail::layer_list notes{
        [&](std::size_t count) { start(count); },
        [&](const tenon::config& tagged, tenon::detail::config_reader& reader) {
          return add(tagged, reader);
        },
        [&](std::size_t layer, tenon::detail::layer_slots& slots) { ask_for_weights(layer, slots); },
        {},
        nullptr,
        false};
    tenon::detail::read_model(path, wiring, notes, options);
  }

  tenon::keras::wiring wiring;
  std::vector<tenon::config> configs;  ///< Of each layer, with its class name.

  [[nodiscard]] bool has_weights() const { return !entries_.empty(); }

  /// In the order of the file. For a topology alone, they are those that the class is known to have.
  [[nodiscard]] layer_weights weights_of(std::size_t layer) const {
    layer_weights all;
    for (const auto& [position, path] : paths_[layer]) all.push_back({path, &entries_.at(position)});
    if (has_weights()) return all;
    for (const std::string& path : expected_weights(configs[layer])) all.push_back({path, nullptr});
    for (const auto& scale : scales_of(layer)) {
      const auto is_scale = [&](const layer_weight& weight) { return weight.path == scale.first; };
      if (std::none_of(all.begin(), all.end(), is_scale)) all.push_back({scale.first, nullptr});
    }
    return all;
  }

 private:
  void start(std::size_t count) {
    configs.clear();
    paths_.assign(count, {});
    entries_.clear();
  }

  bool add(const tenon::config& tagged, tenon::detail::config_reader& reader) {
    configs.push_back(tagged);
    try {
      check(tagged, reader);
    } catch (...) {
      reader.path.rethrow_located();
    }
    return true;
  }

  static void check(const tenon::config& tagged, tenon::detail::config_reader& reader) {
    static_cast<void>(tenon::detail::required_tag(tagged));
    const tenon::config& settings = tenon::detail::body_of(tagged);
    if (!settings.is_object()) throw tenon::detail::unexpected_value("an object", settings);
    for (const inner_layer& inner : inner_layers(tagged)) {
      if (tenon::detail::is_model_class(tenon::detail::tag_of(*inner.tagged)) ||
          tenon::detail::is_model_subclass(*inner.tagged)) {
        // No struct can stand for a model. Told that its class is missing, the library says so.
        reader.missing_class = "Functional";
        throw tenon::detail::unknown_class(reader.missing_class, {});
      }
      check(*inner.tagged, reader);
    }
  }

  [[nodiscard]] tenon::detail::offered_weights scales_of(std::size_t layer) const {
    tenon::detail::offered_weights scales;
    tenon::detail::offer_scales(configs[layer], "", scales);
    return scales;
  }

  void ask_for_weights(std::size_t layer, tenon::detail::layer_slots& slots) {
    // A depthwise kernel is offered by two names. The later one, `kernel`, stays.
    std::map<std::size_t, std::string>& stored = paths_[layer];
    for (const auto& [path, position] : slots.offered()) {
      if (position != tenon::detail::not_stored) stored[position] = path;
    }
    std::set<std::string> asked;
    for (const auto& weight : stored) asked.insert(weight.second);
    asked.merge(needed_weights(layer, asked, slots.offered()));
    for (const auto& scale : scales_of(layer)) asked.insert(scale.first);
    for (const std::string& path : asked)
      slots.add(path, tenon::detail::tensor_destination(never_filled_)).viewer = this;
  }

  /// What a layer of a known class cannot do without, so that a file which lacks it gets no struct that hides
  /// the fault. Nothing is known of a layer whose weights have other names.
  [[nodiscard]] std::set<std::string> needed_weights(std::size_t layer, const std::set<std::string>& stored,
                                                     const tenon::detail::offered_weights& offered) const {
    constexpr std::string_view essential =
        "kernel recurrent_kernel depthwise_kernel pointwise_kernel embeddings moving_mean moving_variance";
    std::set<std::string> needed;
    std::size_t known = 0;
    for (const std::string& path : expected_weights(configs[layer])) {
      known += stored.count(path);
      if (offered.contains(path) || tenon::detail::is_among(tenon::detail::last_level(path, '.'), essential))
        needed.insert(path);
    }
    if (known < stored.size()) needed.clear();
    return needed;
  }

  std::optional<tenon::stored_view> take(const tenon::detail::weight_index& index,
                                         const tenon::detail::placement& placed,
                                         const tenon::detail::weight_slot& /*slot*/) override {
    const std::size_t position = placed.parts[0].from.position;
    index.require_elements(position);
    entries_[position] = index.entries[position];
    return tenon::stored_view();
  }

  std::vector<std::map<std::size_t, std::string>> paths_;  // For each layer, by position in the file.
  std::map<std::size_t, tenon::weight_entry> entries_;
  tenon::any_tensor never_filled_;
};

}  // namespace structs::models
