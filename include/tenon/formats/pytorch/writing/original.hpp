#pragma once

#include <tenon/base/limits.hpp>
#include <tenon/formats/pytorch/legacy_form.hpp>
#include <tenon/formats/pytorch/signature.hpp>
#include <tenon/formats/pytorch/writing/pickler.hpp>
#include <tenon/formats/pytorch/zip_form.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::checkpoint {

/// The objects of a checkpoint that is open. Opening keeps none, so this reads the pickle again.
class original_checkpoint {
 public:
  /// The store is of the zip form or the legacy form.
  explicit original_checkpoint(const checkpoint_store& store)
      : bytes_(pickles_in(store, copied_)), pickles_(bytes_, unbounded) {
    if (store.zip) {
      const std::string_view name = store.main_pickle->name;
      const std::string folder(name.substr(0, name.size() - main_pickle.size()));
      if (store.zip->archive().find(folder + "constants.pkl") != nullptr)
        throw cannot_keep("the code of TorchScript");
      root_ = &pickles_.load();
      storages_ = std::make_unique<zip_storages>(store.zip->archive(), folder + "data/");
    } else {
      root_ = &legacy_root(pickles_);
      const object& keys = pickles_.load();
      storages_ = std::make_unique<legacy_storages>(bytes_, pickles_, keys);
    }
    if (pickles_.dropped_a_call()) throw cannot_keep("an object whose state is set by a function");
  }

  [[nodiscard]] const object& root() const { return *root_; }
  [[nodiscard]] const storage_table& storages() const { return *storages_; }
  [[nodiscard]] const std::vector<const object*>& persistent_objects() const {
    return pickles_.persistent_objects();
  }

  /// Whether it is one dict of tensors, and nothing else.
  [[nodiscard]] bool is_flat() const {
    for (std::size_t i = 0; root_->keyed && i < root_->items.size(); i += 2) {
      if (root_->items[i]->kind != kind::text || !is_tensor(*root_->items[i + 1])) return false;
    }
    return root_->keyed;
  }

  /// It decides how Python finds the names of classes.
  [[nodiscard]] std::uint8_t protocol() const {
    return is_pickle(bytes_) ? static_cast<std::uint8_t>(bytes_[1]) : std::uint8_t{2};
  }

  /// The tensors and arrays in one of the objects. Those of the root are the file's entries, in order.
  [[nodiscard]] std::vector<const object*> tensors_in(const object& value) const {
    const script_classes none;
    checkpoint_values passed;
    walk search(value, "", pickles_.object_count(), none, unbounded, passed);
    std::vector<const object*> found;
    while (const object* tensor = search.next_tensor()) found.push_back(tensor);
    return found;
  }

 private:
  /// A legacy file does not say where its pickles end, so they are read from the mapping.
  static std::string_view pickles_in(const checkpoint_store& store, std::string& buffer) {
    store.file.check_unchanged();
    if (!store.zip) return store.file.bytes();
    buffer = store.zip->reader_of(*store.main_pickle).contents();
    return buffer;
  }

  /// The file has passed the limits that it was opened with.
  static constexpr limits unbounded{.depth = std::numeric_limits<std::uint32_t>::max(),
                                    .header_bytes = std::numeric_limits<std::uint64_t>::max()};

  std::string copied_;
  std::string_view bytes_;
  pickle::machine pickles_;
  const object* root_ = nullptr;
  std::unique_ptr<const storage_table> storages_;
};

}  // namespace tenon::detail::checkpoint
