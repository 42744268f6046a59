// Writes a file of each kind into the working folder. Build it against the headers of a release.

#include <tenon/tenon.hpp>

#include "contents.hpp"

int main() {
  const release::settings settings = release::some_settings();
  tenon::pbtxt::write("settings.pbtxt", settings);
  tenon::pb::write("settings.pb", settings);
  tenon::json::write("settings.json", settings);
  for (const char* name : {"graph.pbtxt", "graph.pb", "graph.json"})
    tenon::tensorflow::write_graph(name, release::some_graph());

  const release::dense layer = release::some_layer();
  for (const char* name : {"layer.dynet", "layer.safetensors", "layer.json", "layer.pt", "layer.npz"})
    tenon::params::save(name, layer);
  tenon::params::save("layer.safetensors.index.json", layer,
                      {.metadata = {{"note", "kept"}}, .shard_bytes = 24});
  tenon::gguf::write("layer.gguf", {{"kernel", layer.kernel}, {"bias", layer.bias}},
                     {.metadata = release::some_keys()});
  tenon::npy::write("kernel.npy", layer.kernel);

  tenon::dynet::collection<tenon::tensor<float>> collection;
  collection.add_parameter(layer.bias, "b").gradient = layer.bias;
  collection.add_lookup_parameter(layer.kernel, "table");
  tenon::dynet::saver("collection.dynet").save(collection);

  tenon::keras::model<release::layers> model;
  model.layers = {layer};
  model.layer_names = {"dense"};
  model.inputs = {{.name = "x", .value = 0, .shape = {{tenon::keras::any, 2}}}};
  model.calls = {{.layer = 0, .inputs = {0}, .outputs = {1}}};
  model.outputs = {{.name = "dense", .value = 1}};
  tenon::keras::write("model.json", model, {.shard_bytes = 20});

  for (const char* name : {"dense.onnx", "dense.txtpb", "dense.onnxjson"})
    tenon::onnx::write_model(name, release::some_model());
  tenon::onnx::write_model("external.onnx", release::some_model(),
                           {.storage = tenon::onnx::storage::external, .large_bytes = 1});
}
