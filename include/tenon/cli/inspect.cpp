// Summarizes a model file, checks or prints its values, writes the structs that load it, prints a graph as
// canonical protobuf text, or draws a model for Graphviz.

#include <tenon/cli/inspect/contents.hpp>
#include <tenon/cli/inspect/models.hpp>
#include <tenon/cli/inspect/parameters.hpp>
#include <tenon/cli/inspect/print_structs.hpp>
#include <tenon/cli/inspect/schema_structs.hpp>
#include <tenon/cli/support/input_file.hpp>
#include <tenon/cli/support/run_tool.hpp>

#include <optional>
#include <string>
#include <vector>

namespace {

struct request {
  std::string file;
  bool all = false;
  bool check = false;
  bool json = false;
  std::optional<std::string> printed;
  bool structs = false;
  tensor_choices tensors;
  std::vector<std::string> import_folders;
  bool dot = false;
  bool pbtxt = false;
  std::optional<std::string> statistics;
};

std::vector<argument> arguments_for(request& asked) {
  return {
      positional("FILE", asked.file,
                 "A file, known by its content; a model's folder; or - for standard input."),
      flag("--all", asked.all, "Lists each layer on its own. With --print: prints every element.")
          .excluding({"--structs", "--dot", "--stats", "--pbtxt"}),
      flag("--check", asked.check,
           "Gives each tensor's figures. Exits with 1 for a NaN, an infinity or a bad checksum.")
          .excluding({"--structs", "--dot", "--stats", "--pbtxt"}),
      flag("--json", asked.json, "Lists the tensors and values as JSON. With --check: adds the figures.")
          .excluding({"--structs", "--dot", "--stats", "--pbtxt"}),
      option("--print", "NAME", asked.printed, "Prints a tensor's elements, or a value of the metadata.")
          .excluding({"--structs", "--dot", "--stats", "--pbtxt", "--check", "--json"}),
      flag("--structs", asked.structs,
           "Prints a C++ header with structs for FILE, and generated::load(path)."),
      flag("--weights", asked.tensors.weights,
           "With --structs: structs for a model's tensors, not its layers or ops.")
          .needing("--structs"),
      flag("--views", asked.tensors.views,
           "With --structs: the tensors point into the file, and are not copied.")
          .needing("--structs"),
      flag("--dequantized", asked.tensors.dequantized,
           "With --structs: a quantized weight is one tensor of floats, not its parts.")
          .needing("--structs"),
      repeated_option("-I", "DIR", asked.import_folders,
                      "With --structs on a .proto file: a folder to look for its imports in.")
          .needing("--structs"),
      flag("--dot", asked.dot, "Draws a Keras, TensorFlow, TensorFlow Lite or ONNX model for Graphviz.")
          .excluding({"--structs"}),
      option("--stats", "RUN", asked.statistics,
             "Adds the times of a TensorFlow run, from its RunMetadata or StepStats.")
          .excluding({"--structs"}),
      flag("--pbtxt", asked.pbtxt, "Prints a TensorFlow graph or an ONNX model as canonical protobuf text.")
          .excluding({"--structs", "--dot", "--stats"}),
  };
}

void show_graph(const request& asked, const input_file& input) {
  if (input.family() == format_family::parameters) {
    throw tenon::error(tenon::errc::wrong_format,
                       "this is " + std::string(name_of(input.content())) + ", which has no graph",
                       {.file = asked.file});
  }
  if (asked.statistics) return print_timed_run(input, path_from(*asked.statistics), asked.dot);
  if (asked.dot) return print_drawing(input);
  print_canonical_text(input);
}

void summarize(const input_file& input, bool all) {
  if (input.content() == tenon::file_kind::json) return summarize_json(input, all);
  if (const auto tensors = summarize_model(input))
    print_parameters(*tensors, input.content() == tenon::file_kind::dynet, all);
}

int inspect(const request& asked, const tenon::open_options& reading) {
  const input_file input(path_from(asked.file), reading);
  if (asked.check) return check_tensors(input, asked.json) ? 0 : 1;
  if (asked.json) {
    print_json_listing(input);
  } else if (asked.printed) {
    print_named(input, *asked.printed, asked.all);
  } else if (asked.structs && is_schema(input)) {
    print_schema_structs(input, asked.import_folders);
  } else if (asked.structs) {
    print_structs(input, asked.tensors);
  } else if (asked.dot || asked.pbtxt || asked.statistics) {
    show_graph(asked, input);
  } else {
    summarize(input, asked.all);
  }
  return 0;
}

}  // namespace

int main(int count, char** arguments) {
  request asked;
  return run_tool(
      {arguments, arguments + count},
      {"inspect", "Summarizes a model, a parameter file or a model's folder.", arguments_for(asked),
       [&](const tenon::open_options& reading) { return inspect(asked, reading); }});
}
