#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/codecs/json/walker.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/params/safetensors/header.hpp>
#include <tenon/params/safetensors/read.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

inline constexpr std::size_t length_bytes = sizeof(std::uint64_t);

TENON_DECL bool starts_like_safetensors(std::string_view bytes) {
  return bytes.size() > length_bytes && bytes[length_bytes - 1] == '\0' && bytes[length_bytes] == '{';
}

TENON_DECL bool is_safetensors_index(std::string_view json) {
  return starts_like_json(json) && json.find("\"weight_map\"") != std::string_view::npos &&
         json.find("\"paths\"") == std::string_view::npos;
}

inline std::string_view safetensors_header(std::string_view bytes, const limits& bounds) {
  if (!starts_like_safetensors(bytes)) reject_foreign_file(bytes);
  if (bytes.size() < length_bytes) throw truncation("its header's length", length_bytes, bytes.size());
  if (bytes[length_bytes - 1] != '\0')
    throw error(errc::wrong_format,
                "this is not a safetensors file: it does not start with a header's length");
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), length_bytes);
  if (length > bounds.header_bytes)
    throw past_limit("the header's size", "header_bytes", bounds.header_bytes);
  bytes.remove_prefix(length_bytes);
  if (bytes.size() < length) throw truncation("its header", length, bytes.size());
  return bytes.substr(0, length);
}

/// The ranges must cover the data exactly, so that no byte is hidden or read as two things.
inline void check_coverage(std::vector<byte_range> ranges, std::size_t present, const weight_index& index) {
  if (!std::ranges::is_sorted(ranges)) std::ranges::sort(ranges);
  const byte_range* previous = nullptr;
  std::size_t covered = 0;
  for (const byte_range& range : ranges) {
    const location where =
        range.begin == covered ? location() : location{.path = excerpt(index.entries[range.entry].name)};
    if (range.begin > covered)
      throw error(errc::syntax,
                  "there is a gap of " + std::to_string(range.begin - covered) + " bytes before this tensor",
                  where);
    if (range.begin < covered) {
      const std::string& other = index.entries[previous->entry].name;
      if (other == index.entries[range.entry].name)
        throw error(errc::duplicate, "two tensors have this name", where);
      throw error(errc::syntax, "this tensor overlaps " + in_quotes(other), where);
    }
    previous = &range;
    covered = range.end;
  }
  check_data_size(covered, present);
}

inline void add_safetensors(stored_file file, const limits& bounds, weight_index& index, raw_store& store) {
  located_in({.file = file.name()}, [&] {
    const std::string_view header = safetensors_header(file.bytes(), bounds);
    // Growing the index in steps would copy its entries, which are large, several times.
    constexpr std::size_t least_entry_text = 50;
    if (index.entries.empty()) index.entries.reserve(header.size() / least_entry_text);
    std::vector<byte_range> ranges = safetensors_header_parser(header, bounds, index).parse();
    const std::size_t data_at = length_bytes + header.size();
    for (const byte_range& range : ranges)
      store.places.push_back({store.files.size(), data_at + range.begin});
    check_coverage(std::move(ranges), file.bytes().size() - data_at, index);
  });
  store.files.push_back(std::move(file));
}

/// From each shard in the `weight_map` of an index to the names of its tensors.
inline std::map<std::string, std::vector<std::string>> parse_weight_map(std::string_view text,
                                                                        const limits& bounds) {
  reject_foreign_text(text);
  if (text.size() > bounds.header_bytes)
    throw past_limit("the index's size", "header_bytes", bounds.header_bytes);
  std::map<std::string, std::vector<std::string>> shards;
  bool found = false;
  json_walker in(without_bom(text), bounds);
  in.object([&](std::string_view key) {
    if (key != "weight_map") return in.skip();
    found = true;
    in.object([&](std::string name) { shards[in.string()].push_back(std::move(name)); });
  });
  in.finish();
  if (!found) throw error(errc::missing, "the index has no weight_map");
  return shards;
}

inline weight_file join_safetensors_shards(const stored_file& file, const limits& bounds) {
  const auto shards = parse_weight_map(file.bytes(), bounds);
  const auto store = std::make_shared<raw_store>();
  weight_index index{.file = file.name(), .store = store};
  const std::filesystem::path folder = std::filesystem::path(file.name()).parent_path();
  for (const auto& [shard, names] : shards) {
    add_safetensors(stored_file(shard_path(folder, shard), store->files.size()), bounds, index, *store);
  }
  weight_file model = file_of(std::move(index));

  std::size_t ordinal = 0;
  for (const auto& [shard, names] : shards) {
    for (const std::string& name : names) {
      const weight_entry* entry = model.find(name);
      if (entry != nullptr && store->places[index_of(model).position_of(*entry)].file == ordinal) continue;
      throw error(errc::missing, "the index puts this tensor in " + in_quotes(shard) + ", which lacks it",
                  {.path = excerpt(name)});
    }
    ++ordinal;
  }
  return model;
}

TENON_DECL weight_file open_safetensors_index(const stored_file& file, const limits& bounds) {
  return located_in({.file = file.name()}, [&] { return join_safetensors_shards(file, bounds); });
}

TENON_DECL weight_file open_safetensors(stored_file file, const limits& bounds) {
  const auto store = std::make_shared<raw_store>();
  weight_index index{.file = file.name(), .store = store};
  add_safetensors(std::move(file), bounds, index, *store);
  return file_of(std::move(index));
}

}  // namespace detail

namespace safetensors {

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  detail::stored_file file(path);
  return detail::extension_of(path) == ".json" ? detail::open_safetensors_index(file, options.limits)
                                               : detail::open_safetensors(std::move(file), options.limits);
}

}  // namespace safetensors
}  // namespace tenon
