#pragma once

#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/models/onnx/files/data_file.hpp>
#include <tenon/models/onnx/files/options.hpp>
#include <tenon/models/onnx/files/stored_tensors.hpp>
#include <tenon/params/stored_file.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace tenon::detail {

/// One call of `write_model`: decides where each tensor's data goes, and puts it there.
class onnx_save {
 public:
  /// Gives a tensor's elements as `raw_data` would hold them, valid until the next call. External data is
  /// beside `model_file`.
  using data_reader =
      std::function<std::string_view(const onnx::tensor_proto& tensor, const std::string& model_file)>;

  onnx_save(const std::filesystem::path& path, const onnx::write_options& options, std::uint64_t most_bytes,
            data_reader read)
      : path_(path),
        target_(behind_links(path)),
        options_(options),
        most_bytes_(most_bytes),
        read_(std::move(read)),
        data_(target_) {}

  /// Whether any tensor must move. Checks first that all external data is there, and that the rest fits the
  /// model.
  bool plan(const onnx::model_proto& model) {
    bool moves = false;
    std::uint64_t embedded = 0;
    for_each_onnx_tensor(model, [&](const onnx::tensor_proto& tensor) {
      const std::size_t external = external_location(tensor).empty() ? 0 : data_of(tensor).size();
      const move next = move_for(tensor);
      moves = moves || next != move::none;
      if (next == move::into_model) embedded += external;
      if (next == move::none && tensor.raw_data) embedded += tensor.raw_data->size();
    });
    check_size(embedded);
    return moves;
  }

  void move_tensors(onnx::model_proto& model) {
    for_each_onnx_tensor(model, [&](onnx::tensor_proto& tensor) {
      const move next = move_for(tensor);
      if (next == move::none) return;
      const std::string_view data = data_of(tensor);
      if (next == move::into_model) return embed_data(tensor, data);
      refer_to_data(tensor, data_.name(), data_.append(data), data.size());
    });
  }

  void check_size(std::uint64_t bytes) const {
    if (bytes <= most_bytes_) return;
    const bool curable = options_.storage != onnx::storage::external;
    throw error(errc::limit,
                std::string("the model takes 2 GiB or more, which protobuf's libraries cannot read") +
                    (curable ? "; write its tensors to a file beside it, with storage::external" : ""));
  }

  /// Whether the file that is being replaced may name data files that an earlier save made for it.
  [[nodiscard]] bool follows_a_save() const { return !data_.earlier().empty(); }

  /// Replaces `old` with `model`, whose bytes are `encoded`. Other writers' data files may be shared, and
  /// stay.
  void commit(const onnx::model_proto& model, std::string_view encoded, const onnx::model_proto& old) {
    data_.finish();
    replace_file(path_, encoded);
    data_.keep();
    const std::set<std::string> needed = locations_in(model);
    for (const std::string& name : locations_in(old)) {
      if (std::error_code ignored; data_.earlier().contains(name) && !needed.contains(name))
        std::filesystem::remove(target_.parent_path() / name, ignored);
    }
  }

 private:
  enum class move { none, into_model, into_data_file };

  static std::set<std::string> locations_in(const onnx::model_proto& model) {
    std::set<std::string> names;
    for_each_onnx_tensor(model, [&](const onnx::tensor_proto& tensor) {
      names.insert(std::filesystem::path(external_location(tensor)).lexically_normal().string());
    });
    return names;
  }

  /// A tensor that was read from no file refers to the folder that it is written to.
  [[nodiscard]] std::string origin_of(const onnx::tensor_proto& tensor) const {
    return tensor.origin.file.empty() ? path_.string() : tensor.origin.file;
  }

  [[nodiscard]] std::string_view data_of(const onnx::tensor_proto& tensor) const {
    if (tensor.raw_data && !tensor.raw_data->empty() && external_location(tensor).empty() &&
        embedded_bytes(tensor) == tensor.raw_data->size())
      return *tensor.raw_data;
    return read_(tensor, origin_of(tensor));
  }

  /// Whether `location` leads to the same file from the new model, and will go on doing so.
  [[nodiscard]] bool stays_valid(const onnx::tensor_proto& tensor, const std::string& location) const {
    const std::filesystem::path data = neighbour_path(origin_of(tensor), location);
    const std::string name = data.filename().string();
    const std::string_view saved_for = onnx_data_name::of(name).model;
    // The next save of another model removes the data files that were made for it.
    if (!saved_for.empty() && saved_for != target_.filename().string()) return false;
    std::error_code absent;
    return std::filesystem::equivalent(data, shard_path(target_.parent_path(), location), absent) &&
           !std::filesystem::equivalent(data, target_, absent);
  }

  [[nodiscard]] move move_for(const onnx::tensor_proto& tensor) const {
    if (const std::string location = external_location(tensor); !location.empty()) {
      if (options_.storage == onnx::storage::embedded) return move::into_model;
      return stays_valid(tensor, location) ? move::none : move::into_data_file;
    }
    const std::size_t size = embedded_bytes(tensor);
    const bool large = size != 0 && size >= options_.large_bytes;
    return options_.storage == onnx::storage::external && large ? move::into_data_file : move::none;
  }

  std::filesystem::path path_;
  std::filesystem::path target_;
  onnx::write_options options_;
  std::uint64_t most_bytes_;
  data_reader read_;
  onnx_data_file data_;
};

}  // namespace tenon::detail
