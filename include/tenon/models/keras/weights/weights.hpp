#pragma once

// Pairs the weights of a file with the members of a model's layers.

#include <tenon/base/sizes.hpp>
#include <tenon/codecs/alternative_fit.hpp>
#include <tenon/models/keras/model.hpp>
#include <tenon/models/keras/options.hpp>
#include <tenon/models/keras/weights/layer_slots.hpp>
#include <tenon/models/keras/weights/numbered_variables.hpp>
#include <tenon/models/keras/weights/quantized.hpp>
#include <tenon/models/keras/weights/weight_sorter.hpp>
#include <tenon/params/load/spellings.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

class weight_loader {
 public:
  /// `translated` says that tenon has given the file's weights their layers' full names.
  weight_loader(const weight_file& file, bool translated, const keras::wiring& model,
                const keras::read_options& options, std::span<const config* const> tagged)
      : file_(file),
        translated_(translated),
        model_(model),
        options_(options),
        plan_(file, plan_options{options.allow_lossy, options.allow_missing, options.allow_unused}),
        tagged_(tagged),
        settled_(file.entries().size()),
        stored_(sort_by_layer(tagged)) {}

  load_report load(const layer_walker& walk) {
    open_layer open(file_, options_.limits);
    for (std::size_t layer = 0; layer < tagged_.size(); ++layer) plan_layer(layer, layer, walk, open);
    for (std::size_t position = 0; position < settled_.size(); ++position) {
      if (!settled_[position]) plan_.unused(position);
    }
    plan_.run(options_.progress);
    return std::move(plan_.report);
  }

  /// How well the weights of `layer` fit the first object of `walk`. A loader that has rated cannot load.
  fit rate(std::size_t layer, const layer_walker& walk) {
    for (const auto& weight : stored_[layer]) settled_[weight.position] = false;
    const std::size_t problems = plan_.problems().size();
    const std::size_t missing = plan_.report.missing.size();
    open_layer open(file_, options_.limits);
    plan_layer(layer, 0, walk, open);
    fit how{.grade = plan_.problems().size() == problems ? fitness::exact : fitness::faulty,
            .unfilled = plan_.problems().size() - problems + plan_.report.missing.size() - missing,
            .has_every_member = true};
    for (const auto& weight : stored_[layer]) how.keys += settled_[weight.position] ? 1U : 0U;
    return how;
  }

 private:
  /// What is known of one layer at a time.
  struct open_layer {
    offered_weights offered;
    layer_slots collector;
    numbered_variables numbered;
    bool has_numbers = false;

    open_layer(const weight_file& file, const limits& bounds)
        : collector(offered, bounds), numbered(file, offered) {
      collector.on_struct = [this](const std::string& object, std::string_view class_name,
                                   std::span<const std::string_view> order) {
        if (!has_numbers) return;
        if (class_name.empty()) return numbered.follow_order(object, order);
        if (!has_config(object)) numbered.follow_class(object, class_name);
      };
    }
  };

  /// Gives the weights of `layer` to the object that `walk` has at `place`.
  void plan_layer(std::size_t layer, std::size_t place, const layer_walker& walk, open_layer& open) {
    const std::string& name = model_.layer_names[layer];
    open.offered.clear();
    for (const auto& [rest, position] : stored_[layer])
      offer(open.offered, member_path(*tagged_[layer], rest), position);
    follow_config(*tagged_[layer], "", open.offered);
    open.has_numbers = !open.numbered.unnamed().empty();
    located_in({.path = name}, [&] { walk(place, open.collector); });
    open.collector.keep();  // No need to undo: a model that fails to load is discarded.
    if (open.has_numbers) settle_numbered(name, open.numbered, open.offered, open.collector.slots);
    assign(name, open.offered, open.collector);
    refuse_unused_scales(stored_[layer]);
  }

