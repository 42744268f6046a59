#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/codecs/json/quoting.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/params/safetensors/header.hpp>
#include <tenon/params/safetensors/write.hpp>
#include <tenon/params/writing.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace tenon {
namespace detail {

struct safetensors_item {
  const dtype_code* stored;
  const weight_entry* entry;
};

/// By dtype, widest first so that every tensor is aligned, then by name.
inline std::vector<safetensors_item> safetensors_layout(const weight_file& tensors, bool allow_lossy) {
  std::vector<safetensors_item> items;
  for (const weight_entry& entry : tensors.entries()) {
    if (entry.name == metadata_key || entry.dtype == dtype::string) {
      throw error(
          errc::unsupported,
          entry.name == metadata_key ? "safetensors reserves this name" : "safetensors cannot hold strings",
          {.path = excerpt(entry.name)});
    }
    const dtype type =
        entry.dtype == dtype::complex128 ? storable_dtype(entry, dtype::complex64, allow_lossy) : entry.dtype;
    items.push_back({std::ranges::find(safetensors_types, type, &dtype_code::type), &entry});
  }
  std::ranges::sort(items, {},
                    [](const safetensors_item& item) { return std::tie(item.stored, item.entry->name); });
  return items;
}

/// The length, then the padded JSON.
inline std::string safetensors_preamble(const std::vector<safetensors_item>& items,
                                        const weight_metadata* metadata) {
  std::string json = "{";
  const auto separate = [&]() -> std::string& {
    return json.ends_with('{') || json.ends_with('[') ? json : json += ',';
  };
  if (metadata != nullptr) {
    json += json_string(metadata_key) + ":{";
    for (const auto& [key, value] : *metadata) separate() += json_string(key) + ':' + json_string(value);
    json += '}';
  }
  std::size_t offset = 0;
  for (const auto& [stored, entry] : items) {
    separate() += json_string(entry->name) + R"(:{"dtype":")" + std::string(stored->code) + R"(","shape":[)";
    for (const std::size_t extent : entry->shape) separate() += std::to_string(extent);
    json += R"(],"data_offsets":[)" + std::to_string(offset) + ',';
    offset += byte_count(entry->shape, stored->type);
    json += std::to_string(offset) + "]}";
  }
  json += '}';
  json.resize((json.size() + 7) / 8 * 8, ' ');
  if (json.size() > limits().header_bytes)
    throw error(errc::limit, "the header would be past the 100 MB that readers accept");
  const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{json.size()});
  return json.insert(0, length.data(), length.size());
}

}  // namespace detail

namespace safetensors {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::located_in({.file = path.string()}, [&] {
    const auto items = detail::safetensors_layout(tensors, options.allow_lossy);
    const weight_metadata* inherited = tensors.metadata().empty() ? nullptr : &tensors.metadata();
    detail::atomic_file file(path);
    file.write(detail::safetensors_preamble(items, options.metadata ? &*options.metadata : inherited));
    detail::weight_feed feed(tensors, options.progress);
    for (const detail::safetensors_item& item : items) {
      feed.with(detail::index_of(tensors).position_of(*item.entry), [&](const detail::tensor_source& source) {
        detail::write_elements(source, item.stored->type, memory_order::row_major,
                               [&](std::string_view bytes) { file.write(bytes); });
      });
    }
    file.commit();
  });
}

}  // namespace safetensors
}  // namespace tenon
