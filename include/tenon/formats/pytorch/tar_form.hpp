#pragma once

// PyTorch's first form, a tar archive. The members `storages` and `tensors` each hold a count and then
// records, which are part pickle and part raw numbers. The member `pickle` holds the object, which refers to
// them by key.

#include <tenon/base/limits.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pickle/limits.hpp>
#include <tenon/formats/pytorch/listing.hpp>
#include <tenon/io/tar.hpp>
#include <tenon/io/zip/records.hpp>
#include <tenon/params/index/stored_file.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::checkpoint {

/// It makes for each record the object that a later form would have pickled, so the same code lists them all.
class tar_form final : public storage_table {
 public:
  tar_form(checkpoint_store& store, const limits& given)
      : store_(store),
        file_(store.file.bytes()),
        given_(given),
        pickles_({}, limits_for_pickle(given, file_.size())) {}

  void list(weight_index& index) {
    read_storages();
    read_tensors();
    std::string_view rest = member("pickle");
    const std::size_t described = rest.size() + member("tensors").size();
    pickles_.persistent_load = [this](const object& id) { return object_for(id); };
    const object& root = pickles_.load_from(rest);
    listing entries(index, store_, limits_for_pickle(given_, described));
    entries.add(root, pickles_, *this);
    entries.separate_names();
  }

  [[nodiscard]] std::optional<storage_place> find(std::string_view key) const override {
    const auto found = places_.find(key);
    return found == places_.end() ? std::nullopt : std::optional(found->second);
  }

  [[nodiscard]] std::uint64_t bytes() const override { return file_.size(); }

 private:
  [[nodiscard]] std::string_view member(std::string_view name) const {
    const std::optional<std::string_view> found = tar_member(file_, name);
    if (!found) throw bad_record(text_from({"lacks the member ", quote(name)}), errc::missing);
    return *found;
  }

  static std::string_view take(std::string_view& rest, std::size_t size) {
    if (size > rest.size()) throw bad_record("has a record that passes the end of its member");
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
  }

  static objects fields_of(const object& record, std::size_t count) {
    if (!record.is_sequence() || record.items.size() != count) throw bad_record("has a malformed record");
    return record.items;
  }

  /// Records have a key as a number, and the main pickle has it as a text.
  static std::string key_of(const object& key) {
    constexpr std::size_t longest = 20;
    if (key.text.size() > longest) throw bad_record("has a key that is no number");
    return python_text(key).value_or("");
  }

  static std::size_t width_in(const object& storage_class) {
    const torch_dtype* const row = find_dtype(&torch_dtype::storage, storage_class.global_name());
    if (row == nullptr)
      throw bad_record(text_from({"has a storage of the unknown class ", quote(storage_class.text)}),
                       errc::unsupported);
    return width_of(row->type);
  }

  void read_storages() {
    std::string_view rest = member("storages");
    for (std::size_t left = size_in(pickles_.load_from(rest), "a count"); left > 0; --left) {
      const objects record = fields_of(pickles_.load_from(rest), 3);  // Its key, device and class.
      const object& count = take_integer(rest);
      const std::size_t size = checked_product(extents{size_in(count, "a count")}, width_in(*record[2]));
      const auto offset = static_cast<std::size_t>(take(rest, size).data() - file_.data());
      add_storage(*record[0], *record[2], count, {.offset = offset, .size = size});
    }
    for (const object* view : pickles_.load_from(rest).items) {
      const objects record = fields_of(*view, 4);  // Its key, its root's key, its offset and its count.
      const object& root = storage_for(*record[1]);
      const object& storage_class = *root.head->items[1];
      const storage_place whole = places_.at(key_of(*record[1]));
      const std::size_t width = width_in(storage_class);
      const std::size_t first = size_in(*record[2], "the offset of a view");
      const std::size_t count = size_in(*record[3], "the size of a view");
      if (first > whole.size / width || count > whole.size / width - first)
        throw bad_record("has a view that lies outside its storage", errc::out_of_range);
      add_storage(*record[0], storage_class, *record[3],
                  {.offset = whole.offset + first * width, .size = count * width});
    }
  }

  void add_storage(const object& key, const object& storage_class, const object& count, storage_place place) {
    const std::string& name = places_.emplace(key_of(key), place).first->first;
    object& made = add(key, kind::persistent);
    made.head = &tuple({&text("storage"), &storage_class, &text(name), &text("cpu"), &count});
  }

  void read_tensors() {
    object& rebuild = pickles_.make(kind::global);
    rebuild.head = &text("torch._utils");
    rebuild.text = "_rebuild_tensor";
    std::string_view rest = member("tensors");
    for (std::size_t left = size_in(pickles_.load_from(rest), "a count"); left > 0; --left) {
      const objects record =
          fields_of(pickles_.load_from(rest), 3);  // Its key, its storage's key and its class.
      const std::uint64_t rank = little_endian_at(take(rest, 8), 0, 4);  // The other four bytes mean nothing.
      if (rank > max_rank) throw bad_record("has a tensor of more than 16 axes", errc::limit);
      const object& shape = take_integers(rest, rank);
      const object& strides = take_integers(rest, rank);
      const object& arguments = tuple({&storage_for(*record[1]), &take_integer(rest), &shape, &strides});
      object& made = add(*record[0], kind::call);
      made.head = &rebuild;
      made.arguments = &arguments;
    }
  }

  object& add(const object& key, kind which) {
    object*& slot = objects_[key_of(key)];
    if (slot != nullptr)
      throw bad_record(text_from({"has the key ", quote(key_of(key)), " twice"}), errc::duplicate);
    slot = &pickles_.make(which);
    return *slot;
  }

  object* object_for(const object& id) {
    // A module's class comes with its source code.
    if (id.kind == kind::tuple) return nullptr;
    const auto found = objects_.find(key_of(id));
    if (found == objects_.end())
      throw bad_record(text_from({"lacks the record ", quote(key_of(id))}), errc::missing);
    return found->second;
  }

  const object& storage_for(const object& key) {
    const object* const found = object_for(key);
    if (found == nullptr || !is_storage(*found)) throw bad_record("has a malformed reference to a storage");
    return *found;
  }

  const object& text(std::string_view value) {
    object& made = pickles_.make(kind::text);
    made.text = value;
    return made;
  }

  const object& tuple(std::vector<const object*> items) {
    object& made = pickles_.make(kind::tuple);
    made.items = std::move(items);
    return made;
  }

  const object& take_integer(std::string_view& rest) {
    object& made = pickles_.make(kind::integer);
    made.bits = little_endian_at(take(rest, 8), 0, 8);
    return made;
  }

  const object& take_integers(std::string_view& rest, std::uint64_t count) {
    std::vector<const object*> items;
    while (items.size() < count) items.push_back(&take_integer(rest));
    return tuple(std::move(items));
  }

  checkpoint_store& store_;
  std::string_view file_;
  limits given_;
  pickle::machine pickles_;
  std::map<std::string, storage_place, std::less<>> places_;
  std::map<std::string, object*> objects_;
};

}  // namespace tenon::detail::checkpoint
