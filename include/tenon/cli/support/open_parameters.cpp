#include <tenon/cli/support/keras_options.hpp>
#include <tenon/cli/support/open_parameters.hpp>
#include <tenon/json.hpp>
#include <tenon/keras.hpp>
#include <tenon/onnx.hpp>
#include <tenon/params.hpp>
#include <tenon/tensorflow.hpp>

#include <cstdint>
#include <memory>
#include <vector>

namespace {

/// A graph is one message, so its constants are all decoded at once.
tenon::weight_file constants_of(const input_file& input) {
  const tenon::graph_def graph = tenon::tensorflow::read_graph(input.path(), {.limits = input.limits()});
  std::vector<tenon::named_tensor> tensors;
  std::uint64_t total = 0;
  for (const tenon::node_def& node : graph.node) {
    const auto value = node.attr.find("value");
    if (node.op != "Const" || value == node.attr.end() || !value->second.tensor) continue;
    tenon::detail::located_in({.file = path_text(input.path()), .path = node.name}, [&] {
      // A few bytes can ask for a large constant that repeats one value.
      if (value->second.tensor->tensor_content.empty())
        total += tenon::constant_size(*value->second.tensor, {.limits = input.limits()});
      if (total > input.limits().constant_bytes)
        throw tenon::error(tenon::errc::limit, "the graph's constants take more than limits.constant_bytes");
      const auto elements = std::make_shared<tenon::any_tensor>();
      tenon::read_constant(*value->second.tensor, *elements, {.limits = input.limits()});
      tenon::stored_view view = tenon::detail::source_of(*elements);
      view.owner = elements;
      tensors.emplace_back(node.name, view);
    });
  }
  return tenon::weight_file(tensors);
}

}  // namespace

void refuse_plain_json(const input_file& input) {
  static_cast<void>(
      tenon::json::read(input.path(), {.limits = input.limits()}));  // It may be a model's file with a fault.
  throw tenon::error(tenon::errc::wrong_format, "this is a JSON file that lists no tensors",
                     {.file = path_text(input.path())});
}

tenon::weight_file open_parameters(const input_file& input) {
  if (input.content() == tenon::file_kind::json) refuse_plain_json(input);
  if (input.family() == format_family::onnx) return tenon::onnx::open(input.path(), input.options());
  if (input.family() == format_family::keras && input.content() != tenon::file_kind::keras_config)
    return tenon::keras::open_weights(input.path(), keras_options_for(input));
  tenon::open_options options = input.options();
  options.gradients = true;
  return tenon::params::open(input.path(), options);
}

tenon::weight_file open_stored_tensors(const input_file& input) {
  return input.content() == tenon::file_kind::graph_def ? constants_of(input) : open_parameters(input);
}