  std::vector<layer_weights> sort_by_layer(std::span<const config* const> tagged) {
    weight_sorter sorter(model_, tagged, translated_ && !options_.rename);
    for (std::size_t position = 0; position < settled_.size(); ++position) {
      const weight_entry& entry = file_.entries()[position];
      const std::string name = options_.rename ? options_.rename(entry.name) : entry.name;
      settled_[position] = name.empty() && !entry.name.empty();
      if (!settled_[position]) sorter.add(name, position);
    }
    sorter.share();
    for (const std::size_t position : sorter.ambiguous) {
      const bool bare = first_level(file_.entries()[position].name).empty();
      refuse(position,
             {bare ? R"(several layers have a weight of this name; rename it to "LAYER/WEIGHT")"
                   : R"(layers of several sub-models have this name; rename it to "MODEL/LAYER/WEIGHT")"});
    }
    return std::move(sorter.stored);
  }

  void offer(offered_weights& offered, const std::string& path, std::size_t position) {
    if (const std::size_t other = offered.emplace(path, position).first->second; other != position) {
      refuse(position, {"this and ", quote(file_.entries()[other].name), " are one weight"});
    }
  }

  void refuse(std::size_t position, text_pieces message, errc code = errc::duplicate) {
    settled_[position] = true;
    plan_.refuse(code, file_.entries()[position].name, message);
  }

  /// Whether the struct at this field path is a layer, or one that a layer's config wraps.
  static bool has_config(std::string_view object) {
    const std::string_view member = last_level(object, '.');
    return object.empty() || is_among(member, "layer backward_layer cell") ||
           last_level(object.substr(0, object.rfind('.')), '.') == "cells";
  }

  /// A single numbered variable goes to the single unfilled member. Several could be mixed up, so they need a
  /// `variable_order`.
  void settle_numbered(const std::string& layer, numbered_variables& numbered, const offered_weights& offered,
                       std::vector<weight_slot>& slots) {
    for (const std::string& object : numbered.unnamed()) {
      std::vector<std::string_view> waiting;
      bool takes_by_number =
          false;  // A member may take the numbered name itself, as a vector called `vars` does.
      for (const weight_slot& slot : slots) {
        takes_by_number = takes_by_number || slot.name == child_name(object, "vars.0");
        const std::string_view member = last_level(slot.name, '.');
        const auto found = offered.find(slot.name);
        if (slot.name == child_name(object, member) &&
            (found == offered.end() || found->second == not_stored))
          waiting.push_back(member);
      }
      if (takes_by_number) continue;
      const std::vector<std::size_t> positions = numbered.of(object);
      if (positions.size() == 1 && waiting.size() == 1) {
        numbered.name(object, object, waiting);
      } else if (!waiting.empty() || !options_.allow_unused) {
        throw error_at({.file = index_of(file_).file, .path = join_path(layer, object)}, errc::missing,
                       {numbered.advice(object, waiting)});
      }
    }
  }

  /// The config does not show that a layer inside another is quantized, but its weights do.
  void refuse_unused_scales(const layer_weights& stored) {
    bool has_codes = false;
    for (const auto& weight : stored) {
      const dtype type = file_.entries()[weight.position].dtype;
      has_codes = has_codes || type == dtype::int8 || type == dtype::uint8;
    }
    if (!has_codes) return;
    for (const auto& [rest, position] : stored) {
      const std::string_view variable = last_level(last_level(rest), '.');
      if (!settled_[position] && decodes_kernel(variable))
        refuse(position, {quantized_advice(variable)}, errc::unsupported);
    }
  }

  static void expect(bool exists, const std::string& path, offered_weights& offered) {
    if (exists) {
      offered.emplace(path, not_stored);
    } else {
      offered.erase(path);
    }
  }

  /// Applies the settings that say whether a weight exists, and offers a depthwise kernel by both its names.
  static void follow_config(const config& tagged, const std::string& path, offered_weights& offered) {
    using rule = std::pair<std::string_view, std::string_view>;
    if (!body_of(tagged).is_object()) return;
    for (const auto& [name, setting] : members_of(body_of(tagged))) {
      if (!setting.is_boolean()) continue;
      for (const auto& [key, weight] :
           {rule{"use_bias", "bias"}, rule{"center", "beta"}, rule{"scale", "gamma"}}) {
        if (is_key(name, key))
          expect(has_variable({}, body_of(tagged), weight), child_name(path, weight), offered);
      }
    }
    if (is_depthwise(tagged)) {
      const auto kernel = offered.find(child_name(path, "kernel"));
      if (kernel != offered.end()) offered.emplace(child_name(path, "depthwise_kernel"), kernel->second);
    }
    if (!may_wrap(tagged)) return;
    for (const std::string_view key : wrapper_keys) {
      if (const config* inner = wrapped_layer(tagged, key))
        follow_config(*inner, child_name(path, key), offered);
    }
    const config* cells = stacked_cells(tagged);
    for (std::size_t i = 0; cells != nullptr && i < cells->size(); ++i)
      follow_config((*cells)[i], child_name(path, text_from({"cells.", i})), offered);
  }

