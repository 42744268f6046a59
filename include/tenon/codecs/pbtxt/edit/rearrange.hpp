#pragma once

#include <tenon/codecs/pbtxt/edit/message_row.hpp>
#include <tenon/codecs/pbtxt/edit/pairing.hpp>

#include <concepts>
#include <cstddef>
#include <string>
#include <vector>

namespace tenon::detail::pbtxt {

/// Turns the values at `places` into a new list. For its item `i`, `edited(i)` gives the text of an old value
/// and `printed(i)` the printer's text of a new one. With no places, the items go into the empty list
/// `field`.
template <std::invocable<std::size_t> Edited, std::invocable<std::size_t> Printed>
void rearrange(message_row& row, std::size_t field, const std::vector<value_place>& places,
               const origins& from, const Edited& edited, const Printed& printed) {
  const std::vector<spot> spots = spots_for(from);
  std::vector<bool> used(places.size());
  for (std::size_t i = 0; i < from.size(); ++i) {
    const value_place anchor = places.empty() ? value_place{field, 0} : places[spots[i].anchor];
    if (from[i] == new_item) {
      row.insert(anchor, spots[i].where, printed(i));
      continue;
    }
    used[from[i]] = true;
    if (spots[i].where == side::at) {
      row.set(anchor, edited(i));
    } else {
      row.move(places[from[i]], anchor, spots[i].where, edited(i));
    }
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!used[i]) row.remove(places[i]);
  }
}

/// The value of the one field that the printer wrote under the name "v".
inline std::string value_alone(const std::string& printed) {
  return printed.substr(printed.starts_with("v:") ? 3 : 2);
}

}  // namespace tenon::detail::pbtxt
