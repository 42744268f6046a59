#pragma once

// The inputs and outputs of a subgraph: its own, those of a signature, or those that a caller names.

#include <tenon/error.hpp>
#include <tenon/formats/tflite/model.hpp>
#include <tenon/models/tflite/program.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

struct tflite_end {
  std::string_view key;
  std::size_t tensor;
};

/// The signature with this key, or the first for an empty key. Nothing if the model has none.
inline std::optional<tflite_signature> find_tflite_signature(const tflite_model& model,
                                                             std::string_view key) {
  const flat_tables all = model.root().signatures();
  if (key.empty()) return all.empty() ? std::nullopt : std::optional(tflite_signature{all[0]});
  constexpr std::size_t most_shown = 9;
  std::string others;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const tflite_signature candidate{all[i]};
    if (candidate.key() == key) return candidate;
    if (i < most_shown) append_pieces(others, {i == 0 ? "" : ", ", quote(candidate.key())});
  }
  throw error(errc::unknown_name,
              {"no signature has the key ", quote(key), "; the model has ", all.empty() ? "none" : others,
               all.size() > most_shown ? " and more" : ""});
}

class tflite_ends {
 public:
  std::vector<tflite_end> inputs;
  std::vector<tflite_end> outputs;

  tflite_ends(const tflite_subgraph& graph, tflite_budget& budget) : graph_(graph), budget_(budget) {
    inputs = listed(graph.inputs(), "inputs");
    outputs = listed(graph.outputs(), "outputs");
  }

  /// Takes the signature's keys and order. An input that it leaves out must still be given, and comes last.
  void follow(const tflite_signature& signature) {
    const std::vector<tflite_end> own = std::move(inputs);
    inputs = listed(signature.inputs());
    outputs = listed(signature.outputs());
    std::vector<bool> is_listed(graph_.tensor_count());
    for (const tflite_end& input : inputs) is_listed[input.tensor] = true;
    for (const tflite_end& input : own) {
      if (!is_listed[input.tensor]) inputs.push_back(input);
    }
  }

  /// `options` must outlive this.
  void cut(const tflite::read_options& options) {
    for (const std::string& name : options.inputs) {
      const tflite_end fed = named(name);
      const auto is_same = [&](const tflite_end& input) { return input.tensor == fed.tensor; };
      if (std::none_of(inputs.begin(), inputs.end(), is_same)) inputs.push_back(fed);
    }
    std::vector<tflite_end> wanted;
    wanted.reserve(options.outputs.size());
    for (const std::string& name : options.outputs) wanted.push_back(named(name));
    if (!wanted.empty()) outputs = std::move(wanted);
  }

 private:
  std::vector<tflite_end> listed(tflite_indices indices, std::string_view side) {
    budget_.spend(std::uint64_t{indices.size()} * tflite_budget::visit);
    std::vector<tflite_end> ends;
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const std::size_t tensor =
          located_in({.path = side, .index = i}, [&] { return graph_.position_of(indices[i]); });
      ends.push_back({graph_.tensor(tensor).name(), tensor});
    }
    return ends;
  }

  std::vector<tflite_end> listed(const flat_tables& map) {
    budget_.spend(std::uint64_t{map.size()} * tflite_budget::visit);
    std::vector<tflite_end> ends;
    for (std::size_t i = 0; i < map.size(); ++i) {
      const tflite_named_index entry{map[i]};
      ends.push_back({entry.name(),
                      located_in({.path = entry.name()}, [&] { return graph_.position_of(entry.index()); })});
    }
    return ends;
  }

  [[nodiscard]] tflite_end named(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const std::vector<tflite_end>* side : {&outputs, &inputs}) {
      for (const tflite_end& end : *side) {
        if (end.key == name) return end;
        names.push_back(end.key);
      }
    }
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < graph_.tensor_count(); ++i) {
      if (names.emplace_back(graph_.tensor(i).name()) != name) continue;
      if (found) throw error(errc::duplicate, {"several tensors are named ", quote(name)});
      found = i;
    }
    if (!found)
      throw error(errc::unknown_name, {"no tensor is named ", quote(name), suggestion(name, names)});
    return {name, *found};
  }

  const tflite_subgraph& graph_;
  tflite_budget& budget_;
};

}  // namespace tenon::detail
