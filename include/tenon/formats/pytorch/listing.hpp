#pragma once

// Makes the entries of a checkpoint, each checked against its storage.

#include <tenon/base/limits.hpp>
#include <tenon/base/name_table.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pytorch/dtypes.hpp>
#include <tenon/formats/pytorch/pickle_machine.hpp>
#include <tenon/formats/pytorch/quantized.hpp>
#include <tenon/formats/pytorch/store.hpp>
#include <tenon/formats/pytorch/tensor_record.hpp>
#include <tenon/formats/pytorch/walk.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/repeat_check.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/tensor/quantized/views.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::checkpoint {

/// The storages of one form of file.
class storage_table {
 public:
  virtual ~storage_table() = default;

  [[nodiscard]] virtual std::optional<storage_place> find(std::string_view key) const = 0;

  /// The total size of the storages.
  [[nodiscard]] virtual std::uint64_t bytes() const = 0;
};

class listing {
 public:
  listing(weight_index& index, checkpoint_store& store, const limits& bounds)
      : index_(index), store_(store), bounds_(bounds) {
    index.values = values_;
  }

  /// Adds what `root` holds. `pickles` owns it.
  void add(const object& root, const pickle::machine& pickles, const storage_table& storages,
           const script_classes& classes = {}) {
    add_named(root, "", pickles, storages, classes);
  }

  /// Adds TorchScript's tuple of constants, which its code calls `CONSTANTS.c0` and so on.
  void add_constants(const object& root, const pickle::machine& pickles, const storage_table& storages) {
    if (root.items.empty()) return;
    const std::size_t first = index_.entries.size();
    add_named(root, "CONSTANTS.c", pickles, storages, {});
    for (std::size_t i = first; i < index_.entries.size(); ++i) index_.entries[i].incidental = true;
  }

  /// For a form that describes its tensors without a pickle. Call `use` before `add_record`.
  void use(const storage_table& storages) { repeats_.set_present(storages.bytes()); }

  weight_entry& add_record(std::string name, tensor_record record, const storage_table& storages) {
    weight_entry& entry = index_.entries.emplace_back(weight_entry{std::move(name)});
    describe(record, storages, entry, store_.places.emplace_back());
    return entry;
  }

  /// Call it last. The keys 1 and "1" give the same name, which is an error for two weights. An incidental
  /// entry is not worth refusing the file for, so it gets its position added to its name.
  void separate_names() {
    std::vector<weight_entry>& entries = index_.entries;
    if (std::none_of(entries.begin(), entries.end(),
                     [](const weight_entry& each) { return each.incidental; }))
      return;
    std::vector<std::string_view> taken;
    name_table table;
    const auto take = [&](std::string_view name) {
      if (table.is_repeat(name, [&](std::size_t i) { return taken[i]; })) return false;
      taken.push_back(name);
      return true;
    };
    for (const weight_entry& entry : entries) {
      if (!entry.incidental) take(entry.name);
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
      while (entries[i].incidental && !take(entries[i].name)) append_pieces(entries[i].name, {"#", i});
    }
  }

 private:
  void add_named(const object& root, std::string_view prefix, const pickle::machine& pickles,
                 const storage_table& storages, const script_classes& classes) {
    repeats_.set_present(storages.bytes());
    index_.entries.reserve(index_.entries.size() + pickles.persistent_objects().size());
    store_.places.reserve(index_.entries.capacity());
    walk tensors(root, prefix, pickles.object_count(), classes, bounds_, *values_);
    while (const object* tensor = tensors.next_tensor()) {
      index_.nameless = tensor == &root;
      weight_entry& entry =
          index_.entries.emplace_back(weight_entry{index_.nameless ? "tensor" : tensors.name()});
      entry.incidental = pickle::is_numpy_array(*tensor);
      located_in({.path = entry.name}, [&] {
        tensor_record record;
        tensor_reader(record).read(*tensor);
        describe(record, storages, entry, store_.places.emplace_back());
        if (record.scaling != nullptr && entry.unreadable.empty())
          add_scales(*record.scaling, storages, entry);
      });
    }
  }

