#pragma once

// What a model's inputs and outputs are called, and whether its edges fit the layers at their ends.

#include <tenon/codecs/config/from_config.hpp>
#include <tenon/models/keras/layer_config.hpp>
#include <tenon/models/keras/topology.hpp>
#include <tenon/params/index/names.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// The key under which `settings` declare a shape; empty if they declare none.
inline std::string_view shape_key(const config& settings) {
  for (const std::string_view key :
       {"batch_input_shape", "batch_shape", "build_input_shape", "input_shape"}) {
    if (setting_in(settings, key) != nullptr) return key;
  }
  return {};
}

/// The declared shape with its batch axis, which `input_shape` leaves out. Null if `settings` declare none.
inline config stated_input_shape(const config& settings) {
  const std::string_view key = shape_key(settings);
  if (key.empty()) return nullptr;
  const config& declared = without_tuple(*setting_in(settings, key));
  if (key != "input_shape" || !declared.is_array()) return declared;
  const config* batch = setting_in(settings, "batch_size");
  config shape(config::value_t::array);
  shape.push_back(batch == nullptr ? config() : *batch);
  for (const config& extent : declared) shape.push_back(extent);
  return shape;
}

/// Keras 1 and TensorFlow.js have a key for the input's dtype alone.
inline std::string_view dtype_key(const config& settings) {
  for (const std::string_view key : {"input_dtype", "inputDType"}) {
    if (setting_in(settings, key) != nullptr) return key;
  }
  return "dtype";
}

inline std::vector<std::int64_t> shape_in(const config& list) {
  if (!list.is_array()) throw unexpected_value("a shape", list);
  std::vector<std::int64_t> shape;
  for (const config& extent : list) {
    shape.push_back(extent.is_null() ? keras::any : tenon::from_config<std::int64_t>(extent));
    if (shape.back() < keras::any) throw error(errc::out_of_range, {"a shape cannot hold ", shown(extent)});
  }
  return shape;
}

inline void describe_input(const config& settings, keras::topology::port& port) {
  port.dtype = tenon::get<std::string>(settings, dtype_key(settings), "float32");
  const config declared = stated_input_shape(settings);
  if (declared.is_null()) return;
  try {
    port.shape = shape_in(declared);
  } catch (const error& failure) {
    throw relocated(failure, {.path = shape_key(settings)});
  }
}

inline void describe_ports(const keras::topology& model, std::vector<keras::topology::port>& ports) {
  name_numbers uses;
  for (keras::topology::port& port : ports) {
    const keras::topology::layer& layer = model.layers[model.calls[port.source.call].layer];
    port.name = layer.name;
    while (!uses.emplace(port.name, 0).second) port.name = text_from({layer.name, "_", ++uses[layer.name]});
    located_in({.path = layer.name}, [&] {
      if (layer.class_name == input_layer_class) describe_input(body_of(layer.tagged), port);
    });
  }
}

class edge_checker {
 public:
  explicit edge_checker(const keras::topology& model) : model_(model), is_input_(model.calls.size()) {}

  void check() {
    for (const keras::topology::port& port : model_.inputs) {
      const keras::topology::layer& layer = layer_of(port.source);
      if (layer.class_name != input_layer_class) {
        throw error(errc::type_mismatch, {quote(layer.name), " is no InputLayer"}, {.path = "input_layers"});
      }
      if (is_input_[port.source.call]) {
        throw error(errc::duplicate, {quote(layer.name), " is listed twice"}, {.path = "input_layers"});
      }
      is_input_[port.source.call] = true;
      check(port.source, "input_layers");
    }
    for (const keras::topology::call& call : model_.calls) check(call);
    for (const keras::topology::port& port : model_.outputs) check(port.source, "output_layers");
  }

 private:
  [[nodiscard]] const keras::topology::layer& layer_of(const keras::topology::edge& edge) const {
    return model_.layers[model_.calls[edge.call].layer];
  }

  void check(const keras::topology::call& call) const {
    const keras::topology::layer& layer = model_.layers[call.layer];
    for (const keras::topology::edge& input : call.inputs) check(input, layer.name);
    if (layer.model && layer.model->inputs.size() != call.inputs.size()) {
      throw error_at({.path = layer.name}, errc::shape_mismatch,
                     {"this model has ", layer.model->inputs.size(), " inputs, and is called with ",
                      call.inputs.size()});
    }
  }

  void check(const keras::topology::edge& edge, std::string_view user) const {
    const keras::topology::layer& layer = layer_of(edge);
    const bool input = layer.class_name == input_layer_class;
    if (input && !is_input_[edge.call]) {
      throw error_at({.path = user}, errc::missing, {quote(layer.name), " is not among the model's inputs"});
    }
    if ((input && edge.output != 0) || (layer.model && edge.output >= layer.model->outputs.size())) {
      throw error_at({.path = user}, errc::missing,
                     {"the layer ", quote(layer.name), " has no output ", edge.output});
    }
  }

  const keras::topology& model_;
  std::vector<bool> is_input_;
};

}  // namespace tenon::detail
