#pragma once

#include <tenon/io.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail {

/// The parts of the name `MODEL-saveN.data`, which `write_model` gives its data files.
struct onnx_data_name {
  std::string_view model{};  ///< Empty for any other name.
  std::uint32_t generation = 0;

  static constexpr std::string_view infix = "-save";
  static constexpr std::string_view suffix = ".data";

  static onnx_data_name of(std::string_view name) {
    const std::size_t at = name.rfind(infix);
    if (at == std::string_view::npos) return {};
    onnx_data_name parts{name.substr(0, at)};
    const char* const last = name.data() + name.size();
    const auto [end, failure] = std::from_chars(name.data() + at + infix.size(), last, parts.generation);
    return failure == std::errc() && std::string_view(end, last) == suffix ? parts : onnx_data_name{};
  }
};

/// A new data file beside a model, made on first use and removed again unless `keep()` is called. It replaces
/// no file, so the old model stays whole until the new one takes its place.
class onnx_data_file {
 public:
  explicit onnx_data_file(const std::filesystem::path& model) : folder_(model.parent_path()) {
    const std::string owner = model.filename().string();
    std::uint64_t newest = 0;
    std::error_code unlisted;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.empty() ? "." : folder_, unlisted)) {
      const std::string name = entry.path().filename().string();
      if (const onnx_data_name parts = onnx_data_name::of(name); parts.model == owner) {
        earlier_.insert(name);
        newest = std::max<std::uint64_t>(newest, parts.generation);
      }
    }
    name_.append(owner)
        .append(onnx_data_name::infix)
        .append(std::to_string(newest + 1))
        .append(onnx_data_name::suffix);
  }
  onnx_data_file(const onnx_data_file&) = delete;
  onnx_data_file& operator=(const onnx_data_file&) = delete;
  ~onnx_data_file() {
    if (std::error_code ignored; unclaimed_) std::filesystem::remove(folder_ / name_, ignored);
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The files that earlier saves made under this model's name.
  [[nodiscard]] const std::set<std::string>& earlier() const { return earlier_; }

  /// Gives the offset. A large tensor starts on a page, so that a reader can map it alone.
  std::uint64_t append(std::string_view data) {
    constexpr std::size_t page = 4096;
    constexpr std::size_t cache_line = 64;
    const std::size_t alignment = data.size() >= 16 * page ? page : cache_line;
    const std::size_t gap = (alignment - size_ % alignment) % alignment;
    if (!file_) file_.emplace(folder_ / name_);
    file_->write(std::string(gap, '\0'));
    file_->write(data);
    size_ += gap + data.size();
    return size_ - data.size();
  }

  void finish() {
    if (!file_) return;
    file_->commit();
    unclaimed_ = true;
  }

  void keep() { unclaimed_ = false; }

 private:
  std::filesystem::path folder_;
  std::string name_;
  std::set<std::string> earlier_;
  std::optional<atomic_file> file_;
  std::uint64_t size_ = 0;
  bool unclaimed_ = false;
};

}  // namespace tenon::detail