  void describe(tensor_record& record, const storage_table& storages, weight_entry& entry,
                tensor_place& place) {
    const std::size_t size = checked_product(record.shape, width_of(record.type));
    entry.dtype = record.cast.value_or(record.type);
    entry.shape = record.shape;
    entry.unreadable = std::move(record.unreadable);
    if (!entry.unreadable.empty()) return;

    if (record.array) {
      place.array = std::make_unique<pickle::numpy_numbers>(*record.array);
      entry.order = order_of(record.array->layout);
      return repeats_.add(size, size);
    }
    place.storage = storage_of(record.storage, storages);
    if (size != 0) {
      const std::size_t span = elements_spanned(record.shape, record.strides);
      place.offset = first_byte(record, span);
      repeats_.add(size, span * width_of(record.type));
    }
    if (const auto order = dense_order(record.shape, record.strides)) {
      entry.order = *order;
    } else {
      place.strides = record.strides;
    }
    place.conjugated = record.conjugated && facts_of(record.type).kind == dtype_kind::complex;
    place.negated = record.negated;
    entry.unreadable = obstacle(entry, place);
    if (is_packed(entry.dtype) && entry.unreadable.empty()) entry.shape = in_values(entry.shape);
  }

  /// Makes the last entry, which has been described as its integers, stand for their values.
  void add_scales(const object& scaling, const storage_table& storages, weight_entry& entry) {
    const auto numbers_of = [&](const object& tensor) { return floats_in(tensor, storages); };
    entry.quantization = std::make_shared<quantization>(quantization_in(scaling, entry.dtype, numbers_of));
    const std::size_t size = sizeof(float) * entry.quantization->scales.size();
    repeats_.add(size, size);  // Many tensors may share one long list of scales.
    check_quantization(*entry.quantization, entry.shape);
    entry.dtype = dtype::float32;
  }

  /// The elements of a tensor that is no entry.
  std::vector<float> floats_in(const object& tensor, const storage_table& storages) {
    tensor_record record;
    tensor_reader(record).read(tensor);
    weight_entry entry;
    describe(record, storages, entry, store_.places.emplace_back());
    if (!entry.unreadable.empty()) throw bad_record("has scales that cannot be read: " + entry.unreadable);
    const std::size_t position = store_.places.size() - 1;
    verify_checksum(store_.origin(position));
    std::vector<float> numbers(element_count(entry.shape));
    store_.fill(position, entry, {numbers.data(), dtype::float32, entry.shape});
    store_.places.pop_back();
    return numbers;
  }

  static storage_place storage_of(const storage_record& storage, const storage_table& storages) {
    const std::optional<storage_place> place = storages.find(storage.key);
    if (!place) throw bad_record(text_from({"lacks the storage ", quote(storage.key)}), errc::missing);
    if (storage.count > place->size / width_of(*storage.type)) {
      throw bad_record(
          text_from({"declares ", storage.count, " elements of ", name_of(*storage.type), " in the storage ",
                     quote(storage.key), ", which has ", place->size, " bytes"}));
    }
    return *place;
  }

  /// Checks that the `span` elements from the tensor's offset are in its storage.
  static std::size_t first_byte(const tensor_record& record, std::size_t span) {
    const std::size_t storage_width = width_of(*record.storage.type);
    const std::size_t present = record.storage.view_count * storage_width / width_of(record.type);
    if (record.offset > present || span > present - record.offset) {
      throw error(errc::out_of_range,
                  {"the shape ", record.shape, " with strides ", record.strides, " at offset ", record.offset,
                   " reaches past its storage of ", present, " elements"});
    }
    return record.storage.view_first * storage_width + record.offset * width_of(record.type);
  }

  static std::string obstacle(const weight_entry& entry, const tensor_place& place) {
    if (place.storage.member != nullptr && !place.storage.member->is_stored()) {
      const std::string reason = zip_obstacle(*place.storage.member);
      if (!reason.empty()) return text_from({"its storage ", reason});
    }
    if (place.negated && (!is_numeric(entry.dtype) || entry.dtype == dtype::boolean))
      return "it is a negated view of a dtype that PyTorch cannot negate";
    if (is_packed(entry.dtype) &&
        (entry.shape.empty() || place.strides || entry.order != memory_order::row_major))
      return "it holds pairs of float4 that do not lie in rows; make it contiguous in PyTorch before saving";
    return {};
  }

  /// PyTorch counts pairs of float4, where tenon counts values.
  static extents in_values(const extents& pairs) {
    extents shape;
    for (const std::size_t extent : pairs)
      shape.push_back(shape.size() + 1 == pairs.size() ? 2 * extent : extent);
    checked_product(shape, bits_of(dtype::float4_e2m1));
    return shape;
  }

  weight_index& index_;
  checkpoint_store& store_;
  limits bounds_;
  std::shared_ptr<checkpoint_values> values_ = std::make_shared<checkpoint_values>();
  repeat_check repeats_{bounds_};
};

}  // namespace tenon::detail::checkpoint
