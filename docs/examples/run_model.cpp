// Runs a model on .npy inputs:
//   run_model MODEL --out DIR [--weights FILE] [--signature KEY] [--output NODE]... NAME=INPUT.npy...
//
// tenon reads the files. The tensor type, the layers and the arithmetic are this program's own.

#include <tenon/identify.hpp>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <iostream>
#include <string>

#include "run_model/command_line.hpp"
#include "run_model/run_graph.hpp"
#include "run_model/run_keras.hpp"
#include "run_model/run_onnx.hpp"
#include "run_model/run_tflite.hpp"

namespace {

enum class framework { keras, tensorflow, onnx, tflite };

framework framework_of(const std::filesystem::path& model) {
  switch (tenon::identify(model)) {
    case tenon::file_kind::onnx:
      return framework::onnx;
    case tenon::file_kind::tflite:
      return framework::tflite;
    case tenon::file_kind::graph_def:
    case tenon::file_kind::tfjs_graph_model:
    case tenon::file_kind::protobuf_text:
    case tenon::file_kind::saved_model:
    case tenon::file_kind::caffe:
    case tenon::file_kind::sentencepiece:
      return framework::tensorflow;
    case tenon::file_kind::unknown:
    case tenon::file_kind::protobuf_binary:
    case tenon::file_kind::empty:
    case tenon::file_kind::stream:
      // The reader that the name suggests reads it, or says what is wrong.
      if (model.extension() == ".onnx") return framework::onnx;
      if (model.extension() == ".tflite") return framework::tflite;
      return model.extension() == ".pb" || model.extension() == ".pbtxt" ? framework::tensorflow
                                                                         : framework::keras;
    default:
      return framework::keras;
  }
}

/// This program's own messages quote names from the model, which may hold a terminal's escape sequences.
std::string printable(std::string message) {
  std::replace_if(message.begin(), message.end(), [](unsigned char c) { return c != '\n' && c < ' '; }, '?');
  return message;
}

app::named_tensors run(const app::command_line& command) {
  const framework kind = framework_of(command.model);
  app::require(command.signature.empty() || kind == framework::tflite,
               "--signature goes with a .tflite model");
  if (kind == framework::keras) {
    app::require(command.outputs.empty(), "--output chooses among the nodes of a graph model");
    return app::run_keras(command.model, app::read_inputs(command), command.weights);
  }
  app::require(command.weights.empty(), "--weights goes with a Keras config");
  if (kind == framework::tflite)
    return app::run_tflite(command.model, app::read_inputs(command), command.outputs, command.signature);
  const auto run_graph = kind == framework::onnx ? app::run_onnx : app::run_graph;
  return run_graph(command.model, app::read_inputs(command), command.outputs);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const app::command_line command = app::parse_command_line({argv + 1, argv + argc});
    app::write_outputs(command.out, run(command));
  } catch (const std::exception& failure) {
    std::cerr << printable(failure.what()) << '\n';
    return 1;
  }
}
