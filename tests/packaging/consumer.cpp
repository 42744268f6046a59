// A stranger's first program: it reads a graph and pads one of its constants.

#include <tenon/graph.hpp>
#include <tenon/pad.hpp>
#include <tenon/pbtxt.hpp>

#include <iostream>
#include <vector>

int main() {
  const auto graph = tenon::pbtxt::parse<tenon::graph_def>(R"(
    node { attr { key: "value" value { tensor { dtype: DT_INT32 tensor_shape { dim { size: 2 } } int_val: [1, 2] } } } }
  )");
  std::vector<int> values;
  tenon::read_constant(*graph.node.at(0).attr.at("value").tensor, values);
  tenon::pad_into(std::vector(values), values, {.begin = {1}, .end = {2}, .mode = tenon::pad_mode::edge});
  std::cout << TENON_VERSION_MAJOR << '.' << TENON_VERSION_MINOR << '.' << TENON_VERSION_PATCH;
  for (const int value : values) std::cout << ' ' << value;
  std::cout << '\n';
}
