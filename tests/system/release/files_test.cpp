// What a release wrote opens, whole, in every later one.

#include <tenon/dynet.hpp>
#include <tenon/params.hpp>
#include <tenon/tensorflow.hpp>

#include "contents.hpp"
#include "support/testing.hpp"

namespace {

/// The file of that name from each release, starting with the first that wrote its kind.
std::vector<std::filesystem::path> written(const char* name, std::string_view first = "1.0.0") {
  std::vector<std::filesystem::path> files;
  for (const std::string_view version : {"1.0.0", "1.1.0"}) {
    if (version >= first) files.push_back(testing::source("tests/system/release/fixtures") / version / name);
  }
  REQUIRE(!files.empty());
  return files;
}

release::dense layer_in(const tenon::weight_file& file) {
  release::dense layer{3, {}, {}};
  tenon::params::load(file, layer);
  return layer;
}

}  // namespace

TEST_CASE("released messages read back") {
  for (const auto& file : written("settings.pbtxt"))
    CHECK(tenon::pbtxt::read<release::settings>(file) == release::some_settings());
  for (const auto& file : written("settings.pb"))
    CHECK(tenon::pb::read<release::settings>(file) == release::some_settings());
  for (const auto& file : written("settings.json"))
    CHECK(tenon::json::read<release::settings>(file) == release::some_settings());
}

TEST_CASE("released graphs read back") {
  for (const char* name : {"graph.pbtxt", "graph.pb", "graph.json"}) {
    for (const auto& file : written(name))
      CHECK(tenon::tensorflow::read_graph(file) == release::some_graph());
  }
}

TEST_CASE("released parameter files read back") {
  for (const char* name : {"layer.dynet", "layer.safetensors", "layer.json"}) {
    for (const auto& file : written(name))
      CHECK(layer_in(tenon::params::open(file)) == release::some_layer());
  }
  for (const char* name : {"layer.pt", "layer.npz", "layer.gguf", "layer.safetensors.index.json"}) {
    for (const auto& file : written(name, "1.1.0"))
      CHECK(layer_in(tenon::params::open(file)) == release::some_layer());
  }
  for (const auto& file : written("kernel.npy")) {
    tenon::tensor<float> kernel;
    tenon::npy::read(file, kernel);
    CHECK(kernel == release::some_layer().kernel);
  }
}

TEST_CASE("released metadata reads back") {
  for (const auto& file : written("layer.gguf", "1.1.0"))
    CHECK(tenon::gguf::metadata_of(tenon::params::open(file)) == release::some_keys());
  for (const auto& file : written("layer.safetensors.index.json", "1.1.0"))
    CHECK(tenon::params::open(file).metadata().at("note") == "kept");
}

TEST_CASE("a released DyNet collection reads back with its gradient") {
  for (const auto& path : written("collection.dynet")) {
    const tenon::dynet::loader file(path);
    tenon::dynet::collection<tenon::tensor<float>> collection;
    CHECK(file.load_param(collection, "/b").gradient == release::some_layer().bias);
    CHECK(file.load_lookup_param(collection, "/table").value == release::some_layer().kernel);
  }
}

TEST_CASE("a released layers model reads back from its two shards") {
  for (const auto& file : written("model.json")) {
    const auto model = tenon::keras::read<release::layers>(file);
    REQUIRE(model.layers.size() == 1);
    CHECK(std::get<release::dense>(model.layers[0]) == release::some_layer());
    CHECK(model.inputs.at(0).shape == std::vector<std::int64_t>{tenon::keras::any, 2});
  }
}

TEST_CASE("released ONNX models read back in each encoding") {
  for (const char* name : {"dense.onnx", "dense.txtpb", "dense.onnxjson"}) {
    for (const auto& file : written(name, "1.1.0")) {
      CHECK(tenon::onnx::read_model(file) == release::some_model());
      CHECK(layer_in(tenon::onnx::open(file)) == release::some_layer());
    }
  }
}

TEST_CASE("a released ONNX model reads back with its external data") {
  for (const auto& file : written("external.onnx", "1.1.0")) {
    CHECK(tenon::onnx::read_model(file).graph->node == release::some_model().graph->node);
    CHECK(layer_in(tenon::params::open(file)) == release::some_layer());
  }
}
