// Summarizes a model file, or prints a graph as canonical protobuf text.

#include <tenon/graph.hpp>
#include <tenon/pbtxt.hpp>

#include <exception>
#include <filesystem>
#include <functional>
#include <iostream>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "inspect/document_summary.hpp"
#include "inspect/graph_summary.hpp"
#include "inspect/parameters.hpp"
#include "inspect/progress_bar.hpp"

namespace {

tenon::graph_def read_graph(const std::filesystem::path& path) {
  progress_bar bar;
  return tenon::pbtxt::read<tenon::graph_def>(path, {.progress = std::ref(bar)});
}

void summarize(const std::filesystem::path& path) {
  if (is_parameter_file(path)) return inspect_parameters(path);
  try {
    print_summary(read_graph(path));
  } catch (const tenon::error& reason) {
    // A pipe cannot be read a second time.
    if (reason.code() == tenon::errc::syntax || !std::filesystem::is_regular_file(path)) throw;
    print_summary(tenon::pbtxt::read<tenon::pbtxt::document>(path));
    std::cout << "not a graph: " << reason.what() << '\n';
  }
}

void run(const std::vector<std::string_view>& arguments) {
  if (arguments.size() == 2 && arguments[0] == "--pbtxt") {
    std::cout << tenon::pbtxt::to_string(read_graph(arguments[1]));
  } else if (arguments.size() == 1 && !arguments[0].starts_with("--")) {
    summarize(arguments[0]);
  } else {
    throw std::invalid_argument("usage: inspect [--pbtxt] FILE");
  }
  if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
}

}  // namespace

int main(int count, char** arguments) {
  try {
    run({arguments + 1, arguments + count});
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
