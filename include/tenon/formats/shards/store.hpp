#pragma once

// Decodes the weights of a manifest from its shards.

#include <tenon/base/sizes.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/tensor.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Files whose bytes are joined in order.
class shard_group {
 public:
  void add(stored_file file) {
    ends_.push_back(narrowed_size(std::uint64_t{size()} + file.bytes().size()));
    files_.push_back(std::move(file));
  }

  [[nodiscard]] std::size_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  [[nodiscard]] const std::vector<stored_file>& files() const { return files_; }

  /// The bytes from `offset` to the end of the file that they are in.
  [[nodiscard]] std::string_view rest_of_file(std::size_t offset) const {
    const std::size_t i = file_at(offset);
    return i == files_.size() ? std::string_view()
                              : files_[i].bytes().substr(files_[i].bytes().size() - (ends_[i] - offset));
  }

  /// Throws unless the group has `count` bytes from `offset`.
  void require(std::size_t offset, std::size_t count) const {
    if (count <= size() - offset) return;
    throw error(errc::truncated, {"the shards are truncated: they end ", count - (size() - offset),
                                  " bytes before this weight does"});
  }

  void copy(std::size_t offset, std::size_t count, char* to) const {
    require(offset, count);
    for (std::size_t i = file_at(offset); count != 0; ++i) {
      const std::size_t left = ends_[i] - offset;
      const std::size_t part = std::min(count, left);
      files_[i].copy(files_[i].bytes().size() - left, part, to);
      // The reader watches only the file in which a weight starts. A string's length is checked with its
      // text.
      if (part > sizeof(std::uint32_t)) files_[i].check_unchanged();
      offset += part;
      count -= part;
      to += part;
    }
  }

  /// The file that has the byte at `offset`. Null at the end.
  [[nodiscard]] const stored_file* file_with(std::size_t offset) const {
    return offset < size() ? &files_[file_at(offset)] : nullptr;
  }

  /// Reads the length that goes before a string, and moves `offset` to the string.
  [[nodiscard]] std::size_t take_length(std::size_t& offset) const {
    std::uint32_t length = 0;
    copy(offset, sizeof length, reinterpret_cast<char*>(&length));
    offset += sizeof length;
    require(offset, length);
    return length;
  }

 private:
  [[nodiscard]] std::size_t file_at(std::size_t offset) const {
    return static_cast<std::size_t>(std::upper_bound(ends_.begin(), ends_.end(), offset) - ends_.begin());
  }

  std::vector<stored_file> files_;
  std::vector<std::size_t> ends_;
};

/// Codes stand for `code * scale + min`.
struct affine_quantization {
  double scale = 1;
  double min = 0;

  /// Computed in double, as in JavaScript.
  [[nodiscard]] double decode(std::uint16_t code) const {
    const volatile double product = code * scale;  // A fused multiply-add would turn exact zeros into 1e-17.
    return product + min;
  }

  [[nodiscard]] std::int32_t decode_integer(std::uint16_t code) const {
    const double value = std::floor(decode(code) + 0.5);
    if (value >= -0x1p31 && value < 0x1p31) return static_cast<std::int32_t>(value);
    throw error(errc::out_of_range, {"the quantized value ", code, " stands for no int32"});
  }
};

struct shard_weight {
  std::size_t group = 0;
  std::size_t offset = 0;
  dtype stored = dtype::float32;
  std::optional<affine_quantization> quantization{};
};

class shard_store final : public weight_store {
 public:
  std::string manifest;
  std::vector<shard_group> groups;
  std::vector<shard_weight> weights;

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& entry) const override {
    const shard_weight& weight = weights[index];
    const std::string_view bytes = groups[weight.group].rest_of_file(weight.offset);
    if (weight.stored != entry.dtype || entry.dtype == dtype::string ||
        bytes.size() < byte_count(entry.shape, entry.dtype))
      return std::nullopt;
    return view_at(bytes.data(), entry.dtype, entry.shape);
  }

  void fill(std::size_t index, const weight_entry& entry, const tensor_target& to) const override {
    const shard_weight& weight = weights[index];
    if (entry.dtype == dtype::string) return fill_strings(weight, to);
    if (weight.quantization || weight.stored != entry.dtype ||
        !is_laid_out_as(layout_of(entry), to.type, to.order)) {
      return fill_by_runs(weight, entry.dtype, to);
    }
    groups[weight.group].copy(weight.offset, byte_count(entry.shape, to.type), static_cast<char*>(to.data));
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    const shard_weight& weight = weights[index];
    return {.file = groups[weight.group].file_with(weight.offset), .order = weight.offset};
  }

 private:
  void fill_strings(const shard_weight& weight, const tensor_target& to) const {
    std::vector<std::string> strings(element_count(to.shape));
    std::size_t offset = weight.offset;
    for (std::string& text : strings) {
      text.resize(groups[weight.group].take_length(offset));
      groups[weight.group].copy(offset, text.size(), text.data());
      offset += text.size();
    }
    copy_elements(view_at(strings.data(), dtype::string, to.shape), to);
  }

  void fill_by_runs(const shard_weight& weight, dtype decoded_type, const tensor_target& to) const {
    const std::size_t count = element_count(to.shape);
    const std::size_t width = bits_of(weight.stored) / 8;
    std::vector<char> stored(std::min(count, run_length) * width);
    std::vector<std::uint32_t> decoded(weight.quantization ? std::min(count, run_length) : 0);
    for (std::size_t first = 0; first < count; first += run_length) {
      const std::size_t length = std::min(run_length, count - first);
      groups[weight.group].copy(weight.offset + first * width, length * width, stored.data());
      if (weight.quantization) dequantize(weight, decoded_type, stored.data(), {decoded.data(), length});
      const stored_view run = weight.quantization ? view_at(decoded.data(), decoded_type, {length})
                                                  : view_at(stored.data(), weight.stored, {length});
      scatter_run(run, memory_order::row_major, first, to);
    }
  }

  /// `values` takes the bits of float32 or int32 elements.
  static void dequantize(const shard_weight& weight, dtype type, const char* codes,
                         std::span<std::uint32_t> values) {
    const affine_quantization line = *weight.quantization;
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::uint16_t code = static_cast<unsigned char>(codes[i]);
      if (weight.stored == dtype::uint16) std::memcpy(&code, codes + i * sizeof code, sizeof code);
      values[i] = type == dtype::int32 ? static_cast<std::uint32_t>(line.decode_integer(code))
                                       : std::bit_cast<std::uint32_t>(static_cast<float>(line.decode(code)));
    }
  }
};

}  // namespace tenon::detail
