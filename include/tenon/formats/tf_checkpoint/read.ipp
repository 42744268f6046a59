#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/tf_checkpoint/location.hpp>
#include <tenon/formats/tf_checkpoint/read.hpp>
#include <tenon/formats/tf_checkpoint/records.hpp>
#include <tenon/formats/tf_checkpoint/slices.hpp>
#include <tenon/formats/tf_checkpoint/sorted_table.hpp>
#include <tenon/formats/tf_checkpoint/store.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/params/index/repeat_check.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

namespace tf_checkpoint {

class lister {
 public:
  lister(const stored_file& file, const open_options& options)
      : file_(file), options_(options), table_(file.bytes(), options), repeats_(options.limits) {}

  weight_index list() && {
    table_.for_each([&](std::string_view key, std::string_view value) { take(key, value); });
    if (!header_) throw damaged_index("it has no header");
    store_->ranges.file = file_.name();
    store_->ranges.store = std::make_shared<range_store>(std::move(shards_), std::move(ranges_),
                                                         header_->byte_order, options_.skip_checksums);
    return {.file = file_.name(), .entries = std::move(entries_), .store = store_};
  }

 private:
  /// The header has the empty key, and the key of a slice starts with a zero byte. So both come before any
  /// tensor.
  void take(std::string_view key, std::string_view value) {
    if (!header_) {
      if (!key.empty()) throw damaged_index("it has no header");
      header_ = read_header(value);
      return open_shards();
    }
    if (key <= last_key_) throw damaged_index("its keys are out of order");
    last_key_ = key;
    // Two bytes of a record can make a slice, or an axis of one.
    table_.charge(key.size() + sizeof(weight_entry) + value.size() * sizeof(slice) / 2);
    if (key.starts_with('\0')) {
      slices_.emplace(key, read_record(value));
    } else if (key != "_CHECKPOINTABLE_OBJECT_GRAPH" && !key.ends_with("/.ATTRIBUTES/OBJECT_CONFIG_JSON")) {
      constexpr std::string_view ending = "/.ATTRIBUTES/VARIABLE_VALUE";
      const std::string_view name = key.substr(0, key.size() - (key.ends_with(ending) ? ending.size() : 0));
      located_in({.path = name}, [&] { add_tensor(key, name, read_record(value)); });
    }
  }

  void open_shards() {
    const std::string prefix = path_text(path_from(file_.name()).stem());
    std::uint64_t present = 0;
    for (std::size_t i = 0; i < header_->shards; ++i) {
      shards_.push_back(file_.open_raw_neighbour(shard_name(prefix, i, header_->shards), i, options_.limits));
      present += shards_.back().bytes().size();
    }
    repeats_.set_present(present);
  }

  void add_tensor(std::string_view key, std::string_view name, const record& tensor) {
    const std::optional<dtype> type = to_dtype(tensor.type);
    weight_entry& entry =
        entries_.emplace_back(weight_entry{std::string(name), type.value_or(dtype::float32), tensor.shape});
    tensor_store::place& place = store_->places.emplace_back(tensor_store::place{ranges_.size()});
    if (!type || *type == dtype::string) {
      entry.unreadable =
          type ? "it holds strings"
               : text_from({"it has TensorFlow's dtype number ", static_cast<int>(tensor.type)});
      // Such entries are the state of an iterator or a table, and no weights.
      entry.incidental = type || tensor.type == data_type::DT_VARIANT;
    } else if (tensor.has_too_many_axes) {
      entry.unreadable = "it has more than 16 axes";
    } else if (tensor.slices.empty()) {
      add_range(tensor, *type);
    } else {
      add_slices(key, tensor, *type, place.starts);
    }
  }

  void add_slices(std::string_view key, const record& tensor, dtype type, std::vector<extents>& starts) {
    std::uint64_t left = byte_count(tensor.shape, type);
    std::uint64_t volume = 0;
    for (const slice& part : tensor.slices) {
      table_.charge(key.size());
      const box place = box_within(tensor.shape, part);
      const auto stored = slices_.extract(slice_key(key, part));
      if (!stored) throw damaged_index("it lacks a slice of this tensor", errc::missing);
      if (stored.mapped().shape != place.shape || stored.mapped().type != tensor.type)
        throw damaged_index("a slice has another shape or dtype than its tensor says");
      add_range(stored.mapped(), type);
      starts.push_back(place.start);
      left -= stored.mapped().size;
      volume += scrambled_volume(place);
    }
    if (left != 0 ||
        volume != scrambled_volume({std::vector<std::size_t>(tensor.shape.size()), tensor.shape}))
      throw damaged_index("the slices of this tensor overlap or leave a gap");
  }

  void add_range(const record& stored, dtype type) {
    const std::size_t size = byte_count(stored.shape, type);
    if (stored.size != size)
      throw damaged_index(
          text_from({"the shape ", stored.shape, " takes ", size, " bytes, not ", stored.size}));
    if (stored.shard >= shards_.size())
      throw damaged_index("this tensor lies in a shard that it does not count");
    const auto number = static_cast<std::size_t>(stored.shard);
    const stored_file& shard = shards_[number];
    const std::size_t offset = checked_size(stored.offset);
    if (offset + size > shard.bytes().size())
      throw relocated(truncation("its tensors", offset + size, shard.bytes().size()), {.file = shard.name()});
    repeats_.add(size, size);
    ranges_.push_back({number, shard.bytes().substr(offset, size), stored.masked_crc});
    store_->ranges.entries.push_back({.dtype = type, .shape = stored.shape});
  }

  const stored_file& file_;
  const open_options& options_;
  sorted_table table_;
  repeat_check repeats_;
  std::optional<bundle_header> header_;
  std::string last_key_;
  std::map<std::string, record> slices_;  ///< Those that no tensor has taken yet.
  std::vector<stored_file> shards_;
  std::vector<stored_range> ranges_;
  std::vector<weight_entry> entries_;
  std::shared_ptr<tensor_store> store_ = std::make_shared<tensor_store>();
};

}  // namespace tf_checkpoint

TENON_DECL weight_file open_tf_checkpoint(const stored_file& file, const open_options& options) {
  return file_of(located_in({.file = file.name()}, [&] {
    if (tf_checkpoint::is_index(file.bytes())) return tf_checkpoint::lister(file, options).list();
    reject_foreign_file(file.bytes());
    // An index starts with the empty key.
    if (!std::string_view("\0\0", 2).starts_with(file.bytes().substr(0, 2)))
      throw error(errc::wrong_format, "this is not the index of a TensorFlow checkpoint");
    throw error(errc::truncated,
                "the file is truncated, as by a download that stopped: it lacks the footer that ends "
                "a checkpoint's index");
  }));
}

}  // namespace tenon::detail
