#pragma once

#include <tenon/codecs/pbtxt/edit/alignment.hpp>
#include <tenon/codecs/pbtxt/edit/message_row.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <string>
#include <vector>

namespace tenon::detail::pbtxt {

/// Where an item of the new list goes: at its old position, or beside that of another.
struct spot {
  std::size_t anchor;
  side where;
};

/// Leaves as many items as it can where they are: those of the longest rising run of old positions.
inline std::vector<spot> spots_for(const origins& from) {
  std::vector<std::size_t> ends;  // For each length, the item that ends the best run of that length.
  std::vector<std::size_t> previous(from.size(), new_item);
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (from[i] == new_item) continue;
    const auto end =
        std::partition_point(ends.begin(), ends.end(), [&](std::size_t j) { return from[j] < from[i]; });
    if (end != ends.begin()) previous[i] = end[-1];
    (end == ends.end() ? ends.emplace_back() : *end) = i;
  }
  std::vector<spot> spots(from.size(), {0, side::after});
  spot beside{0, side::after};
  for (std::size_t i = ends.empty() ? new_item : ends.back(); i != new_item; i = previous[i]) {
    spots[i] = {from[i], side::at};
    beside = {from[i], side::before};
  }
  for (spot& one : spots) {
    if (one.where == side::at) {
      beside = {one.anchor, side::after};
    } else {
      one = beside;
    }
  }
  return spots;
}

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
