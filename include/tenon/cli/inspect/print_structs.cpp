#include <tenon/cli/inspect/print_structs.hpp>
#include <tenon/cli/inspect/structs.hpp>

#include <iostream>

void print_structs(const input_file& input, bool weights) {
  std::cout << (weights ? tensor_structs_of(input) : structs_of(input));
}
