// convert IN OUT: copies a file to the format that the extension of OUT names.

#include <tenon/error.hpp>

#include <iostream>

#include "convert/graph.hpp"
#include "convert/parameters.hpp"

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: convert IN OUT\n"
                 "  graphs: .pbtxt, .pb, .json\n"
                 "  parameters: .dynet, .safetensors, .npy, .json (a TensorFlow.js manifest)\n";
    return 1;
  }
  try {
    (converts_a_graph(argv[1], argv[2]) ? convert_graph : convert_parameters)(argv[1], argv[2]);
  } catch (const tenon::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
