#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/graph/edge.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// Finds items by their `.name`. It is a flat table with eight bytes a slot. With `std::unordered_map`, cache
/// misses would make each node slower in a large graph than in a small one.
template <class Item>
class name_index {
 public:
  /// How many look-ups early a prefetch should come.
  static constexpr std::size_t ahead = 16;

  name_index() = default;

  /// `items` outlive the table. `repeated(item)` is called for each item whose name an earlier one has.
  name_index(std::span<const Item> items, const auto& repeated)
      : items_(items), slots_(std::bit_ceil(items.size() + items.size() / 2 + 1)) {
    if (items.size() >= vacant) throw error(errc::limit, "a graph has fewer than 2^32 nodes");
    std::vector<std::uint32_t> hashes(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) hashes[i] = hash_of(items[i].name);
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i + ahead < items.size()) prefetch(hashes[i + ahead]);
      slot& place = slots_[probe(hashes[i], [&](const Item& other) { return other.name == items[i].name; })];
      if (place.item == vacant) {
        place = {hashes[i], static_cast<std::uint32_t>(i)};
      } else {
        repeated(items[i]);
      }
    }
  }

  /// The position of the first item of this name; `edge::dangling` if there is none.
  [[nodiscard]] std::size_t find(std::string_view name) const {
    if (items_.empty()) return edge::dangling;
    const slot& place = slots_[probe(hash_of(name), [&](const Item& item) { return item.name == name; })];
    return place.item == vacant ? edge::dangling : place.item;
  }

  /// Starts to load what `find(name)` will need.
  void prefetch(std::string_view name) const { prefetch(hash_of(name)); }

 private:
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};

  struct slot {
    std::uint32_t hash = 0;
    std::uint32_t item = vacant;
  };

  static std::uint32_t hash_of(std::string_view name) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
  }

  void prefetch(std::uint32_t hash) const { prefetch_line(&slots_[hash & (slots_.size() - 1)]); }

  /// The slot of the item that `matches`, or the vacant one where it belongs.
  [[nodiscard]] std::size_t probe(std::uint32_t hash, const auto& matches) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
      if (slots_[i].item == vacant || (slots_[i].hash == hash && matches(items_[slots_[i].item]))) return i;
    }
  }

  std::span<const Item> items_;
  std::vector<slot> slots_;
};

}  // namespace tenon::detail
