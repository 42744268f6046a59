#pragma once

#include <tenon/base/name_table.hpp>
#include <tenon/codecs/json/verbs.hpp>
#include <tenon/models/keras/call_order.hpp>
#include <tenon/models/keras/functional.hpp>
#include <tenon/models/keras/model_source.hpp>
#include <tenon/models/keras/ports.hpp>
#include <tenon/models/keras/read_topology.hpp>
#include <tenon/models/keras/sequential.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {
namespace detail {

/// The limit on a layer's full name, including the models around it. Every port and weight repeats that name.
inline constexpr std::size_t longest_layer_name = 1024;

inline config* find_key_to_take(config& object, std::string_view key) {
  return const_cast<config*>(find_key(object, key));
}

inline keras::topology take_topology(config& tagged, std::size_t name_budget, const class_test& has_class);

inline bool is_sub_model(const config& entry, const class_test& has_class) {
  if (is_model_class(tag_of(entry))) return true;
  if (tag_of(entry) == "Merge" && listed_layers(entry, "layers") != nullptr) {
    throw error(
        errc::unsupported,
        "a Merge layer that holds its branches, as in a Sequential model of Keras 1, is not supported; "
        "save the model in Functional form");
  }
  return is_model_subclass(entry) && (has_class == nullptr || !find_class(entry, has_class));
}

/// Sets `key`, in whichever case `object` has it.
inline void set_member(config& object, const std::string& key, config content) {
  member_list members;
  for (auto& [name, other] : object.get_ref<config::object_t&>()) {
    if (!is_key(name, key)) members.emplace_back(name, std::move(other));
  }
  members.emplace_back(key, std::move(content));
  object = object_of(std::move(members));
}

/// Keras 2 leaves out a backward layer that mirrors the forward one.
inline void complete_bidirectional(config& tagged) {
  config* settings = find_key_to_take(tagged, "config");
  config* wrapped = settings == nullptr ? nullptr : find_key_to_take(*settings, "layer");
  if (wrapped == nullptr) return;
  if (tag_of(tagged) != "Bidirectional") return complete_bidirectional(*wrapped);
  if (setting_in(*settings, "backward_layer") != nullptr) return;
  config backward = *wrapped;
  config* inner = find_key_to_take(backward, "config");
  if (inner == nullptr || !inner->is_object()) return;
  set_member(*inner, "go_backwards", !flag_in(*inner, "go_backwards", false));
  set_member(*settings, "backward_layer", std::move(backward));
}

inline keras::topology::layer take_layer(config& entry, std::size_t index, std::size_t name_budget,
                                         const class_test& has_class) {
  keras::topology::layer layer;
  layer.name = find_text(entry, "name");
  if (layer.name.empty()) layer.name = find_text(body_of(entry), "name");
  try {
    layer.class_name = required_tag(entry);
    if (layer.name.empty()) layer.name = text_from({snake_case(layer.class_name), "_", index});
    if (layer.name.size() >= name_budget) {
      throw error(errc::limit, {"with those of the models around it, this name is past the limit of ",
                                longest_layer_name, " bytes"});
    }
    if (is_sub_model(entry, has_class))
      layer.model = take_topology(entry, name_budget - layer.name.size() - 1, has_class);
    complete_bidirectional(entry);
  } catch (const error& failure) {
    throw relocated(failure, layer.name.empty() ? error_place{.path = "layers", .index = index}
                                                : error_place{.path = layer.name});
  }
  layer.tagged = std::move(entry);
  return layer;
}

inline name_table positions_of(const keras::topology& model) {
  return {model.layers.size(), name_getter(model.layers), [&](std::size_t i) {
            return error_at({.path = model.layers[i].name}, errc::duplicate, {"two layers have this name"});
          }};
}

/// Moves the layers' configs out of `tagged`.
inline keras::topology take_topology(config& tagged, std::size_t name_budget, const class_test& has_class) {
  config* settings = find_key_to_take(tagged, "config");
  // The config of an early Sequential is its list of layers.
  config* entries =
      settings == nullptr || settings->is_array() ? settings : find_key_to_take(*settings, "layers");
  if (entries == nullptr || !entries->is_array() || entries->empty()) {
    throw error(errc::missing, "the config of this model lists no layers");
  }
  keras::topology model{.name = std::string(find_text(*settings, "name"))};
  model.layers.reserve(entries->size());
  for (config& entry : *entries)
    model.layers.push_back(take_layer(entry, model.layers.size(), name_budget, has_class));

  const bool sequential = !is_functional(tagged);
  if (sequential && model.layers.front().class_name != input_layer_class) {
    prepend_input(model.layers, *settings);
  }
  const name_table positions = positions_of(model);
  if (sequential) {
    connect_in_sequence(model);
  } else {
    functional_wiring(model, positions).connect(*settings);
    order_calls(model);
  }
  edge_checker(model).check();
  describe_ports(model, model.inputs);
  describe_ports(model, model.outputs);
  for (keras::topology::layer& layer : model.layers) {
    if (layer.model) layer.tagged = nullptr;
  }
  return model;
}

TENON_DECL keras::topology take_outermost_topology(config& document, const class_test& has_class) {
  config* model = &document;
  for (const std::string_view envelope : {"modelTopology", "model_config"}) {
    if (config* inner = find_key_to_take(*model, envelope)) model = inner;
  }
  if (model->is_string()) {
    throw error(errc::wrong_format,
                "the model is one JSON string, as json.dump(model.to_json()) makes; write the text that "
                "to_json() gives as it is");
  }
  if (find_key(*model, "node") != nullptr) {
    throw error(errc::wrong_format,
                "this is a graph model, not a layers model; tenon::tensorflow::read takes it");
  }
  if (!is_sub_model(*model, nullptr)) {
    throw error(
        errc::wrong_format,
        {"expected a Sequential or Functional model, found ",
         tag_of(*model).empty() ? R"(no "class_name")" : text_from({"the class ", quote(tag_of(*model))})});
  }
  return take_topology(*model, longest_layer_name + 1, has_class);
}

}  // namespace detail

namespace keras {

TENON_DECL topology parse_topology(std::string_view text, const json::read_options& options) {
  config document = json::parse(text, options);
  return detail::take_outermost_topology(document);
}

TENON_DECL topology read_topology(const std::filesystem::path& path, const json::read_options& options) {
  topology model;
  detail::with_source(path, {.limits = options.limits}, options.progress, [&](detail::model_source& source) {
    model = detail::take_outermost_topology(source.document);
  });
  return model;
}

TENON_DECL topology read_topology_bytes(detail::borrowed_bytes bytes, const json::read_options& options) {
  topology model;
  detail::with_source(
      detail::stored_file::in_memory(bytes.chars()), {.limits = options.limits}, options.progress,
      [&](detail::model_source& source) { model = detail::take_outermost_topology(source.document); });
  return model;
}

}  // namespace keras
}  // namespace tenon
