// Reads a TensorFlow graph into structs, and its constants into a tensor type of our own.

#include <tenon/graph.hpp>
#include <tenon/pbtxt.hpp>

#include <iostream>
#include <vector>

int main() try {
  for (const tenon::node_def& node :
       tenon::pbtxt::read<tenon::graph_def>("docs/examples/models/affine.pbtxt").node) {
    std::cout << node.name << " = " << node.op;
    if (node.op == "Const") {
      std::vector<float> values;
      tenon::read_constant(*node.attr.at("value").tensor, values);
      for (const float value : values) std::cout << ' ' << value;
    }
    std::cout << '\n';
  }
} catch (const tenon::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
