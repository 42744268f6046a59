#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/json/parser.hpp>
#include <tenon/codecs/json/printer.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/params/shards/store.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {
namespace detail {

/// The value under `key`, which must be `wanted`, as `is_wanted` tells.
inline const config& manifest_field(const config& object, std::string_view key,
                                    bool (config::*is_wanted)() const noexcept, std::string_view wanted) {
  if (!object.is_object()) throw unexpected_value("an object", object);
  const config* found = find_key(object, key);
  if (found == nullptr) throw error(errc::missing, "missing field " + in_quotes(key));
  if (!(found->*is_wanted)()) throw unexpected_value(std::string(wanted) + " for " + in_quotes(key), *found);
  return *found;
}

inline const config& manifest_list(const config& object, std::string_view key) {
  return manifest_field(object, key, &config::is_array, "a list");
}
inline const std::string& manifest_text(const config& object, std::string_view key) {
  return text_of(manifest_field(object, key, &config::is_string, "a string"));
}

/// A manifest is a file of its own, or part of a model.json.
inline const config& manifest_in(const config& root) {
  return root.is_array() ? root : manifest_list(root, "weightsManifest");
}

class manifest_reader {
 public:
  explicit manifest_reader(const std::filesystem::path& path)
      : folder_(path.parent_path()), index_{.file = path.string(), .store = store_} {}

  weight_file read(const config& manifest) && {
    located_in({.file = index_.file}, [&] {
      if (!manifest.is_array()) throw unexpected_value("a list of weight groups", manifest);
      for (const config& group : manifest) read_group(group);
    });
    return file_of(std::move(index_));
  }

 private:
  void read_group(const config& group) {
    const std::string place = "weightsManifest[" + std::to_string(store_->groups.size()) + ']';
    shard_group& shards = store_->groups.emplace_back();
    const config* weights = nullptr;
    at_name(place, [&] {
      weights = &manifest_list(group, "weights");
      for (const config& path : manifest_list(group, "paths")) shards.add(open_shard(path));
      for (const config& weight : *weights) manifest_text(weight, "name");
    });
    try {
      std::size_t offset = 0;
      for (const config& weight : *weights) {
        index_.entries.push_back({manifest_text(weight, "name")});
        at_name(index_.entries.back().name, [&] { read_weight(weight, index_.entries.back(), offset); });
      }
      if (offset == shards.size()) return;
      throw error(errc::syntax,
                  std::to_string(shards.size() - offset) + " bytes are left over after the last weight, in " +
                      in_quotes(shards.files().back().name()),
                  {.path = place});
    } catch (const error&) {
      for (const stored_file& file : shards.files()) reject_foreign_file(file.bytes(), {.file = file.name()});
      throw;
    }
  }

  stored_file open_shard(const config& name) {
    if (!name.is_string()) throw unexpected_value("a path", name);
    const std::filesystem::path path = shard_path(folder_, text_of(name));
    if (!opened_.insert(path.native()).second)
      throw error(errc::duplicate, "the shard " + shown(name) + " is listed twice");
    stored_file file(path, opened_.size());
    // A pointer is about 130 bytes long, which the weights may happen to need.
    constexpr std::size_t longest_pointer = 200;
    if (file.bytes().size() < longest_pointer && file.bytes().starts_with("version "))
      reject_foreign_file(file.bytes(), {.file = file.name()});
    return file;
  }

  /// Moves `offset` past the weight.
  void read_weight(const config& weight, weight_entry& entry, std::size_t& offset) {
    for (const config& extent : manifest_list(weight, "shape")) {
      if (!extent.is_number_integer() || extent < 0) throw unexpected_value("the length of an axis", extent);
      entry.shape.push_back(extent.get<std::size_t>());
    }
    entry.dtype =
        dtype_among(weight, {dtype::float32, dtype::int32, dtype::boolean, dtype::complex64, dtype::string});
    shard_weight stored{store_->groups.size() - 1, offset, entry.dtype};
    if (const config* how = find_key(weight, "quantization"); how != nullptr && !how->is_null()) {
      at_name("quantization", [&] { read_quantization(*how, entry.dtype, stored); });
    }
    store_->weights.push_back(stored);

    const shard_group& shards = store_->groups.back();
    if (entry.dtype == dtype::string) {
      for (std::size_t left = element_count(entry.shape); left != 0; --left) {
        const std::size_t length = shards.take_length(offset);
        offset += length;
      }
    } else {
      const std::size_t size = byte_count(entry.shape, stored.stored);
      shards.require(offset, size);
      offset += size;
    }
  }

  static void read_quantization(const config& how, dtype decoded, shard_weight& weight) {
    weight.stored = dtype_among(how, {dtype::uint8, dtype::uint16, dtype::float16});
    if (decoded != dtype::float32 && (decoded != dtype::int32 || weight.stored == dtype::float16)) {
      throw error(errc::unsupported, std::string(name_of(decoded)) + " cannot be quantized as " +
                                         std::string(name_of(weight.stored)));
    }
    if (weight.stored == dtype::float16) return;
    const auto number = [&](std::string_view key) {
      return manifest_field(how, key, &config::is_number, "a number").get<double>();
    };
    weight.quantization = affine_quantization{number("scale"), number("min")};
  }

  static dtype dtype_among(const config& object, std::initializer_list<dtype> known) {
    const std::string_view name = manifest_text(object, "dtype");
    const auto* const found = std::ranges::find(known, name, [](dtype type) { return name_of(type); });
    if (found == known.end()) throw error(errc::unsupported, "unknown dtype " + in_quotes(name));
    return *found;
  }

  std::filesystem::path folder_;
  std::shared_ptr<shard_store> store_ = std::make_shared<shard_store>();
  weight_index index_;
  std::set<std::string> opened_;
};

inline weight_file open_manifest(const stored_file& file, const limits& bounds) {
  return located_in({.file = file.name()}, [&] {
    if (file.bytes().size() > bounds.header_bytes)
      throw past_limit("the manifest's size", "header_bytes", bounds.header_bytes);
    return manifest_reader(file.name()).read(manifest_in(parse_json(file.bytes(), bounds)));
  });
}

}  // namespace detail

namespace shards {

/// Opens a manifest, or the `weightsManifest` of a model.json, and checks it against the sizes of its shards.
[[nodiscard]] inline weight_file open(const std::filesystem::path& path, const open_options& options = {}) {
  return detail::open_manifest(detail::stored_file(path), options.limits);
}

}  // namespace shards
}  // namespace tenon
