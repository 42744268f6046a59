// Summarizes a model file, prints a graph as canonical protobuf text, or draws a model for Graphviz.

#include <tenon/keras.hpp>
#include <tenon/pbtxt.hpp>
#include <tenon/tensorflow.hpp>

#include <exception>
#include <filesystem>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "inspect/document_summary.hpp"
#include "inspect/graph_drawing.hpp"
#include "inspect/graph_summary.hpp"
#include "inspect/layers_drawing.hpp"
#include "inspect/parameters.hpp"
#include "inspect/progress_bar.hpp"
#include "inspect/statistics.hpp"
#include "model_kind.hpp"

namespace {

struct request {
  std::string_view format;  ///< "--pbtxt", "--dot", or empty for a summary.
  std::filesystem::path statistics;
  std::filesystem::path file;
};

request parse_arguments(const std::vector<std::string_view>& words) {
  const char* usage = "usage: inspect [--dot] [--stats FILE] FILE\n       inspect --pbtxt FILE";
  request asked;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if ((*word == "--pbtxt" || *word == "--dot") && asked.format.empty()) {
      asked.format = *word;
    } else if (*word == "--stats" && word + 1 != words.end()) {
      asked.statistics = *++word;
    } else if (!word->starts_with("--") && asked.file.empty()) {
      asked.file = *word;
    } else {
      throw std::invalid_argument(usage);
    }
  }
  if (asked.file.empty() || (asked.format == "--pbtxt" && !asked.statistics.empty())) {
    throw std::invalid_argument(usage);
  }
  return asked;
}

tenon::graph_def read_graph(const std::filesystem::path& path) {
  progress_bar bar;
  return tenon::tensorflow::read_graph(path, {.progress = std::ref(bar)});
}

tenon::tensorflow::profile read_profile(const request& asked) {
  progress_bar bar;
  return tenon::tensorflow::read_profile(asked.file,
                                         {.statistics = asked.statistics, .progress = std::ref(bar)});
}

/// Says why the file is no graph, unless it is no protobuf text either.
void summarize_document(const std::filesystem::path& path, const tenon::error& reason) {
  // A pipe cannot be read a second time, and only an error in text has a line.
  if (reason.code() == tenon::errc::syntax || reason.where().line == 0 ||
      !std::filesystem::is_regular_file(path)) {
    throw reason;
  }
  print_summary(tenon::pbtxt::read<tenon::pbtxt::document>(path));
  std::cout << "not a graph: " << reason.what() << '\n';
}

void summarize(const request& asked) {
  if (!asked.statistics.empty()) {
    const tenon::tensorflow::profile run = read_profile(asked);
    print_summary(run.graph);
    return print_slowest_nodes(run);
  }
  if (is_parameter_file(asked.file) && kind_of(asked.file) != model_kind::graph)
    return inspect_parameters(asked.file);
  try {
    print_summary(read_profile(asked).graph);
  } catch (const tenon::error& reason) {
    summarize_document(asked.file, reason);
  }
}

void run(const request& asked) {
  if (asked.format == "--pbtxt") {
    std::cout << tenon::pbtxt::to_string(read_graph(asked.file));
  } else if (asked.format != "--dot") {
    summarize(asked);
  } else if (asked.statistics.empty() && kind_of(asked.file) == model_kind::layers) {
    print_dot(draw(tenon::keras::read_topology(asked.file)));
  } else {
    print_dot(draw(read_profile(asked)));
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
}

}  // namespace

int main(int count, char** arguments) {
  try {
    run(parse_arguments({arguments + 1, arguments + count}));
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
