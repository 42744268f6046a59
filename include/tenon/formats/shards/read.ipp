#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/json/view.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/renamed_file.hpp>
#include <tenon/formats/shards/manifest.hpp>
#include <tenon/formats/shards/read.hpp>
#include <tenon/formats/shards/store.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/io.hpp>
#include <tenon/params/index/names.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

class manifest_reader {
 public:
  manifest_reader(const stored_file& manifest, const limits& bounds)
      : manifest_(manifest), bounds_(bounds), index_{.file = manifest.name(), .store = store_} {}

  weight_file read(const json_view& root) && {
    located_in({.file = index_.file}, [&] {
      for (const json_view& group : manifest_groups(root)) read_group(group);
    });
    store_->manifest = root.text();
    index_.manifest = store_->manifest;
    return file_of(std::move(index_));
  }

 private:
  void read_group(const json_view& group) {
    const std::string place = text_from({"weightsManifest[", store_->groups.size(), "]"});
    shard_group& shards = store_->groups.emplace_back();
    std::vector<json_object> weights;
    const std::size_t first = index_.entries.size();
    located_in({.path = place}, [&] {
      const json_object parts(group);
      const std::vector<json_view> listed = parts.list("weights");
      weights.reserve(listed.size());
      if (first == 0) index_.entries.reserve(listed.size());  // Most manifests have one group.
      for (const json_view& path : parts.list("paths")) shards.add(open_shard(path));
      for (const json_view& weight : listed)
        index_.entries.push_back({weights.emplace_back(weight).string("name")});
    });
    try {
      std::size_t offset = 0;
      for (std::size_t i = 0; i < weights.size(); ++i) {
        weight_entry& entry = index_.entries[first + i];
        located_in({.path = entry.name}, [&] { read_weight(weights[i], entry, offset); });
      }
      if (offset == shards.size()) return;
      throw error(errc::syntax,
                  {shards.size() - offset, " bytes are left over after the last weight, in ",
                   quote(shards.files().back().name())},
                  {.path = place});
    } catch (const error&) {
      for (const stored_file& file : shards.files()) reject_foreign_file(file.bytes(), {.file = file.name()});
      throw;
    }
  }

  stored_file open_shard(const json_view& name) {
    if (!name.is_string()) throw name.unexpected("a path");
    const std::filesystem::path path = shard_path({}, name.string());
    if (!opened_.insert(path_text(path)).second)
      throw error(errc::duplicate, {"the shard ", quote(name.string()), " is listed twice"});
    stored_file file = manifest_.open_raw_neighbour(name.string(), opened_.size() - 1, bounds_);
    // A Git LFS pointer is about 130 bytes long, and the weights may happen to have that size.
    constexpr std::size_t longest_pointer = 200;
    if (file.bytes().size() < longest_pointer && file.bytes().starts_with("version "))
      reject_foreign_file(file.bytes(), {.file = file.name()});
    return file;
  }

  /// Moves `offset` past the weight.
  void read_weight(const json_object& weight, weight_entry& entry, std::size_t& offset) {
    for (const json_view& extent : weight.list("shape")) {
      const json_atom length = extent.is_number() ? extent.atom() : nullptr;
      if (!std::holds_alternative<std::uint64_t>(length)) throw extent.unexpected("the length of an axis");
      entry.shape.push_back(std::get<std::uint64_t>(length));
    }
    entry.dtype =
        dtype_among(weight, {dtype::float32, dtype::int32, dtype::boolean, dtype::complex64, dtype::string});
    shard_weight stored{store_->groups.size() - 1, offset, entry.dtype};
    if (const auto how = weight.find("quantization"); how && !how->is_null()) {
      located_in({.path = "quantization"},
                 [&] { read_quantization(json_object(*how), entry.dtype, stored); });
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

  static void read_quantization(const json_object& how, dtype decoded, shard_weight& weight) {
    weight.stored = dtype_among(how, {dtype::uint8, dtype::uint16, dtype::float16});
    if (decoded != dtype::float32 && (decoded != dtype::int32 || weight.stored == dtype::float16)) {
      throw error(errc::unsupported, {name_of(decoded), " cannot be quantized as ", name_of(weight.stored)});
    }
    if (weight.stored == dtype::float16) return;
    weight.quantization = affine_quantization{how.number("scale"), how.number("min")};
  }

  static dtype dtype_among(const json_object& object, std::initializer_list<dtype> known) {
    const std::string name = object.string("dtype");
    for (const dtype type : known) {
      if (name_of(type) == name) return type;
    }
    throw error(errc::unsupported, {"unknown dtype ", quote(name)});
  }

  const stored_file& manifest_;
  limits bounds_;
  std::shared_ptr<shard_store> store_ = std::make_shared<shard_store>();
  weight_index index_;
  string_set opened_;
};

TENON_DECL weight_file open_model_weights(std::string_view text, const std::filesystem::path& path,
                                          const limits& bounds) {
  const stored_file file = path.empty() ? stored_file::in_memory(text) : stored_file::read_from(path, text);
  return manifest_reader(file, bounds).read(json_view::of_parsed(text));
}

inline weight_file read_manifest(const stored_file& file, const limits& bounds) {
  return located_in({.file = file.name()}, [&] {
    check_header_size("the manifest's size", file.bytes().size(), file.bytes().size(), bounds);
    return manifest_reader(file, bounds).read(json_view::of(file.bytes(), bounds));
  });
}

TENON_DECL weight_file open_manifest(const stored_file& file, const limits& bounds) {
  return with_newest(file, [&](const stored_file& newest) { return read_manifest(newest, bounds); });
}

TENON_DECL weight_file without_optimizer_state(const weight_file& file) {
  const weight_index& whole = index_of(file);
  const weight_metadata groups =
      located_in({.file = whole.file}, [&] { return groups_by_weight(whole.manifest); });
  if (groups.empty()) return file;
  return with_new_names(file, [&](const std::string& name) {
    const auto group = groups.find(name);
    return group != groups.end() && group->second == R"("optimizer")" ? std::string() : name;
  });
}

}  // namespace detail

namespace shards {

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  return detail::open_manifest(detail::stored_file(path), options.limits);
}

}  // namespace shards
}  // namespace tenon
