#pragma once

// Saves a checkpoint again, with the objects that it had, and with some tensors and values changed.

#include <tenon/base/utf8.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pytorch/writing/new_objects.hpp>
#include <tenon/formats/pytorch/writing/original.hpp>
#include <tenon/formats/pytorch/writing/storages.hpp>
#include <tenon/formats/pytorch/writing/value_editor.hpp>
#include <tenon/params/index/joined_store.hpp>
#include <tenon/params/save/writing.hpp>

#include <bit>
#include <cstddef>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::checkpoint {

class checkpoint_rewriter {
 public:
  /// `tensors` has the entries of `like`, whose store is `store`.
  checkpoint_rewriter(const weight_file& like, const checkpoint_store& store, const weight_file& tensors)
      : like_(index_of(like)),
        store_(store),
        tensors_(tensors),
        original_(store),
        out_(original_.protocol()) {
    for (const object* id : original_.persistent_objects()) {
      if (is_storage(*id)) add_storage(storage_in(*id));
    }
    const std::vector<const object*> entries = original_.tensors_in(original_.root());
    if (entries.size() != like_.entries.size()) throw cannot_keep("a quantized weight as floats");
    for (std::size_t i = 0; i < entries.size(); ++i)
      located_in({.path = like_.entries[i].name}, [&] { add_entry(i, *entries[i]); });
    for (const object* id : original_.persistent_objects()) rename(*id);
    sources_->files = {tensors, old_storages()};
    fed_.store = sources_;
  }

  /// The given tensors, and the storages whose old elements are needed. Call it once.
  weight_file to_feed() { return file_of(std::move(fed_)); }

  [[nodiscard]] const std::vector<kept_storage>& storages() const { return storages_; }

  /// It takes the NumPy arrays from `feed`, since they lie in the pickle. `values` may be null.
  std::string pickled(weight_feed& feed, const setting* values) {
    for (const given_array& array : arrays_) replace_bytes(array, feed);
    const object* root = &original_.root();
    if (values != nullptr)
      root = value_editor(original_, keys_of(*like_.values), made_).merged(*root, *values, "");
    out_.add(*root);
    return out_.finished();
  }

 private:
  struct given_array {
    std::string name;
    const object* array;
    dtype type;
    memory_order order;
    std::size_t in_feed;
  };

  void add_storage(const storage_record& record) {
    if (record.view_count != record.count)
      throw cannot_keep("the views of storages that PyTorch had before 0.4");
    if (!numbers_.emplace(record.key, storages_.size()).second) return;
    const auto place = original_.storages().find(record.key);
    if (!place || (record.type && record.count > place->size / width_of(*record.type)))
      throw bad_record(text_from({"lacks the storage ", quote(record.key), ", or a part of it"}),
                       errc::missing);
    if (!record.type && store_.byte_order != std::endian::little)
      throw cannot_keep(text_from({"a big-endian ", excerpt(record.class_name)}));
    storages_.push_back({record, *place});
  }

  /// False for an entry that no member takes, and for a member that is still a view of its entry.
  [[nodiscard]] bool is_given(std::size_t old_position, std::size_t position) const {
    const weight_index& now = index_of(tensors_);
    if (!now.entries[position].unreadable.empty() || now.store->origin(position).file != nullptr)
      return false;
    const auto member = now.as_stored(position);
    const auto old = like_.as_stored(old_position);
    return !member || !old || member->bytes.data() != old->bytes.data() || member->strides != old->strides;
  }

  void add_entry(std::size_t old_position, const object& tensor) {
    const weight_entry& old = like_.entries[old_position];
    const weight_entry* const entry = tensors_.find(old.name);
    if (entry == nullptr || entry->shape != old.shape) throw cannot_keep("a quantized weight as floats");
    if (!old.unreadable.empty()) return;
    const std::size_t position = index_of(tensors_).position_of(*entry);
    const bool given = is_given(old_position, position);
    if (old.quantization) {
      if (given || entry->dtype != old.dtype) throw cannot_keep("a quantized tensor as floats");
      return;
    }
    tensor_record record;
    tensor_reader(record).read(tensor);
    if (record.array) return given ? add_array(tensor, record, position) : void();

    kept_storage& storage = storages_[numbers_.find(record.storage.key)->second];
    if (storage.type.value_or(record.type) != record.type)
      throw cannot_keep("tensors of two dtypes in one storage");
    if (entry->dtype != record.type && record.storage.type != record.type)
      throw cannot_keep(text_from({"a tensor of ", name_of(record.type), " in another dtype"}));
    storage.type = record.type;
    storage.written = entry->dtype;
    record.conjugated = record.conjugated && facts_of(record.type).kind == dtype_kind::complex;
    if (given) storage.given.push_back({old.name, std::move(record), feed_given(position)});
  }

