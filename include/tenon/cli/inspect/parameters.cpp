#include <tenon/cli/inspect/folding.hpp>
#include <tenon/cli/inspect/parameters.hpp>
#include <tenon/cli/scan/entry_reader.hpp>
#include <tenon/cli/support/entry_text.hpp>
#include <tenon/cli/support/printable.hpp>
#include <tenon/cli/support/values_text.hpp>
#include <tenon/config.hpp>
#include <tenon/json.hpp>
#include <tenon/params/index/plain_model.hpp>
#include <tenon/params/values/values.hpp>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <map>
#include <string>
#include <utility>

namespace {

/// All that a line says of an entry but its name and size.
std::string description_of(const tenon::weight_entry& entry) {
  if (!entry.unreadable.empty()) return "unreadable: " + printable(entry.unreadable);
  return type_and_shape_of(entry) + (entry.kind == tenon::weight_kind::lookup ? "  lookup" : "");
}

void print_line(const std::string& name, const tenon::weight_entry& entry, std::size_t count,
                bool stored_as_text) {
  std::cout << printable(name) << "  " << description_of(entry);
  if (entry.unreadable.empty() && !stored_as_text && entry.dtype != tenon::dtype::string)
    std::cout << "  " << bytes_of(entry) << (count == 1 ? " bytes" : " bytes each");
  std::cout << '\n';
}

struct totals {
  std::size_t tensors = 0;
  std::uint64_t elements = 0;
  std::uint64_t bytes = 0;

  void add(const tenon::weight_entry& entry) {
    ++tensors;
    elements += elements_of(entry);
    bytes += bytes_of(entry);
  }
};

void print_totals(const tenon::weight_file& file, bool stored_as_text) {
  totals all;
  std::map<std::string, totals> by_type;
  for (const tenon::weight_entry& entry : file.entries()) {
    if (!entry.unreadable.empty()) continue;
    all.add(entry);
    by_type[type_of(entry)].add(entry);
  }
  std::cout << "tensors: " << file.entries().size() << "\nelements: " << all.elements << '\n';
  if (stored_as_text) return;
  std::cout << "bytes: " << all.bytes << '\n';
  for (const auto& [type, sum] : by_type) {
    std::cout << "  " << type << ": " << counted(sum.tensors, "tensor") << ", "
              << counted(sum.elements, "element") << ", " << counted(sum.bytes, "byte") << '\n';
  }
}

void print_schemes(const tenon::weight_file& file) {
  const auto& plain = tenon::detail::index_of(file).plain;
  if (!plain) return;
  std::map<std::string, std::size_t> counts;
  std::size_t refused = 0;
  std::string reason;
  for (const tenon::detail::grouped_weight& weight : plain->groups(file).weights) {
    if (weight.refusal.empty()) {
      ++counts[std::string(weight.scheme)];
    } else if (refused++ == 0) {
      reason = weight.name + ": " + weight.refusal;
    }
  }
  for (const auto& [scheme, count] : counts)
    std::cout << "quantized: " << counted(count, "weight") << " in " << scheme << '\n';
  if (refused != 0)
    std::cout << "quantized: " << counted(refused, "weight") << " that cannot be decoded, such as "
              << printable(reason) << '\n';
}

void print_misalignment(const tenon::weight_file& file) {
  std::size_t count = 0;
  for (const tenon::weight_entry& entry : file.entries()) count += is_misaligned(file, entry) ? 1U : 0U;
  if (count == 0) return;
  std::cout << "misaligned: the data of " << counted(count, "tensor")
            << ", which a typed view must copy. tenon-convert to a .safetensors file cures that\n";
}

}  // namespace

void print_parameters(const tenon::weight_file& file, bool stored_as_text, bool all) {
  if (all) {
    for (const tenon::weight_entry& entry : file.entries()) print_line(entry.name, entry, 1, stored_as_text);
  } else {
    name_folder names;
    for (const tenon::weight_entry& entry : file.entries()) names.add(entry.name, description_of(entry));
    for (const folded_name& line : std::move(names).fold())
      print_line(line.name, file.entries()[line.first], line.count, stored_as_text);
  }
  print_values(tenon::params::values(file), "metadata ", all);
  print_totals(file, stored_as_text);
  print_schemes(file);
  print_misalignment(file);
}

void summarize_json(const input_file& input, bool all) {
  const tenon::config root = tenon::json::read(input.path(), {.limits = input.limits()});
  std::cout << "a JSON file that holds no model\n";
  if (root.is_object()) print_values(root, "  ", all);
}
