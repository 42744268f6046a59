#pragma once

// Pairs the weights of a file with the members of a model's layers.

#include <tenon/models/keras/layer_slots.hpp>
#include <tenon/models/keras/model.hpp>
#include <tenon/models/keras/options.hpp>
#include <tenon/models/keras/weight_names.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

class weight_loader {
 public:
  using walker = std::function<void(std::size_t layer, layer_slots&)>;

  weight_loader(const weight_file& file, const keras::wiring& model, const keras::read_options& options)
      : file_(file),
        model_(model),
        options_(options),
        plan_(file, options.allow_lossy),
        settled_(file.entries().size()) {}

  load_report load(std::span<const config* const> tagged, const walker& walk) {
    const auto stored = sort_by_layer(tagged);
    offered_weights offered;
    layer_slots collector(offered, options_.limits);
    for (std::size_t layer = 0; layer < tagged.size(); ++layer) {
      offered.clear();
      for (const auto& [path, position] : stored[layer]) offer(offered, path, position);
      follow_config(*tagged[layer], "", offered);
      walk(layer, collector);
      collector.keep();  // A model that fails to load is never seen.
      assign(model_.layer_names[layer], offered, collector);
    }
    for (std::size_t position = 0; position < settled_.size(); ++position) {
      if (settled_[position]) continue;
      report_.unused.push_back(file_.entries()[position].name);
      if (!options_.allow_unused) plan_.unused(position);
    }
    plan_.run(options_.progress);
    return std::move(report_);
  }

 private:
  using layer_weights = std::vector<std::pair<std::string, std::size_t>>;

  std::vector<layer_weights> sort_by_layer(std::span<const config* const> tagged) {
    const layer_finder finder(model_);
    std::vector<layer_weights> stored(tagged.size());
    for (std::size_t position = 0; position < settled_.size(); ++position) {
      const std::string& original = file_.entries()[position].name;
      std::string name = options_.rename ? options_.rename(original) : original;
      if (name.ends_with(":0")) name.resize(name.size() - 2);
      const auto found = finder.find(name);
      if (!found) {
        settled_[position] = name.empty() && !original.empty();
      } else if (found->layer == layer_finder::ambiguous) {
        refuse(position, "layers of several sub-models have this name; rename it to \"MODEL/LAYER/WEIGHT\"");
      } else {
        stored[found->layer].emplace_back(member_path(*tagged[found->layer], found->rest), position);
      }
    }
    return stored;
  }

  void offer(offered_weights& offered, const std::string& path, std::size_t position) {
    if (const auto [other, fresh] = offered.emplace(path, position); !fresh) {
      refuse(position, "this and " + in_quotes(file_.entries()[other->second].name) + " are one weight");
    }
  }

  void refuse(std::size_t position, std::string message) {
    settled_[position] = true;
    plan_.refuse(errc::duplicate, file_.entries()[position].name, std::move(message));
  }

  /// Applies the settings that say whether a weight exists, and offers a depthwise kernel by both its names.
  static void follow_config(const config& tagged, const std::string& path, offered_weights& offered) {
    using rule = std::pair<std::string_view, std::string_view>;
    for (const auto& [key, weight] :
         {rule{"use_bias", "bias"}, rule{"center", "beta"}, rule{"scale", "gamma"}}) {
      const config* setting = find_key(body_of(tagged), key);
      if (setting == nullptr || !setting->is_boolean()) continue;
      if (setting->get<bool>()) {
        offered.emplace(child_name(path, weight), not_stored);
      } else {
        offered.erase(child_name(path, weight));
      }
    }
    if (is_depthwise(tagged)) {
      const auto kernel = offered.find(child_name(path, "kernel"));
      if (kernel != offered.end()) offered.emplace(child_name(path, "depthwise_kernel"), kernel->second);
    }
    for (const std::string_view key : wrapper_keys) {
      if (const config* inner = wrapped_layer(tagged, key))
        follow_config(*inner, child_name(path, key), offered);
    }
  }

  void assign(const std::string& layer, const offered_weights& offered, layer_slots& collector) {
    for (weight_slot& slot : collector.slots) {
      const auto found = offered.find(slot.name);
      const auto stated = collector.stated_shapes.extract(slot.name);
      slot.name = layer + '/' + slot.name;
      if (found == offered.end() || found->second == not_stored) {
        report_.missing.push_back(slot.name);
        if (!options_.allow_missing) plan_.missing(slot.name);
        continue;
      }
      settled_[found->second] = true;
      if (!stated || has_shape(file_.entries()[found->second], stated.mapped()))
        plan_.assign(found->second, slot);
    }
    collector.slots.clear();
    if (!collector.stated_shapes.empty()) {
      throw error(errc::invalid_argument,
                  "weight_shapes() lists " + in_quotes(collector.stated_shapes.begin()->first) +
                      ", which is no weight of this layer",
                  {.path = excerpt(layer)});
    }
  }

  /// If it has not, that is one of the plan's problems.
  bool has_shape(const weight_entry& entry, const std::vector<std::int64_t>& wanted) {
    if (std::ranges::equal(wanted, entry.shape, [](std::int64_t a, std::size_t b) {
          return a == keras::any || std::cmp_equal(a, b);
        })) {
      return true;
    }
    std::string text;
    for (const std::int64_t extent : wanted) {
      text.append(text.empty() ? "" : ", ").append(extent == keras::any ? "any" : std::to_string(extent));
    }
    plan_.refuse(errc::shape_mismatch, entry.name,
                 "expected the shape [" + text + "], found " + shape_text(entry.shape));
    return false;
  }

  const weight_file& file_;
  const keras::wiring& model_;
  const keras::read_options& options_;
  weight_plan plan_;
  load_report report_;
  std::vector<bool> settled_;  // For each entry: taken, dropped or complained of.
};

}  // namespace tenon::detail
