#pragma once

#include <tenon/error.hpp>
#include <tenon/graph/edge.hpp>
#include <tenon/models/tensorflow/schema/node_def.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_COLD inline error node_error(errc code, const node_def& node, std::string message) {
  return {code, std::move(message), {.path = excerpt(node.name)}};
}

/// Finds nodes by name. It is flat, eight bytes a slot, because the cache misses of a `std::unordered_map`
/// make a large graph cost more for each node than a small one.
class node_table {
 public:
  explicit node_table(std::span<const node_def> nodes)
      : nodes_(nodes), slots_(std::bit_ceil(nodes.size() + nodes.size() / 2 + 1)) {
    if (nodes.size() >= vacant) throw error(errc::limit, "a graph has fewer than 2^32 nodes");
    std::vector<std::uint32_t> hashes(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) hashes[i] = hash_of(nodes[i].name);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (i + ahead < nodes.size()) prefetch(hashes[i + ahead]);
      slot& place =
          slots_[probe(hashes[i], [&](const node_def& other) { return other.name == nodes[i].name; })];
      if (place.node != vacant) throw node_error(errc::duplicate, nodes[i], "two nodes have this name");
      place = {hashes[i], static_cast<std::uint32_t>(i)};
    }
  }

  /// `edge::dangling` if there is none.
  [[nodiscard]] std::size_t find(std::string_view name) const {
    const slot& place = slots_[probe(hash_of(name), [&](const node_def& node) { return node.name == name; })];
    return place.node == vacant ? edge::dangling : place.node;
  }

  /// Starts to load what `find(name)` will need.
  void prefetch(std::string_view name) const { prefetch(hash_of(name)); }

  /// How many nodes early a prefetch should come.
  static constexpr std::size_t ahead = 16;

 private:
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};

  struct slot {
    std::uint32_t hash = 0;
    std::uint32_t node = vacant;
  };

  static std::uint32_t hash_of(std::string_view name) {
    return static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
  }

  void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }

  /// The slot of the node that `matches`, or the vacant one where it belongs.
  [[nodiscard]] std::size_t probe(std::uint32_t hash, const auto& matches) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
      if (slots_[i].node == vacant || (slots_[i].hash == hash && matches(nodes_[slots_[i].node]))) return i;
    }
  }

  std::span<const node_def> nodes_;
  std::vector<slot> slots_;
};

}  // namespace tenon::detail
