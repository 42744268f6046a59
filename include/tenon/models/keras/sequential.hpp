#pragma once

#include <tenon/codecs/config/tagged.hpp>
#include <tenon/models/keras/keyed_call.hpp>
#include <tenon/models/keras/ports.hpp>
#include <tenon/models/keras/topology.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

/// The InputLayer that Keras adds if the first layer is not one.
inline keras::topology::layer implied_input(const keras::topology::layer& first,
                                            const config& model_settings) {
  const config* source = &body_of(first.tagged);
  if (first.model && !first.model->inputs.empty()) {
    const keras::topology& inner = *first.model;
    source = &body_of(inner.layers[inner.calls[inner.inputs.front().source.call].layer].tagged);
  }
  const std::string name = text_from({first.name, "_input"});
  member_list settings;
  settings.emplace_back("name", name);
  config shape = stated_input_shape(*source);
  // In Keras 3, a layer's policy gives the dtype that it computes in, not the dtype of its input.
  const config* dtype = setting_in(*source, dtype_key(*source));
  if (dtype != nullptr && (!dtype->is_object() || !shape.is_null())) settings.emplace_back("dtype", *dtype);
  if (shape.is_null()) shape = stated_input_shape(model_settings);
  if (!shape.is_null()) settings.emplace_back("batch_input_shape", std::move(shape));
  return {name, std::string(input_layer_class), with_tag(input_layer_class, object_of(std::move(settings)))};
}

inline void prepend_input(std::vector<keras::topology::layer>& layers, const config& model_settings) {
  std::vector<keras::topology::layer> all(layers.size() + 1);
  all[0] = implied_input(layers[0], model_settings);
  for (std::size_t i = 0; i < layers.size(); ++i) all[i + 1] = std::move(layers[i]);
  layers.swap(all);
}

/// Feeds each layer the results of the one before it. The first must be an InputLayer.
inline void connect_in_sequence(keras::topology& model) {
  std::vector<keras::topology::edge> results;
  model.calls = std::vector<keras::topology::call>(model.layers.size());
  for (std::size_t i = 0; i < model.layers.size(); ++i) {
    const keras::topology::layer& layer = model.layers[i];
    if (i != 0 && layer.class_name == input_layer_class) {
      throw error_at({.path = layer.name}, errc::syntax,
                     {"only the first layer of a Sequential model can be an InputLayer"});
    }
    keras::topology::call& call = model.calls[i];
    call.layer = i;
    call.inputs.swap(results);
    const keras::topology* before =
        i == 0 || !model.layers[i - 1].model ? nullptr : &*model.layers[i - 1].model;
    const bool keyed = before != nullptr && !before->outputs.empty() && !before->outputs[0].key.empty();
    call.places = std::vector<std::string>(call.inputs.size(), "0");
    for (std::size_t k = 0; call.inputs.size() > 1 && k < call.inputs.size(); ++k)
      append_pieces(call.places[k], {".", keyed ? text_piece(before->outputs[k].key) : k});
    if (keyed && layer.model) order_by_keys(*layer.model, call);
    results = std::vector<keras::topology::edge>(layer.model ? layer.model->outputs.size() : 1);
    for (std::size_t output = 0; output < results.size(); ++output) results[output] = {i, output};
  }
  model.inputs.emplace_back();
  for (const keras::topology::edge& result : results) model.outputs.emplace_back().source = result;
}

}  // namespace tenon::detail
