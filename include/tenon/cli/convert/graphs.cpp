#include <tenon/cli/convert/graphs.hpp>
#include <tenon/cli/support/progress_bar.hpp>
#include <tenon/codecs/encoding.hpp>
#include <tenon/formats/target.hpp>
#include <tenon/onnx.hpp>
#include <tenon/tensorflow.hpp>

#include <filesystem>
#include <functional>
#include <system_error>

namespace {

/// A TensorFlow.js graph model has both a graph and tensors, so there the output decides. Over itself it
/// stays what it is.
bool converts_a_graph(const input_file& input, const std::filesystem::path& output) {
  if (kind_named_by(output) == tenon::file_kind::graph_def) return true;
  if (input.content() != tenon::file_kind::tfjs_graph_model)
    return input.family() == format_family::tensorflow;
  std::error_code absent;
  return kind_named_by(output) == tenon::file_kind::json &&
         !std::filesystem::equivalent(input.path(), output, absent);
}

bool converts_onnx(const input_file& input, const std::filesystem::path& output) {
  return input.family() == format_family::onnx && tenon::detail::encoding_named_by(output) &&
         kind_named_by(output) != tenon::file_kind::safetensors_index;
}

}  // namespace

bool converts_a_model(const input_file& input, const convert_request& asked) {
  return converts_onnx(input, path_from(asked.output)) || converts_a_graph(input, path_from(asked.output));
}

void convert_model(const input_file& input, const convert_request& asked) {
  const std::filesystem::path output = path_from(asked.output);
  if (asked.makes_changes()) {
    throw tenon::error(
        tenon::errc::unsupported,
        "a whole model is copied as it is; --dtype, --only, --skip, --rename, --shard-size, --set "
        "and --unset need a parameter format as the output",
        {.file = asked.output});
  }
  const bool is_onnx = converts_onnx(input, output);
  if (!asked.force)
    tenon::detail::check_target(output, is_onnx ? tenon::file_kind::onnx : tenon::file_kind::graph_def);
  progress_bar bar;
  if (is_onnx)
    return tenon::detail::copy_onnx_model(input.path(), output,
                                          {.limits = input.limits(), .progress = std::ref(bar)});
  // The weights of a TensorFlow.js model move into its constants.
  tenon::tensorflow::write_graph(
      output,
      tenon::tensorflow::read_graph(input.path(), {.limits = input.limits(), .progress = std::ref(bar)}));
}
