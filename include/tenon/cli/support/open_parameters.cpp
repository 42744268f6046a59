#include <tenon/cli/support/keras_options.hpp>
#include <tenon/cli/support/open_parameters.hpp>
#include <tenon/json.hpp>
#include <tenon/keras.hpp>
#include <tenon/onnx.hpp>
#include <tenon/params.hpp>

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
