#pragma once

#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/file.hpp>

#include <cstddef>
#include <optional>
#include <vector>

namespace tenon::detail {

/// The store of entries that belong to other open files.
struct joined_store final : weight_store {
  std::vector<weight_file> files;
  std::vector<store_place> places;

  /// Adds a file, and a place for each of its entries.
  void add_whole(const weight_file& file) {
    for (std::size_t position = 0; position < file.entries().size(); ++position)
      places.push_back({files.size(), position});
    files.push_back(file);
  }

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& /*entry*/) const override {
    return located_in({.file = owner(index).file},
                      [&] { return owner(index).store->in_place(places[index].position, own_entry(index)); });
  }

  void fill(std::size_t index, const weight_entry& /*entry*/, const tensor_target& to) const override {
    located_in({.file = owner(index).file},
               [&] { owner(index).store->fill(places[index].position, own_entry(index), to); });
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    return owner(index).store->origin(places[index].position);
  }

 private:
  [[nodiscard]] const weight_entry& own_entry(std::size_t index) const {
    return owner(index).entries[places[index].position];
  }

  [[nodiscard]] const weight_index& owner(std::size_t index) const {
    return index_of(files[places[index].file]);
  }
};

}  // namespace tenon::detail
