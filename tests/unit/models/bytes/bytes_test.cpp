// Each model reader gives the same for a file's contents as for its path.

#include <tenon/keras.hpp>
#include <tenon/onnx.hpp>
#include <tenon/tensorflow.hpp>

#include <support/testing.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace {

std::filesystem::path model_at(const char* name) { return testing::source("tests/unit/models") / name; }

struct dense {
  static constexpr std::string_view class_name = "Dense";
  tenon::tensor<float> kernel, bias;
};

struct norm {
  static constexpr std::string_view class_name = "LayerNormalization";
  tenon::tensor<float> gamma, beta;
};

/// The other layers' weights are left unused.
struct other_layer {
  static constexpr std::string_view class_name = "InputLayer";
  static constexpr std::array class_aliases{"Add",
                                            "BatchNormalization",
                                            "Bidirectional",
                                            "Conv2D",
                                            "DepthwiseConv2D",
                                            "Dropout",
                                            "GlobalAveragePooling2D",
                                            "GRU",
                                            "LSTM",
                                            "MaxPooling2D",
                                            "MultiHeadAttention",
                                            "PReLU",
                                            "ReLU",
                                            "SeparableConv2D",
                                            "Subtract"};
};

struct any_op {
  static constexpr std::string_view class_name = "Relu";
  static constexpr std::array class_aliases{"Gemm", "Identity"};
  tenon::inputs<0> values;
};

using layers = tenon::registry<dense, norm, other_layer>;
using ops = tenon::registry<any_op>;

std::vector<float> some_weights(const tenon::keras::model<layers>& model) {
  std::vector<float> all;
  for (const auto& layer : model.layers) {
    if (const auto* found = std::get_if<dense>(&layer))
      all.insert(all.end(), found->kernel.begin(), found->kernel.end());
    if (const auto* found = std::get_if<norm>(&layer))
      all.insert(all.end(), found->gamma.begin(), found->gamma.end());
  }
  REQUIRE(!all.empty());
  return all;
}

}  // namespace

static_assert(std::is_convertible_v<const unsigned char (&)[4], tenon::detail::borrowed_bytes>);
static_assert(std::is_convertible_v<std::span<const std::byte>, tenon::detail::borrowed_bytes>);
static_assert(!std::is_convertible_v<std::string, tenon::detail::borrowed_bytes>, "a temporary would dangle");

TEST_CASE("Keras reads an archive, a compressed one and an HDF5 file from bytes") {
  const tenon::keras::read_options lenient{
      .allow_missing = true, .allow_unused = true, .unknown = tenon::unknown::ignore};
  for (const char* name :
       {"keras/fixtures/saved/k3-nested/model.keras", "keras/fixtures/saved/k3-cnn-deflate/model.keras",
        "keras/fixtures/saved/k2-nested-h5/model.h5"}) {
    CAPTURE(name);
    const std::string bytes = testing::read_file(model_at(name));
    CHECK(some_weights(tenon::keras::read_bytes<layers>(bytes, lenient)) ==
          some_weights(tenon::keras::read<layers>(model_at(name), lenient)));
    CHECK(tenon::keras::read_topology_bytes(bytes).layers.size() ==
          tenon::keras::read_topology(model_at(name)).layers.size());
  }
}

TEST_CASE("Keras takes a config and its weights as bytes") {
  const std::filesystem::path folder = model_at("keras/fixtures/saved/k3-signal-weights");
  const std::string config = testing::read_file(folder / "config.json");
  const std::string weights = testing::read_file(folder / "model.weights.h5");
  tenon::keras::read_options options{.weights = folder / "model.weights.h5",
                                     .allow_missing = true,
                                     .allow_unused = true,
                                     .unknown = tenon::unknown::ignore};
  const std::vector<float> expected =
      some_weights(tenon::keras::read<layers>(folder / "config.json", options));
  options.weights = std::as_bytes(std::span(weights));
  CHECK(some_weights(tenon::keras::read_bytes<layers>(config, options)) == expected);
}

TEST_CASE("TensorFlow reads each encoding from bytes") {
  for (const char* name : {"tensorflow/fixtures/frozen.pb", "tensorflow/fixtures/frozen.pbtxt",
                           "tensorflow/fixtures/frozen.json"}) {
    const std::string bytes = testing::read_file(model_at(name));
    CHECK((tenon::tensorflow::read_graph_bytes(bytes) == tenon::tensorflow::read_graph(model_at(name))));
  }
  const std::string_view text =
      R"(node { name: "x" op: "Placeholder" } node { name: "y" op: "Relu" input: "x" })";
  CHECK(tenon::tensorflow::read_bytes<ops>(text).steps.at(0).name == "y");
}

TEST_CASE("ONNX reads each encoding from bytes, and leaves the weights there") {
  for (const char* name : {"onnx_files/fixtures/every_field.onnx", "onnx_files/fixtures/every_field.txtpb",
                           "onnx_files/fixtures/every_field.json"}) {
    const std::string bytes = testing::read_file(model_at(name));
    CHECK((tenon::onnx::read_model_bytes(bytes) == tenon::onnx::read_model(model_at(name))));
  }
  const std::string bytes = testing::read_file(testing::source("tests/system/docs/fixtures/model.onnx"));
  const auto program =
      tenon::onnx::read_bytes<ops>({bytes.data(), bytes.size()}, {.unknown = tenon::unknown::ignore});
  CHECK(program.steps.size() == 3);
  const auto* first = reinterpret_cast<const char*>(program.constants.at(0).value.bytes.data());
  CHECK((first > bytes.data() && first < bytes.data() + bytes.size()));
}

TEST_CASE("bytes never lead to a file, even in the working folder") {
  const std::string bytes = testing::read_file(model_at("tensorflow/fixtures/model/model.json"));
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(model_at("tensorflow/fixtures/model"));
  std::string message;
  CHECK_NOTHROW(message = testing::message_of([&] { return tenon::tensorflow::read_graph_bytes(bytes); }));
  std::filesystem::current_path(before);
  CHECK(testing::contains(message, "have no folder"));
}
