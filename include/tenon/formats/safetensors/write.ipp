#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/json/quoting.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/safetensors/header.hpp>
#include <tenon/formats/safetensors/read.hpp>
#include <tenon/formats/safetensors/write.hpp>
#include <tenon/formats/table.hpp>
#include <tenon/formats/target.hpp>
#include <tenon/io.hpp>
#include <tenon/params/save/shard_set.hpp>
#include <tenon/params/save/writing.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

struct safetensors_item {
  const dtype_code* stored;
  const weight_entry* entry;

  /// By dtype, widest first so that every tensor is aligned, then by name.
  bool operator<(const safetensors_item& other) const {
    return stored != other.stored ? stored < other.stored : entry->name < other.entry->name;
  }
};

/// Null if the format lacks the type.
inline const dtype_code* safetensors_code(dtype type) {
  for (const dtype_code& known : safetensors_types) {
    if (known.type == type) return &known;
  }
  return nullptr;
}

inline std::vector<safetensors_item> safetensors_items(const weight_file& tensors, bool allow_lossy) {
  std::vector<safetensors_item> items;
  for (const weight_entry& entry : tensors.entries()) {
    if (entry.name == metadata_key || entry.dtype == dtype::string) {
      throw error_at({.path = entry.name}, errc::unsupported,
                     {entry.name == metadata_key ? "safetensors reserves this name"
                                                 : "safetensors cannot hold strings"});
    }
    const dtype nearest = entry.dtype == dtype::complex128 ? dtype::complex64 : widened(entry.dtype);
    const dtype_code* const exact = safetensors_code(entry.dtype);
    items.push_back(
        {exact != nullptr ? exact : safetensors_code(storable_dtype(entry, nearest, allow_lossy)), &entry});
  }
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
    for (const auto& [key, value] : *metadata)
      separate() += text_from({json_string(key), ":", json_string(value)});
    json += '}';
  }
  std::size_t offset = 0;
  for (const auto& [stored, entry] : items) {
    separate() += text_from({json_string(entry->name), R"(:{"dtype":")", stored->code, R"(","shape":[)"});
    for (const std::size_t extent : entry->shape) separate() += std::to_string(extent);
    json += text_from({R"(],"data_offsets":[)", offset, ","});
    offset += byte_count(entry->shape, stored->type);
    json += text_from({offset, "]}"});
  }
  json += '}';
  json.resize((json.size() + 7) / 8 * 8, ' ');
  constexpr std::size_t longest_header = 100'000'000;
  if (json.size() > longest_header) {
    throw error(
        errc::limit,
        "the header would be past the 100 MB that the safetensors library reads; write shards instead");
  }
  const auto length = std::bit_cast<std::array<char, 8>>(std::uint64_t{json.size()});
  return json.insert(0, length.data(), length.size());
}

inline void write_safetensors_items(atomic_file& file, std::vector<safetensors_item> items,
                                    const weight_metadata* metadata, const weight_file& tensors,
                                    weight_feed& feed) {
  std::sort(items.begin(), items.end());
  file.write(safetensors_preamble(items, metadata));
  for (const safetensors_item& item : items) {
    feed.write(index_of(tensors).position_of(*item.entry), item.stored->type, memory_order::row_major,
               [&](std::string_view bytes) { file.write(bytes); });
  }
}

inline void write_safetensors_file(const std::filesystem::path& path, const weight_file& tensors,
                                   const safetensors::write_options& options) {
  weight_feed feed(tensors, options.progress);
  const weight_metadata* inherited = tensors.metadata().empty() ? nullptr : &tensors.metadata();
  atomic_file file(path);
  write_safetensors_items(file, safetensors_items(tensors, options.allow_lossy),
                          options.metadata ? &*options.metadata : inherited, tensors, feed);
  file.commit();
}

