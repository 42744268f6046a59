#pragma once

#include <tenon/params.hpp>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>

#include "../model_kind.hpp"

/// By its extension; DyNet files have none that is agreed on, and are known by their first word.
inline bool is_parameter_file(const std::filesystem::path& path) {
  const std::string extension = lower_case_extension(path);
  for (const char* known : {".dynet", ".safetensors", ".npy", ".npz", ".json"}) {
    if (extension == known) return true;
  }
  std::string word;
  if (std::filesystem::is_regular_file(path)) std::ifstream(path) >> std::setw(20) >> word;
  return word == "#Parameter#" || word == "#LookupParameter#";
}

/// Lists each tensor's name, dtype and shape, then the metadata and the totals.
inline void inspect_parameters(const std::filesystem::path& path) {
  const tenon::weight_file file = tenon::params::open(path, {.gradients = true});
  std::size_t total = 0;
  for (const tenon::weight_entry& entry : file.entries()) {
    std::cout << entry.name << "  " << tenon::name_of(entry.dtype) << "  [";
    std::size_t elements = 1;
    for (std::size_t axis = 0; axis < entry.shape.size(); ++axis) {
      std::cout << (axis == 0 ? "" : ", ") << entry.shape[axis];
      elements *= entry.shape[axis];
    }
    std::cout << (entry.kind == tenon::weight_kind::lookup ? "]  lookup\n" : "]\n");
    total += elements;
  }
  for (const auto& [key, value] : file.metadata()) std::cout << "metadata " << key << ": " << value << '\n';
  std::cout << "tensors: " << file.entries().size() << "\nelements: " << total << '\n';
}
