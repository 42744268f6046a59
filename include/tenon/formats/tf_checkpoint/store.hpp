#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/tf_checkpoint/crc32c.hpp>
#include <tenon/params/index/checksums.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/tensor.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::tf_checkpoint {

/// The elements of a tensor or of a slice, in a shard.
struct stored_range {
  std::size_t shard = 0;
  std::string_view bytes{};
  std::uint32_t masked_crc = 0;
};

/// Each entry is one range of a shard.
class range_store final : public weight_store, public checksum_list {
 public:
  range_store(std::vector<stored_file> shards, std::vector<stored_range> ranges, std::endian byte_order,
              bool skip_checksums)
      : checksum_list(ranges.size()),
        shards_(std::move(shards)),
        ranges_(std::move(ranges)),
        byte_order_(byte_order),
        skip_checksums_(skip_checksums) {}

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& entry) const override {
    return placed_at(ranges_[index].bytes.data(), layout_of(entry, byte_order_));
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    const stored_range& range = ranges_[index];
    if (range.bytes.empty()) return {};
    const stored_file& shard = shards_[range.shard];
    return {.file = &shard,
            .order = shard.offset_of(range.bytes.data()),
            .checksums = skip_checksums_ ? nullptr : this,
            .checksum = index};
  }

  [[nodiscard]] std::string_view covered(std::size_t number) const override { return ranges_[number].bytes; }

  [[nodiscard]] std::uint32_t continued(std::uint32_t before, std::string_view bytes) const override {
    return crc::crc32c_of(bytes, before);
  }

  [[nodiscard]] std::uint32_t share(std::uint32_t piece, std::size_t after) const override {
    return crc::after_zeros<crc::castagnoli>(piece, after);
  }

  void judge(std::size_t number, std::uint32_t found) const override {
    if (crc::masked(found) != ranges_[number].masked_crc)
      throw error(errc::syntax,
                  "this tensor is damaged: it fails its CRC check; .skip_checksums reads it anyway");
  }

 private:
  std::vector<stored_file> shards_;
  std::vector<stored_range> ranges_;
  std::endian byte_order_;
  bool skip_checksums_;
};

/// Each entry is one of the entries of `ranges`, or is put together from several.
struct tensor_store final : weight_store {
  struct place {
    std::size_t first = 0;          ///< Among the ranges.
    std::vector<extents> starts{};  ///< Of each slice. Empty for a tensor that is stored whole.
  };

  weight_index ranges;
  std::vector<place> places;

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& entry) const override {
    return places[index].starts.empty() ? ranges.store->in_place(places[index].first, entry) : std::nullopt;
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    const place& at = places[index];
    return at.starts.empty() && at.first < ranges.entries.size() ? ranges.store->origin(at.first)
                                                                 : entry_origin();
  }

  void fill(std::size_t index, const weight_entry& /*entry*/, const tensor_target& to) const override {
    const target_box whole = box_of(to);
    std::size_t range = places[index].first;
    for (const extents& start : places[index].starts) {
      if (const extents& shape = ranges.entries[range].shape; element_count(shape) != 0)
        read_entry(ranges, range, whole.piece(start, shape));
      ++range;
    }
  }
};

}  // namespace tenon::detail::tf_checkpoint