/// "00001-of-00003.safetensors" and so on.
inline std::vector<std::string> safetensors_endings(std::size_t count) {
  const auto padded = [](std::size_t number) {
    std::string digits = std::to_string(number);
    while (digits.size() < 5) digits.insert(0, "0");
    return digits;
  };
  std::vector<std::string> endings;
  while (endings.size() < count)
    endings.push_back(text_from({padded(endings.size() + 1), "-of-", padded(count), ".safetensors"}));
  return endings;
}

inline void check_safetensors_target(const std::filesystem::path& path, bool sharded,
                                     const weight_metadata& written) {
  const file_opener open =
      sharded ? &open_with_limits<open_safetensors_index> : &open_with_limits<open_safetensors>;
  const bool writes_values = written.size() > written.count(std::string(framework_key));
  check_target(path, sharded ? file_kind::safetensors_index : file_kind::safetensors,
               writes_values ? nullptr : open);
}

/// A folder is opened by its single file if it has one, so the new shards would never be read.
inline void refuse_shadowed_index(const std::filesystem::path& index) {
  std::error_code unknown;
  if (index.filename() != "model.safetensors.index.json" ||
      !std::filesystem::exists(index.parent_path() / "model.safetensors", unknown))
    return;
  throw error(
      errc::duplicate,
      R"("model.safetensors" lies beside this index, and would be loaded in its place; remove it first, or save to another folder)");
}

/// Fills one shard after another with the tensors in their order, so that a layer's stay together.
inline void write_safetensors_shards(const std::filesystem::path& path, const weight_file& tensors,
                                     const safetensors::write_options& options) {
  refuse_shadowed_index(path);
  weight_feed feed(tensors, options.progress);
  const std::vector<safetensors_item> items = safetensors_items(tensors, options.allow_lossy);
  const std::uint64_t most = options.shard_bytes != 0 ? options.shard_bytes : std::uint64_t{5'000'000'000};
  std::vector<std::size_t> starts;
  std::uint64_t total = 0;
  std::uint64_t filled = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::size_t size = byte_count(items[i].entry->shape, items[i].stored->type);
    if (i == 0 || filled + size > most) {
      starts.push_back(i);
      filled = 0;
    }
    filled += size;
    total += size;
  }
  shard_set shards(path, safetensors_endings(starts.size()));
  starts.push_back(items.size());

  weight_metadata metadata = options.metadata ? *options.metadata : tensors.metadata();
  metadata.emplace(framework_key, "pt");  // As transformers writes it.
  std::string map;
  for (std::size_t shard = 0; shard + 1 < starts.size(); ++shard) {
    const std::vector<safetensors_item> part(items.data() + starts[shard], items.data() + starts[shard + 1]);
    for (const safetensors_item& item : part) {
      map.append(map.empty() ? "\n    " : ",\n    ").append(json_string(item.entry->name));
      map.append(": ").append(json_string(shards.names()[shard]));
    }
    write_safetensors_items(shards.next(), part, &metadata, tensors, feed);
  }
  shards.manifest().write(text_from({"{\n  \"metadata\": {\n    \"total_size\": ", total,
                                     "\n  },\n  \"weight_map\": {", map, "\n  }\n}\n"}));
  shards.commit();
}

}  // namespace detail

namespace safetensors {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::located_in({.file = detail::path_text(path)}, [&] {
    const weight_file stored = detail::with_floats_as(tensors, options.dtype, options.allow_lossy);
    const bool sharded =
        detail::format_by_extension(detail::path_text(path)).kind == file_kind::safetensors_index;
    if (!options.force)
      detail::check_safetensors_target(path, sharded,
                                       options.metadata ? *options.metadata : tensors.metadata());
    if (sharded) return detail::write_safetensors_shards(path, stored, options);
    if (options.shard_bytes != 0)
      throw error(errc::invalid_argument, "shard_bytes needs an index: save to NAME.safetensors.index.json");
    detail::write_safetensors_file(path, stored, options);
  });
}

}  // namespace safetensors
}  // namespace tenon
