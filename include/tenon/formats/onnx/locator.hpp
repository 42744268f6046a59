#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/base/sizes.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/onnx/elements.hpp>
#include <tenon/formats/onnx/record.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/tensor.hpp>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Finds the data of a model's tensors, in its own file or beside it, and checks that all of it is there.
class onnx_locator {
 public:
  onnx_locator(stored_file model, const limits& bounds)
      : model_(std::move(model)), whole_(model_.bytes()), bounds_(bounds) {}
  onnx_locator(const onnx_locator&) = delete;
  onnx_locator& operator=(const onnx_locator&) = delete;
  ~onnx_locator() = default;

  [[nodiscard]] const std::string_view& whole() const { return whole_; }
  [[nodiscard]] const std::string& name() const { return model_.name(); }
  [[nodiscard]] const stored_file& model() const { return model_; }
  [[nodiscard]] const limits& bounds() const { return bounds_; }

  /// `record` was scanned from `parts`.
  onnx_dense locate(const onnx_record& record, message_parts parts) {
    refuse(record.obstacle());
    if (record.data_type == 0) throw error(errc::missing, "the tensor has no data_type");
    onnx_dense tensor{*onnx_dtype(record.data_type), record.dims.checked()};
    const std::size_t size = padded_byte_count(tensor.shape, tensor.type);
    const bool listed = record.list != onnx_field::none;
    const bool raw = !record.raw_data.empty();
    if (record.has_two_lists || (listed && raw) || (record.is_external && (listed || raw)))
      throw error(errc::duplicate, "the tensor has data in two places");
    if (tensor.type == dtype::string && (raw || record.is_external))
      throw error(errc::type_mismatch, "strings can only be stored in string_data");

    if (record.is_external) {
      locate_external(record, size, tensor);
    } else if (listed || tensor.type == dtype::string) {
      locate_list(record, parts, size, tensor);
    } else {
      check_count(tensor, size, record.raw_data.size(), "bytes");
      tensor.file = &model_;
      tensor.data = raw ? record.raw_data.data() : whole_.data();
    }
    return tensor;
  }

  onnx_sparse locate(const onnx_sparse_record& record) {
    refuse(record.obstacle());
    onnx_sparse tensor{record.dims.checked(), locate(record.values, record.value_parts), {dtype::int64, {0}}};
    if (!record.index_parts.empty())
      tensor.indices = locate(onnx_record(record.index_parts, whole_), record.index_parts);
    const extents& values = tensor.values.shape;
    const extents& indices = tensor.indices.shape;
    if (values.size() != 1 || (indices != values && indices != extents{values[0], tensor.shape.size()})) {
      throw error(errc::shape_mismatch, {"sparse values of shape ", values, " and indices of shape ", indices,
                                         " do not make a tensor of shape ", tensor.shape});
    }
    if (facts_of(tensor.indices.type).kind != dtype_kind::signed_integer)
      throw error(errc::type_mismatch,
                  {"the sparse indices are ", name_of(tensor.indices.type), ", not int64"});
    const std::size_t size = padded_byte_count(tensor.shape, tensor.values.type);
    if (size > bounds_.constant_bytes - expanded_)
      throw past_limit("the size of the expanded sparse tensors", "constant_bytes", bounds_.constant_bytes);
    expanded_ += size;
    return tensor;
  }

 private:
  static void refuse(const std::string& obstacle) {
    if (!obstacle.empty()) throw error(errc::unsupported, {"cannot read this tensor: ", obstacle});
  }

  static void check_count(const onnx_dense& tensor, std::size_t needed, std::size_t found,
                          std::string_view unit) {
    if (needed == found) return;
    throw error(errc::shape_mismatch, {name_of(tensor.type), " of shape ", tensor.shape, " needs ", needed,
                                       " ", unit, ", but the tensor has ", found});
  }

  void locate_list(const onnx_record& record, message_parts parts, std::size_t size,
                   onnx_dense& tensor) const {
    if (record.list != onnx_field::none && record.list != onnx_list_for(tensor.type))
      throw error(errc::type_mismatch,
                  {"the values are in a list that does not hold ", name_of(tensor.type)});
    check_count(tensor, size / onnx_entry_size(tensor.type), record.entries, "entries");
    // One packed run of floats or doubles is laid out as raw data is.
    if (wire_type_in(record.list) != wire::wire_type::varint && record.runs == 1 &&
        record.last_run.size() == size) {
      tensor.file = &model_;
      tensor.data = record.last_run.data();
    } else {
      tensor.records = onnx_records_of(static_cast<std::uint32_t>(onnx_list_for(tensor.type)), parts, whole_);
    }
  }

  static std::size_t decimal(std::string_view key, std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (failure != std::errc() || end != text.data() + text.size())
      throw error(errc::syntax, {"the ", key, " ", quote(text), " is no number of bytes"});
    return narrowed_size(number);
  }

  void locate_external(const onnx_record& record, std::size_t size, onnx_dense& tensor) {
    if (record.location.empty()) throw error(errc::missing, "the external data has no location");
    try {
      const std::size_t offset = record.offset ? decimal("offset", *record.offset) : 0;
      if (record.length) check_count(tensor, size, decimal("length", *record.length), "bytes");
      tensor.file = &data_file(std::string(record.location));
      const std::string_view bytes = tensor.file->bytes();
      if (offset > bytes.size() || size > bytes.size() - offset)
        throw truncation("this tensor", size, offset > bytes.size() ? 0 : bytes.size() - offset);
      tensor.data = bytes.data() + offset;
    } catch (const error& failure) {
      // Leave the error's file empty. The caller fills in the model's name, so the error names both files.
      throw error(failure.code(), {"external data in ", quote(record.location), ": ", failure.message()});
    }
  }

  const stored_file& data_file(const std::string& location) {
    // One file has many spellings, such as `a`, `./a` and `././a`, and is mapped only once.
    const std::string key = path_text(shard_path({}, location));
    if (const auto open = data_paths_.find(key); open != data_paths_.end()) return *data_files_[open->second];
    data_files_.push_back(std::make_shared<const stored_file>(
        model_.open_raw_neighbour(location, data_files_.size(), bounds_)));
    data_paths_.emplace(key, data_files_.size() - 1);
    return *data_files_.back();
  }

  stored_file model_;
  std::string_view whole_;
  limits bounds_;
  std::vector<std::shared_ptr<const stored_file>> data_files_;  // Tensors point to them.
  name_numbers data_paths_;                                     // With their positions in that list.
  std::uint64_t expanded_ = 0;
};

}  // namespace tenon::detail
