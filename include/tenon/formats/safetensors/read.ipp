#pragma once

#include <tenon/base/memory.hpp>
#include <tenon/base/sizes.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/quantized/weights.hpp>
#include <tenon/formats/safetensors/header.hpp>
#include <tenon/formats/safetensors/read.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/io.hpp>
#include <tenon/params/index/weight_map.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

inline constexpr std::size_t length_bytes = sizeof(std::uint64_t);

inline std::string_view safetensors_header(std::string_view bytes, const limits& bounds) {
  reject_foreign_file(bytes, {}, file_kind::safetensors);
  if (bytes.size() < length_bytes) throw truncation("its header's length", length_bytes, bytes.size());
  if (bytes[length_bytes - 1] != '\0')
    throw error(errc::wrong_format,
                "this is not a safetensors file: it does not start with a header's length");
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), length_bytes);
  check_header_size("the header's size", length, bytes.size(), bounds);
  bytes.remove_prefix(length_bytes);
  if (bytes.size() < length) throw truncation("its header", length, bytes.size());
  return bytes.substr(0, static_cast<std::size_t>(length));
}

/// The ranges must cover the data exactly, so that no byte is hidden or read as two things.
inline void check_coverage(std::vector<byte_range>& ranges, std::size_t present, const weight_index& index) {
  sort_ranges(ranges);
  const byte_range* previous = nullptr;
  std::uint64_t covered = 0;
  for (const byte_range& range : ranges) {
    if (range.offset > covered)
      throw index.refusal(range.entry, errc::syntax,
                          {"there is a gap of ", range.offset - covered, " bytes before this tensor"});
    if (range.offset < covered) {
      const std::string& other = index.entries[previous->entry].name;
      if (other == index.entries[range.entry].name)
        throw index.refusal(range.entry, errc::duplicate, {"two tensors have this name"});
      throw index.refusal(range.entry, errc::syntax, {"this tensor overlaps ", quote(other)});
    }
    previous = &range;
    covered += range.size;
  }
  check_data_size(covered, present);
}

TENON_DECL weight_file open_safetensors_shard(stored_file file, const limits& bounds) {
  const auto store = std::make_shared<raw_store>();
  weight_index index{.file = file.name(), .store = store};
  located_in({.file = file.name()}, [&] {
    const std::string_view header = safetensors_header(file.bytes(), bounds);
    // Growing the index in steps would copy its entries, which are large, several times.
    constexpr std::size_t least_entry_text = 50;
    index.entries.reserve(header.size() / least_entry_text);
    prefer_huge_pages(index.entries.data(), index.entries.capacity() * sizeof(weight_entry));
    std::vector<byte_range> ranges = safetensors_header_parser(header, bounds, index).parse();
    const std::size_t data_at = length_bytes + header.size();
    store->places.reserve(ranges.size());
    for (const byte_range& range : ranges) store->places.push_back({0, data_at + capped_size(range.offset)});
    check_coverage(ranges, file.bytes().size() - data_at, index);
    file.finished_with(0, data_at);
  });
  store->files.push_back(std::move(file));
  return file_of(std::move(index));
}

TENON_DECL weight_file open_safetensors(const stored_file& file, const limits& bounds) {
  return with_quantized_weights(open_safetensors_shard(file, bounds), file, bounds);
}

TENON_DECL weight_file open_safetensors_index(const stored_file& file, const limits& bounds) {
  const auto open_shard = [&](stored_file shard) { return open_safetensors_shard(std::move(shard), bounds); };
  return with_quantized_weights(open_weight_map(file, bounds, open_shard), file, bounds);
}

}  // namespace detail

namespace safetensors {

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  const detail::stored_file file(path);
  const bool is_index = detail::is_json_text(file.bytes()) ||
                        (detail::extension_of(path) == ".json" &&
                         detail::kind_by_signature(file.bytes()) != file_kind::safetensors);
  return is_index ? detail::open_safetensors_index(file, options.limits)
                  : detail::open_safetensors(file, options.limits);
}

}  // namespace safetensors
}  // namespace tenon
