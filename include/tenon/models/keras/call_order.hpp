#pragma once

#include <tenon/models/keras/topology.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

struct open_call {
  std::size_t call;
  std::size_t next_input;
};

/// `chain` ends in a call that needs `first`, which is earlier in it.
inline error cycle_of_calls(const keras::topology& model, std::span<const open_call> chain,
                            std::size_t first) {
  constexpr std::size_t most_shown = 10;
  const auto name_of_call = [&](std::size_t call) {
    return excerpt(model.layers[model.calls[call].layer].name);
  };
  std::string circle = name_of_call(first);
  for (std::size_t shown = 0; chain.back().call != first; chain = chain.first(chain.size() - 1)) {
    if (++shown <= most_shown)
      circle += " -> " + (shown == most_shown ? "..." : name_of_call(chain.back().call));
  }
  return {errc::cycle,
          "these layers feed each other in a cycle: " + circle + " -> " + name_of_call(first),
          {.path = name_of_call(first)}};
}

/// Puts each call after those that it needs, and otherwise keeps the file's order. Without recursion, since a
/// chain may be as long as the model.
inline void order_calls(keras::topology& model) {
  constexpr std::size_t unseen = ~std::size_t{0};
  constexpr std::size_t waiting = unseen - 1;
  std::vector<std::size_t> position(model.calls.size(), unseen);
  std::vector<keras::topology::call> ordered;
  ordered.reserve(model.calls.size());
  std::vector<open_call> chain;
  const auto require = [&](std::size_t call) {
    if (position[call] == waiting) throw cycle_of_calls(model, chain, call);
    if (position[call] != unseen) return;
    position[call] = waiting;
    chain.push_back({call, 0});
  };
  for (std::size_t start = 0; start < model.calls.size(); ++start) {
    for (require(start); !chain.empty();) {
      keras::topology::call& call = model.calls[chain.back().call];
      if (chain.back().next_input < call.inputs.size()) {
        require(call.inputs[chain.back().next_input++].call);
        continue;
      }
      for (keras::topology::edge& input : call.inputs) input.call = position[input.call];
      position[chain.back().call] = ordered.size();
      ordered.push_back(std::move(call));
      chain.pop_back();
    }
  }
  model.calls = std::move(ordered);
  for (auto* ports : {&model.inputs, &model.outputs}) {
    for (keras::topology::port& port : *ports) port.source.call = position[port.source.call];
  }
}

}  // namespace tenon::detail
