#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/tflite/schema.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/params/index/stored_file.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

/// An open .tflite file. Its tables are read where they lie, when they are asked for.
class tflite_model {
 public:
  explicit tflite_model(stored_file file) : file_(std::move(file)) {
    located_in({.file = file_.name()}, [&] {
      root_ = root_of(file_.bytes());
      buffers_ = root_.buffers();
      subgraphs_ = root_.subgraphs();
      if (subgraphs_.empty()) throw error(errc::missing, "the model has no subgraph");
      // Converters put these last, so a file that was cut short fails here.
      const flat_tables codes = root_.operator_codes();
      for (std::size_t i = 0; i < codes.size(); ++i) static_cast<void>(tflite_operator_code{codes[i]}.code());
    });
  }

  [[nodiscard]] const stored_file& file() const { return file_; }
  [[nodiscard]] const tflite_root& root() const { return root_; }

  [[nodiscard]] std::size_t subgraph_count() const { return subgraphs_.size(); }
  /// `position` is below `subgraph_count()`.
  [[nodiscard]] tflite_subgraph subgraph(std::size_t position) const {
    return tflite_subgraph(subgraphs_[position]);
  }

  /// Buffer 0 means "no data", and need not exist.
  [[nodiscard]] tflite_buffer buffer(std::uint32_t index) const {
    return {index == 0 ? flat_table() : buffers_[tflite_position(index, buffers_.size(), "buffer")]};
  }

  [[nodiscard]] bool has_data(const tflite_tensor& tensor) const {
    return tensor.has_external_buffer() || buffer(tensor.buffer()).has_bytes();
  }

 private:
  static tflite_root root_of(std::string_view bytes) {
    if (!has_signature_of(file_kind::tflite, bytes)) {
      reject_foreign_file(bytes);
      throw error(bytes.size() < 8 ? errc::truncated : errc::wrong_format,
                  R"(this is not a TensorFlow Lite model: it lacks "TFL3" at offset 4)");
    }
    const tflite_root root{flat_table(bytes, 0)};
    if (root.version() != 3)
      throw error(errc::unsupported,
                  {"the schema's version is ", root.version(), ", and tenon reads version 3"});
    return root;
  }

  stored_file file_;
  tflite_root root_;
  flat_tables buffers_;
  flat_tables subgraphs_;
};

/// Any number of references may lead to one table, name or buffer, so a small file could ask for endless
/// work. Whoever walks a model counts here what it visits and builds.
class tflite_budget {
 public:
  /// What a visit to a table counts for.
  static constexpr std::size_t visit = 32;

  tflite_budget(const tflite_model& model, const limits& bounds)
      : most_built_(header_allowance(bounds, model.file().bytes().size(), growth)),
        most_repeated_(bounds.constant_bytes),
        free_data_(std::uint64_t{model.file().bytes().size()} *
                   std::min(model.subgraph_count(), most_sharers)) {}

  void spend(std::uint64_t bytes) {
    built_ += bytes;
    if (built_ > most_built_) throw past_limit("the index of the model", "header_bytes", most_built_);
  }

  std::string copy(std::string_view text) {
    spend(text.size());
    return std::string(text);
  }

  void count_data(std::uint64_t bytes) {
    data_ += bytes;
    if (is_spent())
      throw past_limit("the size in bytes of the constants that share data", "constant_bytes",
                       most_repeated_);
  }

  [[nodiscard]] bool is_spent() const {
    return built_ > most_built_ || (data_ > free_data_ && data_ - free_data_ > most_repeated_);
  }

 private:
  static constexpr std::uint64_t growth = 16;
  static constexpr std::size_t most_sharers = 64;  // The signatures of a model each use all its weights.

  std::uint64_t most_built_;
  std::uint64_t most_repeated_;
  std::uint64_t free_data_;
  std::uint64_t built_ = 0;
  std::uint64_t data_ = 0;
};

}  // namespace tenon::detail
