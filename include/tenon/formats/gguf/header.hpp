#pragma once

// Reads the header of one file. layout.hpp has its grammar.

#include <tenon/base/sizes.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/gguf/cursor.hpp>
#include <tenon/formats/gguf/layout.hpp>
#include <tenon/formats/gguf/read.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/params/index/byte_range.hpp>
#include <tenon/params/index/stored_file.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// No flag gives the byte order. Versions are small, so a big-endian one starts with zeros.
inline std::endian gguf_byte_order(std::string_view bytes) {
  if (!bytes.starts_with(gguf_magic)) {
    reject_foreign_text(bytes);
    throw error(errc::wrong_format, "this is not a GGUF file: it does not start with \"GGUF\"");
  }
  return bytes.substr(gguf_magic.size()).starts_with('\0') ? std::endian::big : std::endian::little;
}

inline std::string unknown_gguf_type(std::uint64_t id) {
  const std::string type = text_from({"its GGUF type ", id});
  if (id == 9 || id == 15)
    return text_from({type, id == 9 ? " (Q8_1)" : " (Q8_K)", " is ggml's own, for activations"});
  const bool withdrawn = id < gguf_tensor_types.back().id;
  return type + (withdrawn ? " has been withdrawn from the format" : " is unknown to this version of tenon");
}

/// This runs once per file, so it is optimized for size. The only hot loop is in the cursor.
class gguf_header_parser {
 public:
  /// Adds the tensors of the store's last file to the store and to `entries`.
  gguf_header_parser(const limits& bounds, std::vector<weight_entry>& entries, raw_store& store)
      : bytes_(store.files.back().bytes()),
        pairs_{.byte_order = gguf_byte_order(bytes_)},
        in_(bytes_, pairs_.byte_order, bounds),
        entries_(entries),
        store_(store) {}

  gguf_pairs parse() && {
    in_.bytes(gguf_magic.size());
    if (const std::uint64_t version = in_.number(4); version != 2 && version != 3) {
      throw error(errc::unsupported,
                  {"this is GGUF version ", version, ", and tenon reads versions 2 and 3"});
    }
    const std::uint64_t tensor_count = in_.number(8);
    read_pairs(in_.number(8));
    alignment_ = pairs_.alignment();
    read_tensors(tensor_count);
    place_tensors();
    return std::move(pairs_);
  }

 private:
  void read_pairs(std::uint64_t count) {
    constexpr std::size_t least_pair_bytes = 13;
    in_.require(count, least_pair_bytes, "keys");
    for (; count != 0; --count) {
      const std::string_view key = in_.string();
      located_in({.path = key}, [&] {
        const gguf::value_type type = in_.type();
        pairs_.list.push_back({key, type, in_.value(type)});
      });
    }
    pairs_.require_distinct_keys();
  }

  void read_tensors(std::uint64_t count) {
    constexpr std::size_t least_tensor_bytes = 24;
    in_.require(count, least_tensor_bytes, "tensors");
    // An entry is ten times as large as its record, so never reserve more than a real model needs.
    if (entries_.empty()) entries_.reserve(std::min<std::size_t>(capped_size(count), 4096));
    for (; count != 0; --count) {
      const std::string_view name = in_.string();
      located_in({.path = name},
                 [&] { read_tensor(entries_.emplace_back(weight_entry{std::string(name)})); });
    }
  }

  void read_tensor(weight_entry& entry) {
    const std::uint64_t rank = in_.number(4);
    in_.require(rank, 8, "extents");
    for (std::uint64_t axis = 0; axis < rank; ++axis) entry.shape.push_back(in_.number(8));
    entry.shape = reversed(entry.shape);
    const std::size_t size = apply_type(in_.number(4), entry);
    const std::uint64_t offset = in_.number(8);
    if (offset % alignment_ != 0) {
      throw error(errc::syntax, {"the offset ", offset, " is not a multiple of the alignment, ", alignment_});
    }
    ranges_.push_back({offset, size, entries_.size() - 1});
  }

  /// Gives the size of the data, or 0 if the type leaves it unknown.
  std::size_t apply_type(std::uint64_t id, weight_entry& entry) const {
    // A caller may compute the entry's size as floats, so that must not overflow either.
    checked_product(entry.shape, sizeof(float));
    for (const gguf_tensor_type& stored : gguf_tensor_types) {
      if (stored.id != id) continue;
      entry.dtype = stored.type;
      entry.blocks = stored.blocks;
      if (stored.blocks != block_format::none && pairs_.byte_order == std::endian::big) {
        entry.unreadable =
            text_from({"it has ", name_of(stored.blocks),
                       " blocks in a big-endian file, and writers disagree on the byte order of those"});
      }
      return gguf_data_bytes(entry.shape, stored);
    }
    entry.unreadable = unknown_gguf_type(id);
    return 0;
  }

  /// A file may end before the padding after its header or its last tensor.
  void place_tensors() {
    const auto header_size = static_cast<std::size_t>(in_.position() - bytes_.data());
    const std::size_t start = std::min(header_size + gguf_padding(header_size, alignment_), bytes_.size());
    const std::size_t present = bytes_.size() - start;
    for (const byte_range& range : ranges_) {
      const std::size_t available = range.size == 0 ? present + gguf_padding(present, alignment_) : present;
      if (range.offset > available) {
        throw error_at(place_of(range), errc::truncated,
                       {"the file is truncated or damaged: this tensor starts at byte ", range.offset,
                        " of the data, which has ", present});
      }
      if (range.size > available - range.offset)
        throw relocated(truncation("this tensor", range.size, available - range.offset), place_of(range));
      store_.places.push_back(
          {store_.files.size() - 1, start + std::min(capped_size(range.offset), present)});
    }
    refuse_overlaps();
  }

  void refuse_overlaps() {
    sort_ranges(ranges_);
    const byte_range* previous = nullptr;
    for (const byte_range& range : ranges_) {
      if (range.size == 0) continue;
      if (previous != nullptr && range.offset < previous->offset + previous->size) {
        throw error_at(place_of(range), errc::syntax,
                       {"this tensor overlaps ", quote(entries_[previous->entry].name)});
      }
      previous = &range;
    }
  }

  [[nodiscard]] error_place place_of(const byte_range& range) const {
    return {.path = entries_[range.entry].name};
  }

  std::string_view bytes_;
  gguf_pairs pairs_;
  gguf_cursor in_;
  std::vector<weight_entry>& entries_;
  raw_store& store_;
  std::size_t alignment_ = 1;
  std::vector<byte_range> ranges_;
};

}  // namespace tenon::detail