  /// The slot's entry, or else those that it joins or stacks. Nothing if one of them is not stored.
  std::optional<entry_group> find_entries(const offered_weights& offered, const weight_slot& slot) {
    const auto position_of = [&](const std::string& path) {
      const auto found = offered.find(path);
      return found != offered.end() ? found->second : not_stored;
    };
    found_.assign(1, position_of(slot.name));
    if (found_[0] != not_stored) return entry_group{found_};
    const spelled_parts spelled = best_spelling(offered, slot.parent(), slot.words);
    if (spelled.offered == 0) return std::nullopt;
    found_.clear();
    for (const spelled_part& part : spelled.names) {
      if (found_.emplace_back(position_of(part.name)) == not_stored && !part.may_be_zeros)
        return std::nullopt;
    }
    return entry_group{found_, spelled.parts, spelled.stacked};
  }

  /// What `weight_shapes()` lists, which is the shape in the file.
  static shape_rule rule_for(const std::vector<std::int64_t>& stated, bool transposed) {
    shape_rule rule;
    for (const std::int64_t extent : stated) {
      rule.emplace_back();
      if (extent != keras::any)
        rule.back().push_back({.value = capped_size(static_cast<std::uint64_t>(extent))});
    }
    if (transposed) std::reverse(rule.begin(), rule.end());
    return rule;
  }

  /// Each layer has sizes of its own.
  void assign(const std::string& layer, const offered_weights& offered, layer_slots& collector) {
    size_scopes& sizes = collector.context().sizes;
    plan_.sizes = &sizes;
    for (const weight_slot& slot : collector.slots) {
      if (slot.declared.rule == nullptr) continue;
      if (const auto group = find_entries(offered, slot)) plan_.observe(*group, slot);
    }
    plan_.settle_sizes();
    for (const std::string_view name : collector.context().ignored) {
      if (const std::size_t position = offered.find(name)->second; position != not_stored)
        settled_[position] = true;
    }
    for (const weight_slot& member : collector.slots) assign_one(layer, offered, member, collector);
    collector.slots.clear();
    collector.stated_shapes.clear();
    collector.context() = field_context(offered);
    if (!collector.stated.empty()) {
      throw error_at({.path = layer}, errc::invalid_argument,
                     {"weight_shapes() lists ", quote(collector.stated.begin()->first),
                      ", which is no weight of this layer"});
    }
  }

  void assign_one(const std::string& layer, const offered_weights& offered, weight_slot slot,
                  layer_slots& collector) {
    const std::vector<std::int64_t>* const stated = collector.take_stated_shape(slot.name);
    const std::optional<entry_group> group = find_entries(offered, slot);
    slot.name = text_from({layer, "/", slot.name});
    if (!group) return plan_.missing(slot.name);
    for (const std::size_t position : found_) {
      if (position != not_stored) settled_[position] = true;
    }
    if (stated != nullptr && found_.size() == 1 && !group->stacked) {
      weight_slot listed = slot;
      listed.declared = plan_.sizes->keep(rule_for(*stated, slot.transposed));
      if (!plan_.fits(found_[0], listed)) return;
    }
    plan_.assign(*group, slot);
  }

  const weight_file& file_;
  bool translated_;
  const keras::wiring& model_;
  const keras::read_options& options_;
  weight_plan plan_;
  std::span<const config* const> tagged_;
  std::vector<bool> settled_;       // For each entry: whether it was taken, dropped or reported.
  std::vector<std::size_t> found_;  // For the present slot.
  std::vector<layer_weights> stored_;
};

}  // namespace tenon::detail
