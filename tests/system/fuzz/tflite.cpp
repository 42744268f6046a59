#include <tenon/tflite.hpp>

#include <cstdlib>
#include <string_view>

#include "target.hpp"
#include "unit/models/tflite/ops.hpp"

namespace {

/// The default lets a small file build an index of 100 MB.
constexpr tenon::limits tflite_limits{.header_bytes = 1U << 20U,
                                      .constant_bytes = fuzz::limits.constant_bytes};

void read_tflite_weights(std::string_view input) {
  const tenon::weight_file file =
      tenon::detail::open_tflite(tenon::detail::stored_file::in_memory(input), tflite_limits);
  for (const tenon::weight_entry& entry : file.entries())
    fuzz::attempt([&] { file.read(entry.name, tenon::any_tensor()); });
}

void read_tflite_program(std::string_view input, const tenon::tflite::read_options& options) {
  const auto program = tenon::tflite::read_bytes<lite::ops>(input, options);
  for (const auto& output : program.outputs) {
    if (output.from.node >= program.node_count) std::abort();
    fuzz::attempt([&] { static_cast<void>(program.tensor_at(output.from)); });
  }
  for (const auto& constant : program.constants) tenon::copy(constant.value, tenon::any_tensor());
  for (const auto& step : program.steps) static_cast<void>(program.intermediates_of(step.node));
}

const fuzz::registration tflite("tflite", [](std::string_view input) {
  fuzz::attempt([&] { read_tflite_weights(input); });
  fuzz::attempt([&] { read_tflite_program(input, {.limits = tflite_limits}); });
  fuzz::attempt([&] {
    read_tflite_program(input,
                        {.allow_lossy = true, .unknown = tenon::unknown::ignore, .limits = tflite_limits});
  });
  // These are the custom and quantized ops of options.tflite.
  fuzz::attempt([&] {
    read_tflite_program(input, {.outputs = {"map", "typed_map", "raw", "decoded"}, .limits = tflite_limits});
  });
});

}  // namespace
