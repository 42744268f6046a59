// convert [--allow-lossy] IN OUT: copies a file to the format that the extension of OUT names.

#include <tenon/error.hpp>

#include <filesystem>
#include <iostream>
#include <string_view>

#include "convert/graph.hpp"
#include "convert/parameters.hpp"

int main(int argc, char** argv) {
  const bool allow_lossy = argc > 1 && std::string_view(argv[1]) == "--allow-lossy";
  if (argc != (allow_lossy ? 4 : 3)) {
    std::cerr << "usage: convert [--allow-lossy] IN OUT\n"
                 "  graphs: .pbtxt, .pb, .json\n"
                 "  parameters: .dynet, .safetensors, .npy, .json (a TensorFlow.js manifest)\n";
    return 1;
  }
  const std::filesystem::path input = argv[argc - 2];
  const std::filesystem::path output = argv[argc - 1];
  try {
    if (converts_a_graph(input, output)) {
      convert_graph(input, output);
    } else {
      convert_parameters(input, output, allow_lossy);
    }
  } catch (const tenon::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
