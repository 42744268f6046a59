#pragma once

#include <tenon/params/index/file.hpp>
#include <tenon/params/index/joined_store.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>

namespace tenon::detail {

/// Makes a file of the entries of others, under new names.
class renamed_file {
 public:
  /// `name` is for errors.
  explicit renamed_file(std::string name, weight_metadata metadata = {})
      : index_{.file = std::move(name), .store = store_} {
    index_.metadata = std::move(metadata);
  }

  /// The entries that are added next are of `source`.
  void take_from(const weight_file& source) { store_->files.push_back(source); }

  weight_entry& add(std::size_t position, std::string name) {
    store_->places.push_back({store_->files.size() - 1, position});
    index_.entries.push_back(store_->files.back().entries()[position]);
    index_.entries.back().name = std::move(name);
    return index_.entries.back();
  }

  /// Takes from `source`, and adds its entries under their own names.
  void add_all(const weight_file& source, bool incidental = false) {
    take_from(source);
    for (std::size_t i = 0; i < source.entries().size(); ++i)
      add(i, source.entries()[i].name).incidental |= incidental;
  }

  void set_values(std::shared_ptr<const value_store> values) { index_.values = std::move(values); }

  weight_file finish() { return file_of(std::move(index_)); }

 private:
  std::shared_ptr<joined_store> store_ = std::make_shared<joined_store>();
  weight_index index_;
};

/// `file`, with each name passed through `rename`. An empty result drops the entry.
inline weight_file with_new_names(const weight_file& file,
                                  const std::function<std::string(std::string)>& rename) {
  renamed_file renamed(index_of(file).file, file.metadata());
  renamed.take_from(file);
  for (std::size_t position = 0; position < file.entries().size(); ++position) {
    const std::string& old_name = file.entries()[position].name;
    if (std::string name = rename(old_name); !name.empty() || old_name.empty())
      renamed.add(position, std::move(name));
  }
  return renamed.finish();
}

}  // namespace tenon::detail
