#pragma once

// Every search of a model's folder, such as a snapshot in Hugging Face's cache.

#include <tenon/base/compiler.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/base/text.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/folder/cache.hpp>
#include <tenon/formats/folder/listing.hpp>
#include <tenon/formats/folder/names.hpp>
#include <tenon/formats/table.hpp>
#include <tenon/formats/tf_checkpoint/location.hpp>
#include <tenon/io/mapped_file.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/index/weight_map.hpp>

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace tenon::detail {

class model_folder {
 public:
  explicit model_folder(std::filesystem::path folder, const limits& bounds = {})
      : folder_(std::move(folder)), bounds_(bounds) {}

  /// The first of `names` that the folder has; empty if it has none.
  [[nodiscard]] std::filesystem::path first_of(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
      if (std::filesystem::path file = folder_ / path_from(name); is_present(file)) return file;
    }
    return {};
  }

  [[nodiscard]] std::filesystem::path keras_weights() const {
    return first_of({"model.weights.h5", "model.weights.json"});
  }

  /// Whether it is a `.keras` archive, unpacked.
  [[nodiscard]] bool is_keras_model() const {
    return !first_of({"config.json"}).empty() && !keras_weights().empty();
  }

  /// The one file of weights, in any format. It throws if there are none or several.
  [[nodiscard]] std::filesystem::path weights(std::string_view variant = {}) {
    list_files();
    if (const std::string usual = usual_name(variant); !usual.empty()) return folder_ / path_from(usual);
    // The files beside a pipeline's parts are extras, such as an adapter.
    if (files_.contains("model_index.json")) refuse_parts();
    if (!variant.empty()) keep_only(variant);
    string_set found = models();
    if (std::filesystem::path index = tf_index(found); !index.empty()) return index;
    if (found.empty() && files_.contains(checkpoint::main_pickle) && folders_.contains("data"))
      throw refusal(errc::wrong_format,
                    "this folder is a PyTorch checkpoint that was unpacked; open the original file, or zip "
                    "the folder again");
    if (found.empty()) {
      found = candidates(folder_role::accessory);
      // A trainer leaves its state beside the folders of its checkpoints.
      if (found.size() != 1 || is_trainer_state(lower_case(*found.begin()))) refuse_parts();
    }
    if (found.size() == 1) return folder_ / path_from(*found.begin());
    if (found.empty()) throw refusal(errc::missing, "this folder has no file of weights");
    throw refusal(errc::duplicate,
                  "this folder has several files of weights; open one of them: " + quoted_names(found));
  }

  /// Throws if the shard `absent`, which `index` names, is missing because the folder has those of another
  /// save.
  void refuse_stale_index(const std::filesystem::path& index, const std::filesystem::path& absent) {
    const std::string wanted = path_text(absent.filename());
    list_files();
    if (numbers_in(wanted).part.empty() || files_.contains(wanted)) return;
    const std::string_view stem = std::string_view(wanted).substr(0, wanted.find('-') + 1);
    for (const std::string& name : candidates(folder_role::shard)) {
      if (!name.starts_with(stem) || path_from(name).extension() != absent.extension() ||
          numbers_in(name).count == numbers_in(wanted).count)
        continue;
      throw error_at({.file = path_text(index)}, errc::missing,
                     {"this index is out of date: it names ", quote(wanted),
                      ", but the folder has other shards, such as ", quote(name)});
    }
  }

 private:
  void list_files() {
    folder_contents found = contents_of_folder(folder_);
    files_ = std::move(found.files);
    folders_ = std::move(found.folders);
  }

  /// The files that could be the model.
  [[nodiscard]] string_set models() const {
    string_set found = candidates(folder_role::safetensors);
    if (found.empty()) found = candidates(folder_role::pickle);
    found.merge(candidates(folder_role::other_format));
    if (found.size() == 1 && !is_index_name(*found.begin())) {
      // Count shards that lack their index too, or an adapter file beside them would be loaded as the model.
      for (const std::string& name : candidates(folder_role::shard)) {
        if (!name.ends_with(".gguf")) found.insert(name);
      }
    }
    if (!found.empty()) return found;
    found = candidates(folder_role::shard);
    if (!found.empty() && found.begin()->find("-00001-of-00001.") == std::string::npos)
      throw refusal(errc::missing,
                    "this folder has shards, but not their index or first part: " + quoted_names(found));
    return found.empty() ? candidates(folder_role::stand_in) : found;
  }

  /// The variables of a SavedModel, or the latest checkpoint. Empty if `found` has another kind of model.
  [[nodiscard]] std::filesystem::path tf_index(const string_set& found) const {
    for (const std::string& name : found) {
      if (!name.ends_with(tf_checkpoint::index_ending)) return {};
    }
    if (files_.contains("checkpoint")) return tf_checkpoint::latest_index(folder_);
    return found.empty() ? tf_checkpoint::saved_variables(folder_) : std::filesystem::path();
  }

  /// Goes by the names alone.
  [[nodiscard]] string_set model_files() const {
    string_set found;
    for (const std::string& name : files_) {
      const folder_role role = role_of(name);
      if (role != folder_role::none && role != folder_role::accessory) found.insert(name);
    }
    return found;
  }

  void keep_only(std::string_view variant) {
    string_set all = model_files();
    std::erase_if(files_, [&](const std::string& name) { return !is_of_variant(name, variant); });
    if (all.empty() && !tf_checkpoint::saved_variables(folder_).empty()) all.insert("variables");
    if (all.empty() || !model_files().empty()) return;
    throw refusal(errc::missing, text_from({"this folder has no weights of the variant ", quote(variant),
                                            "; it has ", quoted_names(all)}));
  }

  [[nodiscard]] bool holds_a_model() try {
    list_files();
    return !model_files().empty() || is_model_cache(folder_) ||
           !tf_checkpoint::saved_variables(folder_).empty();
  } catch (const error&) {
    return false;  // A folder that cannot be read is of no use to the user.
  }

  /// Throws if subfolders hold models.
  void refuse_parts() const {
    string_set parts;
    for (const std::string& name : folders_) {
      if (!name.starts_with('.') && model_folder(folder_ / path_from(name)).holds_a_model())
        parts.insert(name);
    }
    if (parts.empty()) return;
    const string_set beside = model_files();
    throw refusal(
        errc::missing,
        text_from({"this folder has its models in subfolders; open one of them: ", quoted_names(parts),
                   beside.empty() ? "" : "; or one of the files ", quoted_names(beside)}));
  }

  /// The files that have `role`, except those that an index among them names.
  [[nodiscard]] string_set candidates(folder_role role) const {
    string_set found;
    for (const std::string& name : files_) {
      if (role_of(name) == role && !is_other_data(name)) found.insert(name);
    }
    if (found.size() < 2) return found;
    for (const std::string& name : files_) {
      if (!is_index_name(name) || role_of(name) != role) continue;
      const mapped_file index(descriptor::open_regular(folder_ / path_from(name)));
      located_in({.file = path_text(index.path())}, [&] {
        const weight_map map = parse_weight_map(index.bytes(), bounds_);
        for (const auto& [shard, number] : map.shards) found.erase(shard);
      });
    }
    return found;
  }

  /// Many programs call their raw data .bin: TensorFlow.js, OpenVINO and tokenizers among them. Search
  /// engines call theirs .index, but those have no shards.
  [[nodiscard]] bool is_other_data(const std::string& name) const {
    if (name.ends_with(tf_checkpoint::index_ending)) {
      const std::string start =
          text_from({std::string_view(name).substr(0, name.rfind('.')), tf_checkpoint::shard_mark});
      const auto shard = files_.lower_bound(start);
      return shard == files_.end() || !shard->starts_with(start);
    }
    if (!name.ends_with(".bin") || name.starts_with("pytorch_model")) return false;
    const std::filesystem::path file = folder_ / path_from(name);
    std::error_code unknown;
    // A save may remove its old shards after the folder was listed.
    const auto is_gone = [&] {
      return !std::filesystem::exists(std::filesystem::symlink_status(file, unknown));
    };
    if (!std::filesystem::is_regular_file(file, unknown)) return is_gone();
    try {
      return kind_by_signature(mapped_file(file).bytes()) == file_kind::unknown;
    } catch (const error&) {
      if (is_gone()) return true;
      throw;
    }
  }

  /// The file that `from_pretrained` would open by default. Any other is then a variant or an export of that
  /// model.
  [[nodiscard]] std::string usual_name(std::string_view variant) const {
    for (const std::string_view name :
         {"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin",
          "pytorch_model.bin.index.json", "diffusion_pytorch_model.safetensors.index.json",
          "diffusion_pytorch_model.safetensors", "diffusion_pytorch_model.bin"}) {
      if (std::string wanted = with_variant(name, variant); files_.contains(wanted)) return wanted;
    }
    return {};
  }

  [[nodiscard]] TENON_COLD error refusal(errc code, const std::string& message) const {
    return {code, message, {.file = path_text(folder_)}};
  }

  std::filesystem::path folder_;
  limits bounds_;
  string_set files_;
  string_set folders_;
};

/// The file that `path` stands for: itself, the weights in a folder, or the index of a checkpoint's prefix.
inline std::filesystem::path model_file(std::filesystem::path path, const open_options& options) {
  // For a small file, asking the system about each other case would take a tenth of the load.
  if (std::error_code unknown; std::filesystem::is_regular_file(path, unknown))
    return tf_checkpoint::index_for_file(path);
  if (const std::filesystem::path cache = cache_of(path); !cache.empty()) {
    const std::filesystem::path inner = path.lexically_relative(cache);
    path = model_cache(cache).snapshot(options.revision);
    if (path_text(inner) != ".") path /= inner;
  } else if (!options.revision.empty() && options.revision != default_revision && is_folder(path)) {
    throw error_at({.file = path_text(path)}, errc::missing,
                   {"cannot choose the revision ", quote(options.revision),
                    ", since this is not a `models--` folder of Hugging Face's cache"});
  }
  return is_folder(path) ? model_folder(path, options.limits).weights(options.variant)
                         : tf_checkpoint::index_for(path);
}

}  // namespace tenon::detail
