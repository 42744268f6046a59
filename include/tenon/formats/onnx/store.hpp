#pragma once

// A model's initializers and constants as a parameter file.

#include <tenon/error.hpp>
#include <tenon/formats/onnx/constant_nodes.hpp>
#include <tenon/formats/onnx/elements.hpp>
#include <tenon/formats/onnx/locator.hpp>
#include <tenon/formats/onnx/record.hpp>
#include <tenon/params/index/file.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

inline constexpr std::uint32_t onnx_graph_field = 7;

/// The entries are the dense initializers, then the sparse ones, then the values of Constant nodes.
class onnx_store final : public weight_store {
 public:
  /// Adds the entries to `index`.
  onnx_store(std::shared_ptr<onnx_locator> locator, weight_index& index) : locator_(std::move(locator)) {
    const auto [dense, sparse, constants] = list_tensors();

    // A tensor may take a few bytes in the file, and takes far more in the index.
    constexpr std::size_t bytes_per_entry = 100;
    constexpr std::uint64_t growth = 4;  // A real initializer takes at least 25 bytes.
    const std::uint64_t header_bytes = header_allowance(locator_->bounds(), locator_->whole().size(), growth);
    const std::size_t count = dense.size() + sparse.size() + constants.size();
    if (count > header_bytes / bytes_per_entry)
      throw past_limit("the index of the tensors, at 100 bytes for each,", "header_bytes", header_bytes);
    index.entries.reserve(count);
    tensors_.reserve(count);
    for (const std::string_view& message : dense) {
      index.entries.push_back(add_dense({&message, 1}));
      locator_->model().stepped_over(message);
    }
    for (const std::string_view& message : sparse) index.entries.push_back(add_sparse({&message, 1}));
    for (const onnx_constant_node& node : constants) {
      index.entries.push_back(add_constant(node));
      index.entries.back().incidental = true;
      locator_->model().stepped_over(node.attribute);
    }
  }

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& /*entry*/) const override {
    const onnx_dense& tensor = tensors_[index].dense;
    if (tensor.file == nullptr) return std::nullopt;
    return tensor.in_place();
  }

  void fill(std::size_t index, const weight_entry& /*entry*/, const tensor_target& to) const override {
    const auto& [dense, sparse] = tensors_[index];
    const stored_file& model = locator_->model();
    const onnx_elements elements = sparse ? decode_onnx(*sparse, model) : decode_onnx(dense, model);
    copy_elements(elements.source(), to);
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    const onnx_dense& tensor = tensors_[index].dense;
    if (tensor.file == nullptr) return {.file = &locator_->model()};
    return {.file = tensor.file, .order = tensor.file->offset_of(tensor.data)};
  }

 private:
  struct located_tensor {
    onnx_dense dense{};
    std::unique_ptr<onnx_sparse> sparse{};  ///< If it is set, `dense` is not used.
  };

  struct graph_tensors {
    std::vector<std::string_view> dense{}, sparse{};
    std::vector<onnx_constant_node> constants{};
  };

  [[nodiscard]] graph_tensors list_tensors() const {
    constexpr std::uint32_t node_field = 1;
    constexpr std::uint32_t initializer_field = 5;
    constexpr std::uint32_t sparse_initializer_field = 15;
    const std::string_view& whole = locator_->whole();
    graph_tensors found;
    for (const std::string_view graph : onnx_values_of(onnx_graph_field, {&whole, 1}, whole)) {
      for (wire::cursor from(graph, whole); !from.done();) {
        const wire::tag field = from.next_tag();
        if (field.number == initializer_field) {
          found.dense.push_back(from.delimited(field));
        } else if (field.number == sparse_initializer_field) {
          found.sparse.push_back(from.delimited(field));
        } else if (field.number != node_field) {
          from.skip(field, onnx_group_depth);
        } else if (const auto constant = as_onnx_constant(from.delimited(field), whole)) {
          found.constants.push_back(*constant);
        }
        locator_->model().stepped_over({field.start, from.position()});
      }
    }
    return found;
  }

  static weight_entry entry_for(std::string_view name, const onnx_record& values, const onnx_dims& dims,
                                std::string obstacle) {
    return {.name = std::string(name.empty() ? values.name : name),
            .dtype = onnx_dtype(values.data_type).value_or(dtype::uint8),
            .shape = dims.too_many ? extents() : dims.shape,
            .unreadable = std::move(obstacle)};
  }

  /// Without a `name`, the entry has the tensor's own.
  weight_entry add_dense(message_parts parts, std::string_view name = {}) {
    const onnx_record record(parts, locator_->whole());
    weight_entry entry = entry_for(name, record, record.dims, record.obstacle());
    located_tensor& tensor = tensors_.emplace_back(located_tensor{});
    if (entry.unreadable.empty())
      tensor.dense = located_in({.path = entry.name}, [&] { return locator_->locate(record, parts); });
    return entry;
  }

  weight_entry add_sparse(message_parts parts, std::string_view name = {}) {
    const onnx_sparse_record record(parts, locator_->whole());
    weight_entry entry = entry_for(name, record.values, record.dims, record.obstacle());
    located_tensor& tensor = tensors_.emplace_back(located_tensor{});
    if (entry.unreadable.empty()) {
      tensor.sparse = std::make_unique<onnx_sparse>(
          located_in({.path = entry.name}, [&] { return locator_->locate(record); }));
    }
    return entry;
  }

  weight_entry add_constant(const onnx_constant_node& node) {
    using enum onnx_constant_form::holding;
    const std::string_view& whole = locator_->whole();
    if (node.form->holds == dense || node.form->holds == sparse) {
      const auto parts = onnx_values_of(node.form->field, {&node.attribute, 1}, whole);
      return node.form->holds == dense ? add_dense(parts, node.output) : add_sparse(parts, node.output);
    }
    tensors_.push_back({located_in({.path = node.output}, [&] { return node.plain_values(whole); })});
    return {.name = std::string(node.output), .dtype = node.form->type, .shape = tensors_.back().dense.shape};
  }

  std::shared_ptr<onnx_locator> locator_;
  std::vector<located_tensor> tensors_;  // For each entry.
};

}  // namespace tenon::detail
