// What `inspect` shows of graphs and layers.

#include <tenon/cli/inspect/document_summary.hpp>
#include <tenon/cli/inspect/graph_drawing.hpp>
#include <tenon/cli/inspect/graph_summary.hpp>
#include <tenon/cli/inspect/layers_drawing.hpp>
#include <tenon/cli/inspect/layers_summary.hpp>
#include <tenon/cli/inspect/models.hpp>
#include <tenon/cli/inspect/onnx_drawing.hpp>
#include <tenon/cli/inspect/onnx_summary.hpp>
#include <tenon/cli/inspect/statistics.hpp>
#include <tenon/cli/inspect/tflite_drawing.hpp>
#include <tenon/cli/inspect/tflite_summary.hpp>
#include <tenon/cli/support/input_file.hpp>
#include <tenon/cli/support/open_parameters.hpp>
#include <tenon/cli/support/progress_bar.hpp>
#include <tenon/keras.hpp>
#include <tenon/onnx.hpp>
#include <tenon/pbtxt.hpp>
#include <tenon/tensorflow.hpp>

#include <filesystem>
#include <functional>
#include <iostream>
#include <optional>

namespace {

tenon::graph_def read_graph(const input_file& input) {
  progress_bar bar;
  return tenon::tensorflow::read_graph(input.path(), {.limits = input.limits(), .progress = std::ref(bar)});
}

tenon::tensorflow::profile read_profile(const input_file& input,
                                        const std::filesystem::path& statistics = {}) {
  progress_bar bar;
  return tenon::tensorflow::read_profile(
      input.path(), {.statistics = statistics, .limits = input.limits(), .progress = std::ref(bar)});
}

tenon::onnx::model_proto read_onnx(const input_file& input) {
  progress_bar bar;
  return tenon::onnx::read_model(input.path(), {.limits = input.limits(), .progress = std::ref(bar)});
}

tenon::onnx::model_proto read_onnx_outline(const input_file& input) {
  progress_bar bar;
  return tenon::detail::read_onnx_outline(input.path(),
                                          {.limits = input.limits(), .progress = std::ref(bar)});
}

tflite_outline read_tflite(const input_file& input) {
  return {tenon::detail::stored_file(input.path()), input.limits()};
}

/// Other protobuf text is summarized as a document, with the reason why it is no graph.
void summarize_graph(const input_file& input) {
  try {
    print_summary(read_profile(input).graph);
  } catch (const tenon::error& reason) {
    if (reason.code() == tenon::errc::syntax || reason.where().line == 0) throw;  // Only text has lines.
    print_summary(tenon::pbtxt::read<tenon::pbtxt::document>(input.path(), {.limits = input.limits()}));
    std::cout << "not a graph: " << reason.what() << '\n';
  }
}

/// A Keras file may hold layers, weights or both, and either is worth showing without the other.
std::optional<tenon::weight_file> summarize_layers(const input_file& input) {
  if (input.content() == tenon::file_kind::keras_config &&
      !tenon::json::read(input.path(), {.limits = input.limits()}).contains("weightsManifest")) {
    print_summary(tenon::keras::read_topology(input.path(), {.limits = input.limits()}));
    return std::nullopt;
  }
  tenon::weight_file weights = open_parameters(input);
  try {
    print_summary(tenon::keras::read_topology(input.path(), {.limits = input.limits()}));
  } catch (const tenon::error& reason) {
    const bool may_lack_layers =
        input.content() == tenon::file_kind::hdf5 || input.content() == tenon::file_kind::keras_index;
    if (!may_lack_layers || reason.code() != tenon::errc::wrong_format)
      std::cout << "no layers: " << reason.what() << '\n';
  }
  return weights;
}

drawing draw_model(const input_file& input) {
  if (input.family() == format_family::onnx) return draw(read_onnx_outline(input));
  if (input.family() == format_family::tflite) return draw(read_tflite(input));
  if (input.family() == format_family::keras || input.content() == tenon::file_kind::json)
    return draw(tenon::keras::read_topology(input.path(), {.limits = input.limits()}));
  return draw(read_profile(input));
}

}  // namespace

std::optional<tenon::weight_file> summarize_model(const input_file& input) {
  if (input.family() == format_family::tensorflow) {
    summarize_graph(input);
    return std::nullopt;
  }
  if (input.family() == format_family::keras) return summarize_layers(input);
  if (input.family() == format_family::onnx) print_summary(read_onnx_outline(input));
  if (input.family() == format_family::tflite) print_summary(read_tflite(input));
  return open_parameters(input);
}

void print_drawing(const input_file& input) { print_dot(draw_model(input)); }

void print_canonical_text(const input_file& input) {
  std::cout << (input.family() == format_family::onnx ? tenon::pbtxt::to_string(read_onnx(input))
                                                      : tenon::pbtxt::to_string(read_graph(input)));
}

void print_timed_run(const input_file& input, const std::filesystem::path& statistics, bool as_drawing) {
  const tenon::tensorflow::profile timed = read_profile(input, statistics);
  if (as_drawing) return print_dot(draw(timed));
  print_summary(timed.graph);
  print_slowest_nodes(timed);
}
