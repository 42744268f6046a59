#pragma once

// Where a new-style group or dataset keeps its links or attributes, once it has more than eight. The heap is
// a table of blocks, whose size doubles from row to row. A block that would be too large is a table itself.

#include <tenon/base/error.hpp>
#include <tenon/formats/hdf5/btree.hpp>
#include <tenon/formats/hdf5/fields.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <string_view>

namespace tenon::detail::h5 {

class fractal_heap {
 public:
  fractal_heap(address_space& space, std::uint64_t address) : space_(space) {
    if (fields(space.bytes_at(address, 9, what).substr(7), what).number(2) != 0)
      throw error(errc::unsupported,
                  {"this HDF5 file has a group whose names are compressed", rewrite_advice});
    fields head = space.visit_checked(address, 142, {"FRHP\0", 5}, what);
    head.bytes(4);  // The sizes of an id and of the filters.
    has_checksums_ = (head.number(1) & 2U) != 0;
    const std::uint64_t largest_object = head.number(4);
    head.bytes(8);  // The next id of a huge object.
    const std::uint64_t huge_tree = head.number(8);
    head.bytes(80);  // Free space and statistics.
    columns_ = head.number(2);
    first_size_ = head.number(8);
    largest_block_ = head.number(8);
    offset_width_ = static_cast<std::size_t>(head.number(2) + 7) / 8;
    head.bytes(2);  // The rows that the table started with.
    const std::uint64_t root = head.number(8);
    const std::uint64_t rows = head.number(2);
    if (!std::has_single_bit(columns_) || !std::has_single_bit(first_size_) || offset_width_ > 8 ||
        rows + log2_of(columns_) + log2_of(first_size_) > 63)
      throw damage(what, "has impossible sizes");
    length_width_ = std::min(width_for(largest_block_ - 1), width_for(largest_object));
    if (root != no_address) rows == 0 ? add_block(root, 0, first_size_) : add_table(root, 0, rows);
    if (huge_tree != no_address) add_huge_objects(huge_tree);
  }

  [[nodiscard]] std::string_view object(std::string_view id) const {
    enum : std::uint64_t { in_a_block = 0x00, huge = 0x10, in_the_id = 0x20 };
    fields parts(id, what);
    const std::uint64_t kind = parts.number(1);
    if ((kind & 0xF0U) == in_the_id) return parts.bytes((kind & 15U) + 1);
    if (kind == huge) {
      const auto found = huge_objects_.find(parts.number(std::min<std::size_t>(parts.rest().size(), 8)));
      if (found != huge_objects_.end()) return found->second;
    } else if (kind == in_a_block) {
      const std::uint64_t offset = parts.number(offset_width_);
      if (const auto after = blocks_.upper_bound(offset); after != blocks_.begin()) {
        fields block(std::prev(after)->second, what);
        block.bytes(offset - std::prev(after)->first);
        return block.bytes(parts.number(length_width_));
      }
    }
    throw damage(what, "lacks one of its objects");
  }

 private:
  static constexpr std::string_view what = "a fractal heap";

  static std::uint64_t log2_of(std::uint64_t power) {
    return static_cast<std::uint64_t>(std::countr_zero(power));
  }

  /// A signature, a version, the heap's address, and the offset in the heap.
  [[nodiscard]] std::size_t head_size() const { return 13 + offset_width_; }

  void add_table(std::uint64_t address, std::uint64_t offset, std::uint64_t rows) {
    fields table = space_.visit_checked(address, head_size() + 8 * rows * columns_, {"FHIB\0", 5}, what);
    table.bytes(8 + offset_width_);
    for (std::uint64_t cell = 0; cell < rows * columns_; ++cell) {
      const std::uint64_t row = cell / columns_;
      const std::uint64_t size = first_size_ << (row == 0 ? 0 : row - 1);
      if (const std::uint64_t child = table.number(8); child != no_address) {
        if (size <= largest_block_) {
          add_block(child, offset, size);
        } else if (row > log2_of(columns_)) {
          add_table(child, offset, row - log2_of(columns_));
        }
      }
      offset += size;
    }
  }

  void add_block(std::uint64_t address, std::uint64_t offset, std::uint64_t size) {
    fields block = space_.visit(address, size, what);
    const std::string_view whole = block.rest();
    block.expect({"FHDB\0", 5});
    block.bytes(8 + offset_width_);
    if (has_checksums_) {
      const std::uint64_t checksum = block.number(4);
      space_.verify(std::string(whole).replace(head_size(), 4, 4, '\0'), checksum, what);
    }
    constexpr std::size_t node_size = 64;
    space_.charge(node_size);
    blocks_[offset] = whole;
  }

  void add_huge_objects(std::uint64_t address) {
    const btree tree(space_, address);
    for (const std::string_view bytes : tree.records()) {
      fields record(bytes, what);
      const std::uint64_t start = record.number(8);
      const std::string_view found = space_.bytes_at(start, record.number(8), what);
      huge_objects_[record.number(8)] = found;
    }
  }

  address_space& space_;
  bool has_checksums_ = false;
  std::uint64_t columns_ = 0;
  std::uint64_t first_size_ = 0;     ///< Of the blocks in the first two rows.
  std::uint64_t largest_block_ = 0;  ///< A larger one is a table.
  std::size_t offset_width_ = 0;     ///< This and the next are of the fields of an id.
  std::size_t length_width_ = 0;
  std::map<std::uint64_t, std::string_view> blocks_;        ///< By their offsets in the heap.
  std::map<std::uint64_t, std::string_view> huge_objects_;  ///< By their ids.
};

}  // namespace tenon::detail::h5
