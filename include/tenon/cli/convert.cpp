// Copies a model or its tensors to the format that the extension of the output names.

#include <tenon/cli/convert/graphs.hpp>
#include <tenon/cli/convert/option_values.hpp>
#include <tenon/cli/convert/request.hpp>
#include <tenon/cli/convert/tensors.hpp>
#include <tenon/cli/support/input_file.hpp>
#include <tenon/cli/support/run_tool.hpp>

#include <iostream>
#include <string>
#include <utility>
#include <vector>

namespace {

std::string description() {
  return R"(Copies a model or its tensors to another format. The extension of OUT chooses what is written:
  tensors            )" +
         tensor_extensions() + R"(
                     (.safetensors.index.json is safetensors in shards, and .json a TensorFlow.js manifest)
  TensorFlow graphs  .pbtxt, .pb, .json
  ONNX models        .onnx, .txtpb, .json)";
}

std::vector<argument> arguments_for(convert_request& asked) {
  std::vector<argument> arguments{
      positional("IN", asked.input,
                 "A file, known by its content; a model's folder; or - for standard input."),
      positional("OUT", asked.output, "The file to write."),
      {"--dtype", "TYPE", "Stores float and quantized tensors as float16, bfloat16, float32 or float64.",
       [&](const std::string& text) { asked.dtype = float_type_named(text); }},
      {"--shard-size", "SIZE", "Writes shards of at most SIZE, such as 2GB, and their index.",
       [&](const std::string& text) { asked.shard_bytes = byte_size_from(text); }},
      repeated_option("--set", "KEY=VALUE", asked.set,
                      "Sets a value of the metadata. KEY=@FILE takes it from a text file."),
      repeated_option("--unset", "KEY", asked.unset, "Leaves out a value of the metadata."),
      flag("--allow-lossy", asked.allow_lossy,
           "Stores a dtype that the format lacks in one that can change its values."),
      flag("--beyond-ggml", asked.beyond_ggml,
           "Writes a GGUF file that ggml would refuse, as for a name of over 63 bytes."),
      flag("--force", asked.force,
           "Replaces OUT even if it is another kind of file, or values would be lost."),
  };
  for (argument& each : asked.selection.arguments("a name")) arguments.push_back(std::move(each));
  return arguments;
}

int convert(const convert_request& asked, const tenon::open_options& reading) {
  const input_file input(path_from(asked.input), reading);
  if (converts_a_model(input, asked)) {
    convert_model(input, asked);
  } else {
    std::cerr << convert_tensors(input, asked);
  }
  return 0;
}

}  // namespace

int main(int count, char** arguments) {
  convert_request asked;
  return run_tool({arguments, arguments + count},
                  {"convert", description(), arguments_for(asked),
                   [&](const tenon::open_options& reading) { return convert(asked, reading); }});
}
