#pragma once

#include <tenon/models/keras/topology.hpp>
#include <tenon/params/ordered_names.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

/// Puts a dictionary that a sub-model is called with in the order of that model's inputs. A key names an
/// input by the model's own key, or else by its layer. As in Keras, spare items are dropped, and a dictionary
/// that lacks a name stays sorted by key.
TENON_COLD inline void order_by_keys(const keras::topology& callee, keras::topology::call& call) {
  ordered_names given;
  for (std::size_t i = 0; i < call.places.size(); ++i) {
    const std::string& place = call.places[i];
    if (place.starts_with("0.") || place.starts_with("inputs.")) {
      given.add(std::string_view(place).substr(place.find('.') + 1), i);
    } else {
      return;  // Another argument is a tensor too, which the count of inputs will show.
    }
  }
  keras::topology::call ordered;
  for (const keras::topology::port& input : callee.inputs) {
    const auto found = given.find(input.key.empty() ? excerpt(input.name) : input.key);
    if (found == given.end()) return;
    ordered.inputs.push_back(call.inputs[found->second]);
    ordered.places.push_back(call.places[found->second]);
    given.erase(found);
  }
  call.inputs = std::move(ordered.inputs);
  call.places = std::move(ordered.places);
}

}  // namespace tenon::detail
