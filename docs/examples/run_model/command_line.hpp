#pragma once

#include <tenon/npy.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "tensor.hpp"

namespace app {

struct command_line {
  std::filesystem::path model;
  std::filesystem::path out;
  std::map<std::string, std::filesystem::path> inputs;
  std::vector<std::string> outputs;  ///< Nodes of a graph, in place of its own outputs.
  std::filesystem::path weights;     ///< For a Keras config, in place of its own.
  std::string signature;             ///< Of a TensorFlow Lite model, in place of its first.
};

inline command_line parse_command_line(const std::vector<std::string>& words) {
  const char* usage =
      "usage: run_model MODEL --out DIR [--weights FILE] [--signature KEY] [--output NODE]... "
      "NAME=INPUT.npy...";
  command_line command;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--out") {
      require(++word != words.end(), usage);
      command.out = *word;
    } else if (*word == "--weights") {
      require(++word != words.end(), usage);
      command.weights = *word;
    } else if (*word == "--signature") {
      require(++word != words.end(), usage);
      command.signature = *word;
    } else if (*word == "--output") {
      require(++word != words.end(), usage);
      command.outputs.push_back(*word);
    } else if (command.model.empty()) {
      require(!word->starts_with("--"), usage);
      command.model = *word;
    } else {
      const std::size_t equals = word->find('=');
      require(equals != std::string::npos, usage);
      const auto [input, fresh] = command.inputs.emplace(word->substr(0, equals), word->substr(equals + 1));
      if (!fresh) throw std::runtime_error("the input " + input->first + " is given twice");
    }
  }
  require(!command.model.empty() && !command.out.empty(), usage);
  return command;
}

inline named_tensors read_inputs(const command_line& command) {
  named_tensors inputs;
  for (const auto& [name, path] : command.inputs) tenon::npy::read(path, inputs[name], {.allow_lossy = true});
  return inputs;
}

/// Removes the input `name` from those given. Negative extents of the `declared` shape take any size.
inline tensor take_input(named_tensors& given, const std::string& name,
                         const std::optional<std::vector<std::int64_t>>& declared) {
  auto found = given.extract(name);
  if (!found) throw std::runtime_error("the model needs an input: " + name + "=INPUT.npy");
  const auto fits = [](std::int64_t wanted, std::size_t extent) {
    return wanted < 0 || std::cmp_equal(wanted, extent);
  };
  if (declared && !std::ranges::equal(*declared, found.mapped().shape, fits)) {
    std::string shape;
    for (const std::int64_t extent : *declared)
      shape += (shape.empty() ? "" : ", ") + (extent < 0 ? "any" : std::to_string(extent));
    throw std::runtime_error("the input " + name + " must have the shape [" + shape + ']');
  }
  return std::move(found.mapped());
}

inline void refuse_spare_inputs(const named_tensors& left) {
  if (!left.empty()) throw std::runtime_error("the model has no input " + left.begin()->first);
}

inline void write_outputs(const std::filesystem::path& folder, const named_tensors& outputs) {
  std::map<std::string, const tensor*> files;
  for (const auto& [name, output] : outputs) {
    std::string file = name + ".npy";
    std::ranges::replace_if(file, [](char c) { return c == '/' || c == '\0'; }, '_');
    if (!files.emplace(file, &output).second)
      throw std::runtime_error("two outputs would be written to " + file);
  }
  std::filesystem::create_directories(folder);
  for (const auto& [file, output] : files) tenon::npy::write(folder / file, *output);
}

}  // namespace app