  void add_array(const object& array, const tensor_record& record, std::size_t position) {
    const auto order = dense_order(record.shape, record.strides);
    if (!pickle::is_numpy_array(array) || !order || record.array->layout.byte_order != std::endian::little)
      throw cannot_keep("the layout of this NumPy array");
    if (element_count(record.shape) != 0)
      arrays_.push_back(
          {tensors_.entries()[position].name, &array, record.type, *order, feed_given(position)});
  }

  std::size_t feed_given(std::size_t position) {
    sources_->places.push_back({0, position});
    fed_.entries.push_back(tensors_.entries()[position]);
    return fed_.entries.size() - 1;
  }

  weight_file old_storages() {
    const auto store = std::make_shared<storage_store>(store_);
    weight_index index{.file = like_.file, .store = store};
    for (kept_storage& storage : storages_) {
      if (storage.order_as_one_tensor()) continue;
      const dtype type = storage.copied_type();
      storage.in_feed = fed_.entries.size();
      sources_->places.push_back({1, index.entries.size()});
      store->places.push_back({storage.place});
      fed_.entries.push_back(
          index.entries.emplace_back(weight_entry{text_from({"the storage ", storage.record.key}), type,
                                                  extents{storage.old_bytes() / width_of(type)}}));
    }
    return file_of(std::move(index));
  }

  /// Gives a persistent id the form that it has in a zip archive, and the number of its storage as its key.
  void rename(const object& reference) {
    const std::vector<const object*>& old = reference.head->items;
    // The legacy form saves the source of each module's class, only to warn if that changes.
    if (!store_.zip && old.size() > 1 && old[0]->is_text("module")) out_.substitutes[&reference] = old[1];
    if (!is_storage(reference)) return;
    const std::size_t number = numbers_.find(old[2]->text)->second;
    object& id = made_.copy_of(*reference.head);
    id.items.resize(5);
    id.items[2] = made_.text(std::to_string(number));
    for (const torch_dtype& row : torch_dtypes) {
      if (storages_[number].is_converted() && row.type == storages_[number].written)
        id.items[1] = made_.global("torch", row.storage);
    }
    out_.substitutes[reference.head] = &id;
  }

  /// Before protocol 3, bytes are a call that encodes text with one code point for each.
  const object* bytes_like(const object& old, std::string bytes) {
    object& made = made_.copy_of(old);
    if (old.kind != kind::call) {
      made.text = made_.text(std::move(bytes))->text;
      return &made;
    }
    std::string text;
    for (const char byte : bytes) put_utf8(std::back_inserter(text), static_cast<unsigned char>(byte));
    object& arguments = made_.copy_of(*old.arguments);
    arguments.items[0] = made_.text(std::move(text));
    made.arguments = &arguments;
    return &made;
  }

  void replace_bytes(const given_array& given, weight_feed& feed) {
    const object& array = *given.array;
    const bool is_from_buffer = pickle::is_numpy_call(array, "_frombuffer");
    const object* const state = pickle::is_jax_array(array) ? array.argument(2) : array.state;
    const object* const holder = is_from_buffer ? array.arguments : state;
    object& changed = made_.copy_of(*holder);
    const object*& data = is_from_buffer ? changed.items.front() : changed.items.back();
    data = bytes_like(*data, kept_storage::bytes_from(feed, given.in_feed, given.type, given.order));
    const auto [known, is_new] = array_bytes_.emplace(holder, data);
    const auto text_in = [](const object& bytes) {
      return (bytes.kind == kind::call ? *bytes.argument(0) : bytes).text;
    };
    if (!is_new && text_in(*known->second) != text_in(*data)) {
      throw error_at({.path = given.name}, errc::duplicate,
                     {"the checkpoint has this array under two names, which now have different values"});
    }
    out_.substitutes[holder] = &changed;
  }

  const weight_index& like_;
  const checkpoint_store& store_;
  const weight_file& tensors_;
  original_checkpoint original_;
  new_objects made_;
  pickler out_;
  std::vector<kept_storage> storages_;
  name_numbers numbers_;  // Of the storages, by their old keys.
  std::vector<given_array> arrays_;
  std::map<const object*, const object*> array_bytes_;
  weight_index fed_;
  std::shared_ptr<joined_store> sources_ = std::make_shared<joined_store>();
};

}  // namespace tenon::detail::checkpoint
