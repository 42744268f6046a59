// Runs a model on .npy inputs:  run_model MODEL --out DIR [--output NODE]... NAME=INPUT.npy...
//
// tenon reads the files. The tensor type, the layers and the arithmetic are this program's own.

#include <exception>
#include <iostream>

#include "model_kind.hpp"
#include "run_model/command_line.hpp"
#include "run_model/run_graph.hpp"
#include "run_model/run_keras.hpp"

int main(int argc, char** argv) {
  try {
    const app::command_line command = app::parse_command_line({argv + 1, argv + argc});
    if (kind_of(command.model) == model_kind::graph) {
      app::write_outputs(command.out,
                         app::run_graph(command.model, app::read_inputs(command), command.outputs));
    } else {
      app::require(command.outputs.empty(), "--output chooses among the nodes of a graph model");
      app::write_outputs(command.out, app::run_keras(command.model, app::read_inputs(command)));
    }
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
