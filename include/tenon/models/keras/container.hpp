#pragma once

// The files in which Keras keeps a config and its weights together.

#include <tenon/codecs/json/parser.hpp>
#include <tenon/formats/folder.hpp>
#include <tenon/formats/hdf5/read.hpp>
#include <tenon/formats/renamed_file.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/models/keras/options.hpp>
#include <tenon/models/keras/weights/legacy_names.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/index/zip_file.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

/// The names of the shards in a map. A group has one name or a list of them.
inline string_set shards_in(std::string_view map, const limits& bounds) {
  if (map.size() > bounds.header_bytes) throw past_limit("the map", "header_bytes", bounds.header_bytes);
  const config document = parse_json(map, bounds);
  const config* listed = find_key(document, "weight_map");
  if (listed == nullptr || !listed->is_object())
    throw error(errc::syntax, R"(expected an object under "weight_map")");
  string_set shards;
  for (const auto& [group, files] : members_of(*listed)) {
    for (std::size_t i = 0; i < (files.is_array() ? files.size() : 1); ++i) {
      const config& file = files.is_array() ? files[i] : files;
      if (!file.is_string()) throw unexpected_value("the name of a shard", file);
      shards.emplace(text_of(file));
    }
  }
  return shards;
}

/// The shards that `map` names, as one file. The variables of one layer may lie in several.
inline hdf5_contents open_hdf5_shards(const stored_file& map, const keras::read_options& options) {
  const limits& bounds = options.limits;
  std::vector<hdf5_group> groups;
  renamed_file joined(map.name());
  std::size_t opened = 0;
  for (const auto& name : located_in({.file = map.name()}, [&] { return shards_in(map.bytes(), bounds); })) {
    hdf5_contents shard = open_hdf5_with_groups(whole_hdf5_image(map.open_neighbour(name, opened++)), bounds,
                                                options.skip_checksums);
    joined.add_all(shard.datasets);
    for (hdf5_group& group : shard.groups) groups.emplace_back() = std::move(group);
  }
  return {joined.finish(), std::move(groups)};
}

/// A `.keras` archive, its folder, or an HDF5 file.
class container {
 public:
  /// Any zip archive is taken, so that the error can say which member it lacks.
  static bool takes(std::string_view bytes) { return starts_like_zip(bytes) || h5::is_hdf5(bytes); }

  static bool holds_weights(std::string_view bytes) {
    return h5::is_hdf5(bytes) || h5::is_keras_archive(bytes);
  }

  container(std::filesystem::path folder, const keras::read_options& options)
      : options_(options), folder_(std::move(folder)) {}

  container(stored_file file, const keras::read_options& options) : options_(options) {
    if (starts_like_zip(file.bytes())) {
      zip_ = std::make_shared<zip_file>(file, options.limits, options.skip_checksums);
    } else {
      contents_ =
          open_hdf5_with_groups(whole_hdf5_image(std::move(file)), options.limits, options.skip_checksums);
    }
  }

  /// False for a file of weights alone.
  [[nodiscard]] bool has_config() const { return !contents_ || legacy_config() != nullptr; }

  [[nodiscard]] config read_config() const {
    if (zip_) return archive_config();
    if (!contents_) {
      const stored_file file(folder_ / "config.json");
      return located_in({.file = file.name()}, [&] { return parse_json(file.bytes(), options_.limits); });
    }
    if (const std::string* text = legacy_config()) return parse_part(*text, "model_config");
    throw error(errc::wrong_format,
                "this HDF5 file holds weights alone, and a model needs a topology; read the config that "
                "model.to_json() gives, with this file as its .weights");
  }

  /// Call it only once, after reading the config.
  hdf5_contents take_weights() {
    if (contents_) return std::move(*contents_);
    if (zip_) {
      const zip_member& weights = member(h5::weights_member);
      if (options_.verify_checksums) verify_checksum(zip_->origin_in(weights, 0));
      return open_hdf5_with_groups(hdf5_image_in(zip_, weights), options_.limits, options_.skip_checksums);
    }
    const std::filesystem::path path = model_folder(folder_).keras_weights();
    if (path.empty()) throw error(errc::missing, R"(this folder has no "model.weights.h5")");
    stored_file file(path);
    if (is_json_text(file.bytes())) return open_hdf5_shards(file, options_);
    return open_hdf5_with_groups(whole_hdf5_image(std::move(file)), options_.limits, options_.skip_checksums);
  }

 private:
  [[nodiscard]] const std::string* legacy_config() const {
    const auto* texts =
        contents_->groups.empty() ? nullptr : attribute_of(contents_->groups[0], "model_config");
    return texts == nullptr || texts->size() != 1 ? nullptr : texts->data();
  }

  [[nodiscard]] const zip_member& member(std::string_view name) const {
    if (const zip_member* found = zip_->archive().find(name)) return *found;
    if (zip_->archive().find("model.weights.npz") != nullptr && name != "config.json")
      throw error(errc::unsupported,
                  "the weights are pickled in model.weights.npz; save the model with HDF5 weights");
    if (kind_by_signature(zip_->file().bytes()) != file_kind::zip)
      reject_foreign_file(zip_->file().bytes(), {}, file_kind::keras_archive);
    throw error(errc::missing, {"this archive has no member ", quote(name)});
  }

  [[nodiscard]] config archive_config() const {
    const zip_member& text = member("config.json");
    if (text.size > options_.limits.header_bytes)
      throw past_limit("config.json", "header_bytes", options_.limits.header_bytes);
    std::string inflated;
    return parse_part(zip_contents(zip_->archive(), text, inflated), "config.json");
  }

  [[nodiscard]] config parse_part(std::string_view text, const std::string& part) const {
    try {
      return parse_json(text, options_.limits);
    } catch (const error& failure) {
      throw error(failure.code(), {"in ", part, ", ", failure.message()}, failure.where());
    }
  }

  const keras::read_options& options_;
  std::filesystem::path folder_;
  std::shared_ptr<const zip_file> zip_;
  std::optional<hdf5_contents> contents_;
};

}  // namespace tenon::detail
