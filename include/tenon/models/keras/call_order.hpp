#pragma once

#include <tenon/graph/order.hpp>
#include <tenon/models/keras/topology.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

/// A model's calls as `depth_first_order` sees them.
struct call_needs {
  const keras::topology& model;

  [[nodiscard]] std::size_t size() const { return model.calls.size(); }
  [[nodiscard]] std::size_t need_count(std::size_t call) const { return model.calls[call].inputs.size(); }
  [[nodiscard]] std::size_t needed(std::size_t call, std::size_t index) const {
    return model.calls[call].inputs[index].call;
  }
  static bool ends_loop(std::size_t /*call*/) { return false; }

  [[nodiscard]] TENON_COLD error cycle(std::span<const std::size_t> circle) const {
    const auto name = [&](std::size_t call) { return excerpt(model.layers[model.calls[call].layer].name); };
    return {errc::cycle,
            text_from({"these layers feed each other in a cycle: ", cycle_text(circle, name)}),
            {.path = name(circle.front())}};
  }
};

/// Puts each call after those that it needs, and otherwise keeps the file's order.
inline void order_calls(keras::topology& model) {
  depth_first_order walk(call_needs{model});
  walk.visit_all();
  std::vector<std::size_t> position(model.calls.size());
  std::vector<keras::topology::call> ordered(model.calls.size());
  std::size_t next = 0;
  for (const std::size_t call : std::move(walk).order()) {
    position[call] = next;
    for (keras::topology::edge& input : model.calls[call].inputs) input.call = position[input.call];
    ordered[next++] = std::move(model.calls[call]);
  }
  model.calls = std::move(ordered);
  for (auto* ports : {&model.inputs, &model.outputs}) {
    for (keras::topology::port& port : *ports) port.source.call = position[port.source.call];
  }
}

}  // namespace tenon::detail
