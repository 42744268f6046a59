#include <tenon/cli/inspect/print_structs.hpp>
#include <tenon/cli/inspect/structs.hpp>

#include <iostream>

void print_structs(const input_file& input, bool weights, bool views) {
  std::cout << (weights || views ? tensor_structs_of(input, views) : structs_of(input));
}
