#include <tenon/config.hpp>
#include <tenon/identify.hpp>
#include <tenon/npy.hpp>
#include <tenon/safetensors.hpp>

#ifndef _WIN32
#include <sys/stat.h>
#endif

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "support/testing.hpp"

namespace {

using namespace std::string_literals;
using enum tenon::file_kind;

const std::string legacy_checkpoint =
    "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19.\x80\x02M\xE9\x03."s;
const std::string small_onnx = "\x08\x08\x3A\x03\x12\x01g\x42\x02\x10\x0D"s;

tenon::file_kind kind_of(std::string_view content) {
  const testing::scratch_folder scratch;
  return tenon::identify(scratch.file("blob", content));
}

}  // namespace

TEST_CASE("a file without an extension is known by its content") {
  const std::vector<std::pair<std::string, tenon::file_kind>> cases{
      {"", empty},
      {"GGUF\x03\0\0\0"s, gguf},
      {"tjgg\x03\0\0\0"s, ggml},
      {legacy_checkpoint, pytorch},
      {"L119547037146038801333356L\n.", pytorch},
      {"PK\x03\x04"s + std::string(22, '\0') + "\x0C\0\0\0data.pkl.npy"s, npz},
      {"\x80\x04}\x94.", pickle},
      {"\x80\x02\0\0\0\0\0\0{\"a\""s, safetensors},  // A header of 640 bytes.
      {small_onnx, onnx},
      {"# made by hand\nir_version: 8", onnx},
      {R"({"irVersion": "8"})", onnx},
      {"\x0A\x03\x0A\x01x", graph_def},
      {"\x08\x01\x12\x02\x12\0"s, saved_model},
      {"\xEF\xBB\xBF\r\nnode {}", graph_def},
      {"name: \"net\"", protobuf_text},
      {"#Parameter# /W {1} 17 ZERO_GRAD\n", dynet},
      {R"({"hidden_size": 8, "config": {}})", json},
      {R"({"cut": )", json},
      {R"({"class_name": "Sequential"})", keras_config},
      {R"({"modelTopology": {"node": []}, "weightsManifest": []})", tfjs_graph_model},
      {R"([{"paths": [], "weights": []}])", tfjs_manifest},
      {R"({"weight_map": {"paths": "a.safetensors"}})", safetensors_index},
      {R"({"weight_map": {"w": "a.bin"}})", pytorch_index},
      {R"({"weight_map": {"/layers/dense/vars": ["a.weights.h5"]}})", keras_index},
      {"\x1C\0\0\0TFL3"s, tflite},
      {"\x0A\x03net\xA2\x06\x09\x0A\x01x\x12\x04ReLU", caffe},
      {"\x12\x08\x1A\x01y\x22\x01x\x28\x04", caffe},  // With the old kind of layer.
      {"\x0A\x0E\x0A\x05<unk>\x15\0\0\0\0\x18\x02"s, sentencepiece},
      {"\x0A\x09\x0A\x05<unk>\x18\x02", sentencepiece},
      {"\x0A\x07\x0A\x05\x0A\x01k\x12\0"s, protobuf_binary},  // A tf.train.Example.
      {"\x0D\0\0\x80\x3F\xF8\x07\x01"s, protobuf_binary},
      {"\x0D\0\0\x80\x3F\xF8\x07"s, unknown},
      {"// Mine\n/* too */ syntax = \"proto3\";", proto_schema},
      {"Dear reader, hello", unknown},
  };
  for (const auto& one : cases) {
    INFO(one.first);
    CHECK(name_of(kind_of(one.first)) == name_of(one.second));
  }
}

TEST_CASE("a vocabulary is plain JSON, even if a word in it is a key of a model") {
  std::string text = R"({"node": 0)";
  for (int word = 1; word <= 20'000; ++word) text += ", \"" + std::to_string(word) + "\": 1";
  const testing::scratch_folder scratch;
  CHECK(tenon::identify(scratch.file("vocab.json", text + "}")) == tenon::file_kind::json);
}

TEST_CASE("a pipe and a folder are told without being opened") {
  const testing::scratch_folder scratch;
#ifndef _WIN32
  REQUIRE(::mkfifo((scratch / "pipe").c_str(), 0600) == 0);
  CHECK(tenon::identify(scratch / "pipe") == stream);
#endif
  CHECK(tenon::identify(scratch.path()) == folder);
  CHECK(testing::error_of([&] { return tenon::identify(scratch / "absent"); }).code() == tenon::errc::io);
}

TEST_CASE("a reader names a file of another format") {
  const testing::scratch_folder scratch;
  const std::map<std::string, std::string> files{{"a GGUF file", "GGUF\x03\0\0\0\x01\0\0\0\0\0\0\0"s},
                                                 {"a PyTorch checkpoint", legacy_checkpoint},
                                                 {"an ONNX model", small_onnx}};
  for (const auto& file : files) {
    const auto path = scratch.file("model", file.second);
    CHECK(testing::contains(testing::message_of([&] { return tenon::safetensors::open(path); }), file.first));
    CHECK(testing::contains(testing::message_of([&] { return tenon::npy::open(path); }), file.first));
    CHECK(testing::contains(testing::message_of([&] { return tenon::json::read(path); }), file.first));
  }
}

TEST_CASE("the corpus's models are known" * testing::needs_corpus()) {
  const std::map<std::string, tenon::file_kind> by_extension{{".onnx", onnx}, {".gguf", gguf},
                                                             {".npy", npy},   {".safetensors", safetensors},
                                                             {".h5", hdf5},   {".pb", graph_def}};
  std::size_t seen = 0;
  for (const char* place : {"onnx/models", "gguf/tiny-llama", "keras/models", "tfjs/graphdef"}) {
    for (const auto& file : std::filesystem::recursive_directory_iterator(testing::corpus(place))) {
      const auto expected = by_extension.find(file.path().extension().string());
      if (expected == by_extension.end()) continue;
      INFO(file.path().string());
      CHECK(name_of(tenon::identify(file.path())) == name_of(expected->second));
      ++seen;
    }
  }
  CHECK(seen > 50);
}
