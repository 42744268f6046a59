#include <tenon/cli/inspect/print_structs.hpp>
#include <tenon/cli/inspect/structs.hpp>

#include <iostream>

void print_structs(const input_file& input, const tensor_choices& asked) {
  const bool wants_tensors = asked.weights || asked.views || asked.dequantized;
  std::cout << (wants_tensors ? tensor_structs_of(input, asked) : structs_of(input));
}
