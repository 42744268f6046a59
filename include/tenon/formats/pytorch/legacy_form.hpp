#pragma once

// The form before PyTorch 1.6. Five pickles hold a magic number, a version, facts about the machine, the
// object and the keys of its storages. The storages follow in the order of those keys, each after its count.

#include <tenon/base/limits.hpp>
#include <tenon/base/name_table.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pickle/limits.hpp>
#include <tenon/formats/pytorch/listing.hpp>
#include <tenon/io/zip/records.hpp>
#include <tenon/params/index/stored_file.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::checkpoint {

class legacy_storages final : public storage_table {
 public:
  /// `pickles` has read all five pickles of `file`.
  legacy_storages(std::string_view file, const pickle::machine& pickles, const object& keys)
      : file_(file), end_(pickles.position()) {
    // Only the pickle gives a storage's element size. We need it even for unused storages, to find the next.
    for (const object* id : pickles.persistent_objects()) {
      if (!is_storage(*id)) continue;
      const storage_record record = storage_in(*id);
      if (!keys_.is_repeat(record.key, name_getter(storages_))) storages_.push_back({record.key, record});
    }
    if (keys.kind != kind::list) throw bad_record("lacks the list of its storages");
    for (const object* key : keys.items) place_next(key->text);
  }

  [[nodiscard]] std::optional<storage_place> find(std::string_view key) const override {
    const std::size_t found = keys_.find(key, name_getter(storages_));
    return found == name_table::absent ? std::nullopt : storages_[found].place;
  }

  [[nodiscard]] std::uint64_t bytes() const override { return file_.size(); }

 private:
  struct storage {
    std::string_view name;
    storage_record record;
    std::optional<storage_place> place{};
  };

  static std::size_t width_in(const storage_record& record) {
    if (record.type) return width_of(*record.type);
    if (record.class_name == "QInt32Storage") return 4;
    if (record.class_name.starts_with("QUInt") || record.class_name == "QInt8Storage") return 1;
    throw bad_record(text_from({"has a storage of the unknown class ", quote(record.class_name)}),
                     errc::unsupported);
  }

  void place_next(std::string_view key) {
    const std::size_t found = keys_.find(key, name_getter(storages_));
    if (found == name_table::absent)
      throw bad_record(text_from({"lists the storage ", quote(key), ", but does not use it"}));
    storage& next = storages_[found];
    if (next.place)
      throw bad_record(text_from({"lists the storage ", quote(key), " twice"}), errc::duplicate);
    constexpr std::size_t count_bytes = 8;
    const std::size_t size = checked_product(extents{next.record.count}, width_in(next.record));
    if (const std::size_t present = file_.size() - end_; present < count_bytes + size)
      throw truncation(text_from({"the storage ", quote(key)}), count_bytes + size, present);
    if (const std::uint64_t count = little_endian_at(file_, end_, count_bytes); count != next.record.count) {
      throw bad_record(text_from(
          {"declares ", next.record.count, " elements in the storage ", quote(key), ", which has ", count}));
    }
    next.place = storage_place{.offset = end_ + count_bytes, .size = size};
    end_ += count_bytes + size;
  }

  std::string_view file_;
  std::size_t end_;
  std::vector<storage> storages_;
  name_table keys_;  // Of the storages.
};

/// Reads the first four pickles, and gives the last of them.
inline const object& legacy_root(pickle::machine& pickles) {
  constexpr std::uint64_t only_version = 1001;
  pickles.load();
  if (pickles.load().bits != only_version)
    throw bad_record("has an unknown version of the legacy format", errc::unsupported);
  pickles.load();  // Skip the machine's description: storages are always little-endian.
  return pickles.load();
}

/// The caller has recognized the magic number.
inline void list_legacy(weight_index& index, checkpoint_store& store, const limits& given) {
  // Where the pickles end is not known before they are read, so the whole file counts as present.
  const limits bounds = limits_for_pickle(given, store.file.bytes().size());
  pickle::machine pickles(store.file.bytes(), bounds);
  const object& root = legacy_root(pickles);
  const object& keys = pickles.load();
  listing entries(index, store, limits_for_pickle(given, pickles.position()));
  entries.add(root, pickles, legacy_storages(store.file.bytes(), pickles, keys));
  entries.separate_names();
}

}  // namespace tenon::detail::checkpoint
