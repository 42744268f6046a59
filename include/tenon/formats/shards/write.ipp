#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/sizes.hpp>
#include <tenon/codecs/json/quoting.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/shards/document.hpp>
#include <tenon/formats/shards/manifest.hpp>
#include <tenon/formats/shards/write.hpp>
#include <tenon/formats/target.hpp>
#include <tenon/io.hpp>
#include <tenon/params/save/shard_set.hpp>
#include <tenon/params/save/writing.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iterator>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {

namespace detail {

inline dtype shard_dtype(const weight_entry& entry, bool allow_lossy) {
  const dtype_kind kind = facts_of(widened(entry.dtype)).kind;
  if (entry.dtype == dtype::boolean || entry.dtype == dtype::string || entry.dtype == dtype::float16)
    return entry.dtype;
  const dtype real = kind == dtype_kind::complex ? dtype::complex64 : dtype::float32;
  return storable_dtype(entry, kind < dtype_kind::real ? dtype::int32 : real, allow_lossy);
}

inline std::string manifest_entry(const weight_entry& entry, dtype stored, const weight_metadata& groups) {
  std::string shape = shape_text(entry.shape);
  std::erase(shape, ' ');
  const std::string type = stored == dtype::float16
                               ? R"("float32","quantization":{"dtype":"float16","original_dtype":"float32"})"
                               : json_string(name_of(stored));
  const auto group = groups.find(entry.name);
  return text_from({R"({"name":)", json_string(entry.name), R"(,"shape":)", shape, R"(,"dtype":)", type,
                    group == groups.end() ? "" : R"(,"group":)" + group->second, "}"});
}

/// The JSON of one group. `weights` are its entries, joined by commas.
inline std::string manifest_text(std::span<const std::string> shards, const std::string& weights) {
  std::string paths;
  for (const std::string& name : shards) paths.append(paths.empty() ? "" : ",").append(json_string(name));
  return text_from({R"([{"paths":[)", paths, R"(],"weights":[)", weights, "]}]"});
}

inline void write_shard_strings(const stored_view& from, const byte_sink& write) {
  tensor<std::string> strings(from.shape);
  copy_elements(from, {strings.data(), dtype::string, from.shape});
  for (const std::string& text : strings) {
    if (text.size() > std::numeric_limits<std::uint32_t>::max())
      throw error(errc::limit, "a string is longer than 4 GiB");
    const auto length = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(text.size()));
    write({length.data(), length.size()});
    write(text);
  }
}

/// Passes on the bytes of one weight.
inline void write_shard_weight(weight_feed& feed, std::size_t position, dtype stored,
                               const byte_sink& write) {
  if (stored != dtype::string) return feed.write(position, stored, memory_order::row_major, write);
  feed.with(position, [&](const stored_view& from) { write_shard_strings(from, write); });
}

inline std::size_t shard_bytes_of(const weight_file& tensors, std::span<const dtype> stored) {
  const progress_callback unreported;
  weight_feed feed(tensors, unreported);
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (stored[i] == dtype::string) {
      write_shard_weight(feed, i, stored[i], [&](std::string_view bytes) { total += bytes.size(); });
    } else {
      total += byte_count(tensors.entries()[i].shape, stored[i]);
    }
  }
  return narrowed_size(total);
}

inline std::vector<std::string> shard_endings(std::size_t total, std::size_t shard_bytes) {
  std::vector<std::string> endings(total == 0 ? 1 : (total - 1) / shard_bytes + 1);
  for (std::size_t i = 0; i < endings.size(); ++i)
    endings[i] = text_from({"shard", i + 1, "of", endings.size(), ".bin"});
  return endings;
}

TENON_DECL void write_shards(const std::filesystem::path& path, const weight_file& source,
                             const std::function<std::string(const std::string& manifest)>& document,
                             const shards::write_options& options) {
  located_in({.file = path_text(path)}, [&] {
    const std::size_t shard_bytes = options.shard_bytes != 0 ? options.shard_bytes : std::size_t{4} << 20U;
    const weight_file tensors = with_floats_as(source, options.dtype, options.allow_lossy);
    weight_feed feed(tensors, options.progress);
    const weight_metadata groups = groups_by_weight(index_of(tensors).manifest);
    std::vector<dtype> stored;
    std::string weights;
    for (const weight_entry& entry : tensors.entries()) {
      stored.push_back(shard_dtype(entry, options.allow_lossy));
      weights.append(weights.empty() ? "" : ",").append(manifest_entry(entry, stored.back(), groups));
    }
    shard_set files(path, shard_endings(shard_bytes_of(tensors, stored), shard_bytes));
    files.manifest().write(document(manifest_text(files.names(), weights)));

    atomic_file* shard = &files.next();
    std::size_t bytes_left = shard_bytes;
    const auto spread = [&](std::string_view bytes) {
      while (bytes.size() > bytes_left) {
        shard->write(bytes.substr(0, bytes_left));
        bytes.remove_prefix(bytes_left);
        shard = &files.next();
        bytes_left = shard_bytes;
      }
      shard->write(bytes);
      bytes_left -= bytes.size();
    };
    for (std::size_t i = 0; i < stored.size(); ++i) write_shard_weight(feed, i, stored[i], spread);
    files.commit();
  });
}

}  // namespace detail

namespace shards {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  if (!options.force) detail::check_target(path, file_kind::tfjs_manifest);
  const std::string_view source = detail::index_of(tensors).manifest;
  const auto document = [&](const std::string& manifest) {
    return detail::with_manifest(detail::document_to_keep(source, path), manifest);
  };
  detail::write_shards(path, tensors, document, options);
}

}  // namespace shards
}  // namespace tenon
