#pragma once

// The format's two kinds of B-tree.

#include <tenon/formats/hdf5/fields.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace tenon::detail::h5 {

/// A node of a B-tree of version 1, which lists a group's symbol tables or a dataset's chunks.
struct tree_node {
  std::uint64_t level;  ///< 0 for a leaf.
  fields pairs;         ///< Each is a key and the address of a child.
};

/// A node's level must be one less than its parent's, so a cycle cannot be followed.
inline tree_node visit_node(address_space& space, std::uint64_t address, std::string_view signature,
                            std::size_t key_size, std::optional<std::uint64_t> expected_level,
                            std::string_view what) {
  constexpr std::size_t head_size = 24;
  fields head = space.visit(address, head_size, what);
  head.expect(signature);
  const std::uint64_t level = head.number(1);
  if (level != expected_level.value_or(level)) throw damage(what, "is at the wrong level");
  return {level, space.visit(address + head_size, (key_size + 8) * head.number(2), what)};
}

/// The width of a field whose greatest value is `most`.
inline std::size_t width_for(std::uint64_t most) {
  return static_cast<std::size_t>(71 - std::countl_zero(most | 1U)) / 8;
}

/// A B-tree of version 2, which lists the links or the attributes that lie in a fractal heap.
class btree {
 public:
  btree(address_space& space, std::uint64_t address) : space_(space) {
    fields head = space.visit_checked(address, 34, {"BTHD\0", 5}, what);
    head.bytes(1);  // The kind of record.
    const std::uint64_t node_size = head.number(4);
    record_size_ = head.number(2);
    const auto depth = static_cast<std::size_t>(head.number(2));
    head.bytes(2);  // When nodes split and merge.
    if (record_size_ == 0 || node_size < overhead || depth > deepest)
      throw damage(what, "has impossible sizes");
    find_widths(node_size, depth);
    const std::uint64_t root = head.number(8);
    if (root != no_address) add_node(root, head.number(2), depth);
  }

  /// In no particular order.
  [[nodiscard]] const std::vector<std::string_view>& records() const { return records_; }

 private:
  static constexpr std::string_view what = "a B-tree";
  static constexpr std::uint64_t head_size = 6;
  static constexpr std::uint64_t overhead = head_size + 4;
  static constexpr std::size_t deepest = 32;

  /// A pointer to a child has its address, its count of records and, unless the child is a leaf, the count of
  /// all records under it. Each count is as wide as a full node needs.
  void find_widths(std::uint64_t node_size, std::size_t depth) {
    std::uint64_t most_under = (node_size - overhead) / record_size_;
    count_width_ = width_for(most_under);
    pointer_sizes_.push_back(0);
    for (std::size_t level = 1; level <= depth; ++level) {
      const std::uint64_t pointer = 8 + count_width_ + (level > 1 ? width_for(most_under) : 0);
      if (node_size < overhead + pointer) throw damage(what, "has impossible sizes");
      const std::uint64_t most = (node_size - overhead - pointer) / (record_size_ + pointer);
      most_under = (most + 1) * most_under + most;
      pointer_sizes_.push_back(pointer);
    }
  }

  void add_node(std::uint64_t address, std::uint64_t count, std::size_t level) {
    const std::uint64_t pointer_size = pointer_sizes_[level];
    fields node = space_.visit_checked(address, head_size + count * record_size_ + (count + 1) * pointer_size,
                                       {level == 0 ? "BTLF\0" : "BTIN\0", 5}, what);
    node.bytes(1);  // The kind of record.
    for (std::uint64_t i = 0; i < count; ++i) {
      space_.charge(sizeof(std::string_view));
      records_.push_back(node.bytes(record_size_));
    }
    while (!node.rest().empty()) {
      fields pointer(node.bytes(pointer_size), what);
      const std::uint64_t child = pointer.number(8);
      add_node(child, pointer.number(count_width_), level - 1);
    }
  }

  address_space& space_;
  std::uint64_t record_size_ = 0;
  std::size_t count_width_ = 0;
  std::vector<std::uint64_t> pointer_sizes_;  ///< For each level, from the leaves up.
  std::vector<std::string_view> records_;
};

}  // namespace tenon::detail::h5
