#pragma once

#include <tenon/base/name_table.hpp>
#include <tenon/formats/tflite/constants.hpp>
#include <tenon/formats/tflite/model.hpp>
#include <tenon/formats/tflite/read.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

struct tflite_store final : weight_store {
  stored_file file;
  std::vector<stored_view> tensors;

  explicit tflite_store(stored_file source) : file(std::move(source)) {}

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& /*entry*/) const override {
    if (tensors[index].dtype == dtype::string) return std::nullopt;
    return tensors[index];
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    const stored_view& stored = tensors[index];
    if (stored.dtype == dtype::string || stored.bytes.empty()) return {.file = &file};
    return {.file = &file, .order = file.offset_of(chars_of(stored).data())};
  }

  /// Strings were decoded when the file was opened.
  void fill(std::size_t index, const weight_entry& /*entry*/, const tensor_target& to) const override {
    copy_elements(tensors[index], to);
  }
};

/// Lists the constants of a model as entries.
class tflite_lister {
 public:
  tflite_lister(const tflite_model& model, const limits& bounds)
      : model_(model), budget_(model, bounds), store_(std::make_shared<tflite_store>(model.file())) {}

  weight_index list() && {
    for (std::size_t i = 0; i < model_.subgraph_count(); ++i)
      located_in({.path = "subgraphs", .index = i}, [&] { add_subgraph(model_.subgraph(i)); });
    return {.file = model_.file().name(), .entries = std::move(entries_), .store = store_};
  }

 private:
  void add_subgraph(const tflite_subgraph& graph) {
    budget_.spend(std::uint64_t{graph.tensor_count()} * tflite_budget::visit);
    for (std::size_t i = 0; i < graph.tensor_count(); ++i) {
      located_in({.path = "tensors", .index = i}, [&] {
        const tflite_tensor tensor = graph.tensor(i);
        if (model_.has_data(tensor) && !tensor.is_variable()) add_constant(graph, tensor);
      });
    }
  }

  void add_constant(const tflite_subgraph& graph, const tflite_tensor& tensor) {
    budget_.spend(sizeof(weight_entry) + sizeof(stored_view));
    weight_entry& entry = entries_.emplace_back(weight_entry{.name = unused_name(tensor.name())});
    stored_view& stored = store_->tensors.emplace_back();
    try {
      stored = tflite_stored(model_, tensor, budget_);
      entry.shape = stored.shape;
      entry.quantization = tflite_scaling_of(model_, graph, tensor, stored.shape, budget_);
      entry.dtype = entry.quantization ? dtype::float32 : stored.dtype;
      // Shapes, axes and paddings are constants too.
      entry.incidental = entry.dtype == dtype::int32 || entry.dtype == dtype::int64;
    } catch (const error& failure) {
      if (budget_.is_spent()) throw;
      budget_.spend(cost_of_failure);
      entry.unreadable = failure.message();
    }
  }

  /// The name itself, or with the first free one of `#2`, `#3` and so on.
  std::string unused_name(std::string_view wanted) {
    std::string name = budget_.copy(wanted);
    const std::size_t first = names_.add(name, name_getter(entries_));
    counts_.push_back(1);
    if (first == entries_.size()) return name;
    do {
      name = text_from({wanted, "#", ++counts_[first]});
    } while (names_.is_repeat(name, name_getter(entries_)));
    return name;
  }

  static constexpr std::size_t cost_of_failure = 1000;  // An exception takes as long as many entries.

  const tflite_model& model_;
  tflite_budget budget_;
  std::shared_ptr<tflite_store> store_;
  std::vector<weight_entry> entries_;
  name_table names_;
  std::vector<std::size_t> counts_;  // For each entry, the last number that its name was given.
};

TENON_DECL weight_file open_tflite(const stored_file& file, const limits& bounds) {
  const tflite_model model(file);
  return file_of(located_in({.file = file.name()}, [&] { return tflite_lister(model, bounds).list(); }));
}

}  // namespace detail

namespace tflite {

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  return detail::open_tflite(detail::stored_file(path), options.limits);
}

}  // namespace tflite
}  // namespace tenon
