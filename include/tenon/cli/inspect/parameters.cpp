#include <tenon/cli/inspect/parameters.hpp>
#include <tenon/cli/inspect/values.hpp>
#include <tenon/cli/support/printable.hpp>
#include <tenon/config.hpp>
#include <tenon/json.hpp>
#include <tenon/params.hpp>

#include <cstddef>
#include <iostream>

namespace {

std::size_t elements_of(const tenon::weight_entry& entry) {
  std::size_t elements = 1;
  for (const std::size_t extent : entry.shape) elements *= extent;
  return elements;
}

/// As the elements are stored, or in memory if the file has them in another form.
std::size_t bytes_of(const tenon::weight_entry& entry) {
  if (entry.blocks == tenon::block_format::none)
    return (elements_of(entry) * tenon::bits_of(entry.dtype) + 7) / 8;
  return elements_of(entry) / tenon::block_values(entry.blocks) * tenon::block_bytes(entry.blocks);
}

void print_entry(const tenon::weight_entry& entry, bool sized) {
  std::cout << printable(entry.name) << "  ";
  if (!entry.unreadable.empty()) {
    std::cout << "unreadable: " << printable(entry.unreadable) << '\n';
    return;
  }
  std::cout << (entry.blocks == tenon::block_format::none ? name_of(entry.dtype) : name_of(entry.blocks))
            << "  [";
  for (std::size_t axis = 0; axis < entry.shape.size(); ++axis)
    std::cout << (axis == 0 ? "" : ", ") << entry.shape[axis];
  std::cout << (entry.kind == tenon::weight_kind::lookup ? "]  lookup" : "]");
  if (sized) std::cout << "  " << bytes_of(entry) << " bytes";
  std::cout << '\n';
}

}  // namespace

void print_parameters(const tenon::weight_file& file, bool stored_as_text) {
  std::size_t elements = 0;
  std::size_t bytes = 0;
  for (const tenon::weight_entry& entry : file.entries()) {
    const bool sized = !stored_as_text && entry.dtype != tenon::dtype::string;
    print_entry(entry, sized);
    if (!entry.unreadable.empty()) continue;
    elements += elements_of(entry);
    if (sized) bytes += bytes_of(entry);
  }
  print_values(tenon::params::values(file), "metadata ");
  std::cout << "tensors: " << file.entries().size() << "\nelements: " << elements << '\n';
  if (!stored_as_text) std::cout << "bytes: " << bytes << '\n';
}

void summarize_json(const input_file& input) {
  const tenon::config root = tenon::json::read(input.path(), {.limits = input.limits()});
  std::cout << "a JSON file that holds no model\n";
  if (root.is_object()) print_values(root, "  ");
}
