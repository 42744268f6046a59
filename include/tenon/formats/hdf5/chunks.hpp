#pragma once

// A dataset that is stored as a grid of chunks. A chunk at the edge is stored whole, and any may be absent.

#include <tenon/base/limits.hpp>
#include <tenon/formats/hdf5/btree.hpp>
#include <tenon/formats/hdf5/fields.hpp>
#include <tenon/formats/hdf5/filters.hpp>
#include <tenon/formats/hdf5/object.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::h5 {

/// Empty if it is zero.
inline std::string_view fill_value_of(const object& dataset) {
  constexpr std::uint64_t never = 1;
  const bool is_old = dataset.fill_value.empty();
  fields body(is_old ? dataset.old_fill_value : dataset.fill_value, "a fill value");
  if (body.rest().empty()) return {};
  if (!is_old && body.number(1) < 3) {
    body.bytes(1);  // When space is allocated.
    if (body.number(1) == never || body.number(1) == 0) return {};
  } else if (!is_old) {
    const std::uint64_t flags = body.number(1);
    if ((flags >> 2U & 3U) == never || (flags & 32U) == 0) return {};
  }
  return body.bytes(body.number(4));
}

/// Counts what all the chunked datasets of a file grow by, whether by compression or by absent chunks.
class growth_check {
 public:
  growth_check(std::size_t file_size, const limits& bounds)
      : unclaimed_(file_size), most_(bounds.constant_bytes) {}

  void add(std::uint64_t stored, std::uint64_t decoded) {
    stored = std::min(stored, unclaimed_);  // Datasets may share their chunks.
    unclaimed_ -= stored;
    const std::uint64_t growth = decoded - std::min(decoded, ordinary_deflate_ratio * stored);
    if (growth > most_ - total_)
      throw past_limit("the growth of the chunked datasets", "constant_bytes", most_);
    total_ += growth;
  }

 private:
  std::uint64_t unclaimed_;
  std::uint64_t most_;
  std::uint64_t total_ = 0;
};

class chunk_grid {
 public:
  /// `whole` is the layout that the dataset would have if it were contiguous. It has elements.
  chunk_grid(address_space& space, const object& dataset, const stored_view& whole, pipeline steps)
      : shape_(whole.shape), chunk_(whole), steps_(std::move(steps)), fill_value_(fill_value_of(dataset)) {
    fields layout(dataset.layout, "a dataset's layout");
    layout.bytes(2);
    if (layout.number(1) != shape_.size() + 1) throw damage(what, "have another rank than their dataset");
    const std::uint64_t tree = layout.number(8);
    chunk_.shape = {};
    for (const std::size_t extent : shape_) {
      const auto size = static_cast<std::size_t>(layout.number(4));
      if (size == 0) throw damage(what, "have no size");
      chunk_.shape.push_back(size);
      counts_.push_back((extent - 1) / size + 1);
    }
    chunk_bytes_ = byte_count(chunk_.shape, chunk_.dtype);
    chunk_.strides = strides_of(chunk_.shape, memory_order::row_major);
    const std::size_t width = bits_of(chunk_.dtype) / 8;
    if (fill_value_.empty()) fill_value_.assign(width, '\0');
    if (layout.number(4) != width || fill_value_.size() != width)
      throw damage(what, "have elements of another size than their dataset");
    if (tree != no_address) add_node(space, tree, std::nullopt);
  }

  void count_growth(growth_check& growth) const {
    std::uint64_t stored = 0;
    for (const chunk& each : chunks_) stored += each.bytes.size();
    growth.add(stored, std::max(byte_count(shape_, chunk_.dtype),
                                checked_product(extents{chunks_.size()}, chunk_bytes_)));
  }

  /// The chunks lie in `file`.
  void fill(const stored_file& file, bool skip_checksums, const tensor_target& to) const {
    if (chunks_.size() < element_count(counts_)) {
      stored_view same = chunk_;
      same.shape = shape_;
      same.strides = std::vector<std::size_t>(shape_.size(), 0);
      copy_elements(placed_at(fill_value_.data(), same), to);
    }
    chunk_decoder decoder(steps_, chunk_bytes_, skip_checksums);
    for (const chunk& each : chunks_) {
      const auto offset = static_cast<std::size_t>(each.bytes.data() - file.bytes().data());
      file.copy(offset, each.bytes.size(), decoder.input(each.bytes.size()));
      place(each.number, decoder.decode(each.skipped_filters), to);
    }
  }

 private:
  static constexpr std::string_view what = "the chunks";

  struct chunk {
    std::size_t number;  ///< Its place in the grid, in row-major order.
    std::string_view bytes;
    std::uint32_t skipped_filters;  ///< A bit for each.
  };

  void add_node(address_space& space, std::uint64_t address, std::optional<std::uint64_t> expected_level) {
    const std::size_t key_size = 8 + 8 * (shape_.size() + 1);
    tree_node node =
        visit_node(space, address, "TREE\1", key_size, expected_level, "a node of a B-tree of chunks");
    while (!node.pairs.rest().empty()) {
      const fields key(node.pairs.bytes(key_size), what);
      const std::uint64_t child = node.pairs.number(8);
      node.level == 0 ? add_chunk(space, key, child) : add_node(space, child, node.level - 1);
    }
  }

  void add_chunk(const address_space& space, fields key, std::uint64_t address) {
    const std::uint64_t size = key.number(4);
    const auto skipped = static_cast<std::uint32_t>(key.number(4));
    std::size_t number = 0;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      const std::uint64_t first = key.number(8);
      if (first % chunk_.shape[axis] != 0) throw damage(what, "do not lie on a grid");
      if (first >= shape_[axis]) return;  // The dataset has shrunk.
      number = number * counts_[axis] + static_cast<std::size_t>(first) / chunk_.shape[axis];
    }
    if (!chunks_.empty() && number <= chunks_.back().number) throw damage(what, "are out of order");
    const std::size_t count = steps_.filters.size();
    const bool fits = steps_.applied(filter_id::deflate, skipped, count)
                          ? chunk_bytes_ / greatest_deflate_ratio <= size
                          : steps_.grown(chunk_bytes_, skipped, count) == size;
    if (!fits)
      throw damage(text_from({"a chunk of shape ", chunk_.shape}), text_from({"has ", size, " bytes"}));
    chunks_.push_back({number, space.bytes_at(address, size, "a chunk"), skipped});
  }

  void place(std::size_t number, const char* elements, const tensor_target& whole) const {
    target_box to = box_of(whole);
    for (std::size_t axis = shape_.size(); axis-- > 0; number /= counts_[axis]) {
      const std::size_t first = number % counts_[axis] * chunk_.shape[axis];
      to.first += first * to.strides[axis];
      to.shape = with_axis(to.shape, axis, std::min(chunk_.shape[axis], shape_[axis] - first));
    }
    stored_view inside = chunk_;
    inside.shape = to.shape;
    copy_elements(placed_at(elements, std::move(inside)), to.on_host());
  }

  extents shape_;
  stored_view chunk_;  ///< The layout of one chunk.
  extents counts_;     ///< Of chunks along each axis.
  std::size_t chunk_bytes_ = 0;
  pipeline steps_;
  std::string fill_value_;
  std::vector<chunk> chunks_;
};

}  // namespace tenon::detail::h5
