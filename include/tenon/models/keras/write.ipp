#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/text.hpp>
#include <tenon/models/keras/unnamed_keys.hpp>
#include <tenon/models/keras/weights/weight_names.hpp>
#include <tenon/models/keras/write.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

/// Names a layer and those that it wraps, so that TensorFlow.js does not make names up.
inline void name_layer(config& tagged, const std::string& name) {
  config& settings = tagged["config"];
  if (settings.is_null()) settings = config::object();
  if (!settings.is_object()) throw unexpected_value("an object from get_config()", settings);
  settings["name"] = name;
  for (const std::string_view key : wrapper_keys) {
    const config* inner = wrapped_layer(tagged, key);
    if (inner == nullptr) continue;
    const std::string own(own_name(*inner));
    name_layer(settings[std::string(key)], own.empty() ? std::string(key) : own);
  }
}

/// Makes the topology of one flat Functional model, in the form of Keras 2.
class topology_writer {
 public:
  /// `entries` are the named configs of the layers.
  topology_writer(const keras::wiring& model, std::vector<config> entries)
      : model_(model), entries_(std::move(entries)) {}

  config write() && {
    config layers = config::array();
    for (const keras::port& input : model_.inputs) {
      located_in({.path = input.name}, [&] { layers.push_back(input_layer(input)); });
    }
    for (std::size_t i = 0; i < entries_.size(); ++i) enter(entries_[i], model_.layer_names[i]);
    for (const keras::call& call : model_.calls) {
      if (call.layer >= entries_.size())
        throw error(errc::invalid_argument, "a call is of a layer that the model lacks");
      located_in({.path = model_.layer_names[call.layer]}, [&] { add(call); });
    }
    for (config& entry : entries_) layers.push_back(std::move(entry));
    member_list settings{{"name", model_.name.empty() ? "model" : model_.name}};
    settings.emplace_back("layers", std::move(layers));
    settings.emplace_back("input_layers", references(model_.inputs));
    settings.emplace_back("output_layers", references(model_.outputs));
    return with_tag("Model", object_of(std::move(settings)));
  }

 private:
  void enter(config& entry, const std::string& name) {
    if (!names_.insert(name).second)
      throw error(errc::duplicate, {"two layers or inputs are named ", quote(name)});
    entry["name"] = name;
    entry["inbound_nodes"] = config::array();
  }

  config input_layer(const keras::port& input) {
    if (!input.shape) throw error(errc::missing, "TensorFlow.js needs the shape of this input");
    config shape = config::array();
    for (const std::int64_t extent : *input.shape)
      shape.push_back(extent == keras::any ? config() : config(extent));
    config entry =
        with_tag(input_layer_class, object_of({{"name", input.name},
                                               {"batch_input_shape", std::move(shape)},
                                               {"dtype", input.dtype.empty() ? "float32" : input.dtype}}));
    enter(entry, input.name);
    sources_[input.value] = config::array({input.name, 0, 0});
    return entry;
  }

  /// TensorFlow.js passes a layer one list of tensors, in which a recurrent layer's state follows its input.
  static config keywords_of(const keras::call& call) {
    const auto refusal = [](const std::string& place) {
      return error(errc::unsupported, "TensorFlow.js cannot pass the argument " + in_quotes(place));
    };
    for (const std::string& place : call.places) {
      const std::string_view argument = std::string_view(place).substr(0, place.find('.'));
      if (argument != "0" && argument != "initial_state") throw refusal(place);
    }
    config keywords = config::object();
    for (const auto& literal : call.literals.items()) {
      if (is_no_argument(literal.key(), literal.value())) continue;
      if (!is_small_letter(literal.key()[0]) || literal.key().find('.') != std::string::npos)
        throw refusal(literal.key());
      keywords[literal.key()] = literal.value();
    }
    return keywords;
  }

  void add(const keras::call& call) {
    const config keywords = keywords_of(call);
    config node = config::array();
    for (const std::size_t input : call.inputs) {
      node.push_back(reference(input));
      node.back().push_back(keywords);
    }
    config& nodes = entries_[call.layer]["inbound_nodes"];
    for (std::size_t i = 0; i < call.outputs.size(); ++i) {
      sources_[call.outputs[i]] = config::array({model_.layer_names[call.layer], nodes.size(), i});
    }
    nodes.push_back(std::move(node));
  }

  [[nodiscard]] const config& reference(std::size_t number) const {
    const auto found = sources_.find(number);
    if (found != sources_.end()) return found->second;
    throw error(errc::invalid_argument, {"no input or earlier call gives the value ", number});
  }

  [[nodiscard]] config references(const std::vector<keras::port>& ports) const {
    config all = config::array();
    for (const keras::port& port : ports) all.push_back(reference(port.value));
    return all;
  }

  const keras::wiring& model_;
  std::vector<config> entries_;
  std::map<std::size_t, config> sources_;  // `[layer, call, output]` for each value so far.
  std::set<std::string> names_;
};

/// Under the name of another format, such as `.keras`, no program would read the JSON.
inline void require_json_name(const std::filesystem::path& path) {
  const std::string name = lower_case(path_text(path.filename()));
  const bool names_an_index = name.ends_with(".weights.json") || name.ends_with(".index.json");
  if (name.find('.') == std::string::npos || (name.ends_with(".json") && !names_an_index)) return;
  throw error(errc::unsupported,
              "keras::write saves only the JSON of TensorFlow.js, and this name is that of another format; "
              "use a name like model.json");
}

TENON_DECL void write_model(const std::filesystem::path& path, const keras::wiring& model,
                            std::size_t layer_count,
                            const std::function<config(std::size_t layer)>& config_of,
                            const std::function<void(std::size_t layer, layer_sources&)>& walk,
                            const shards::write_options& options) {
  located_in({.file = path_text(path)}, [&] {
    require_json_name(path);
    if (layer_count != model.layer_names.size())
      throw error(errc::invalid_argument, "each layer needs one of the layer_names");
    std::vector<config> entries;
    layer_sources sources;
    sources.name_in_file = [&](const std::string& member) {
      return text_from({model.layer_names[entries.size() - 1], "/", stored_name(entries.back(), member)});
    };
    for (std::size_t i = 0; i < layer_count; ++i) {
      located_in({.path = model.layer_names[i]},
                 [&] { name_layer(entries.emplace_back(config_of(i)), model.layer_names[i]); });
      walk(i, sources);
      located_in({.path = model.layer_names[i]}, [&] { sources.settle(); });
    }
    member_list document{{"format", "layers-model"}, {"generatedBy", "tenon"}};
    document.emplace_back("modelTopology", topology_writer(model, std::move(entries)).write());
    std::string opening = print_json(object_of(std::move(document)), 0);
    opening.back() = ',';
    const auto text_with = [&](const std::string& manifest) {
      return text_from({opening, R"("weightsManifest":)", manifest, "}"});
    };
    const weight_file weights(sources.tensors);
    for (const weight_entry& entry : weights.entries()) {
      if (element_count(entry.shape) == 0) {
        throw error_at({.path = entry.name}, errc::missing,
                       {"this weight is empty; load the weights before writing the model"});
      }
    }
    detail::write_shards(path, weights, text_with, options);
  });
}

}  // namespace detail

}  // namespace tenon
