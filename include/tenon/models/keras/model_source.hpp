#pragma once

// Where a model's config and weights come from.

#include <tenon/base/borrowed_bytes.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/formats/any_format.hpp>
#include <tenon/formats/identify.hpp>
#include <tenon/formats/shards/read.hpp>
#include <tenon/models/keras/container.hpp>
#include <tenon/models/keras/options.hpp>
#include <tenon/models/keras/weights/legacy_names.hpp>
#include <tenon/models/keras/weights/positional_names.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <variant>

namespace tenon::detail {

struct model_weights {
  weight_file file;
  bool translated = false;  ///< Each name starts with the full name of its layer, if it has one.
};

/// Turns the paths of Keras's own files into "SUB/LAYER/VARIABLE". Any other file keeps its names.
inline model_weights translate(const hdf5_contents& stored, const keras::topology* model, bool same_save) {
  bool positional = false;
  for (const hdf5_group& group : stored.groups) positional = positional || group.path == "vars";
  for (const weight_entry& entry : stored.datasets.entries())
    positional = positional || is_layer_variable(entry.name);
  const hdf5_group* root = legacy_root(stored);
  if (root == nullptr && !positional) return {without_optimizer_state(stored.datasets), false};
  const auto rename = [&] {
    return root != nullptr ? legacy_namer(stored, *root).name(model)
                           : positional_namer(stored, same_save).name(model);
  };
  return {located_in({.file = index_of(stored.datasets).file}, rename), true};
}

/// Any parameter file. Only those of Keras come with groups.
inline hdf5_contents open_any_weights(const std::filesystem::path& path, const keras::read_options& options) {
  if (!model_folder(path).keras_weights().empty()) return container(path, options).take_weights();
  if (std::error_code absent;
      std::filesystem::is_regular_file(path, absent)) {  // A pipe can be read only once.
    stored_file file(path);
    if (container::holds_weights(file.bytes())) return container(std::move(file), options).take_weights();
    if (format_by_content(file.bytes(), options.limits).kind == file_kind::keras_index)
      return open_hdf5_shards(file, options);
  }
  return {params::open(path, {.limits = options.limits, .skip_checksums = options.skip_checksums}), {}};
}

inline hdf5_contents open_any_weights(std::span<const std::byte> bytes, const keras::read_options& options) {
  const std::string_view chars = borrowed_bytes(bytes).chars();
  if (container::holds_weights(chars))
    return container(stored_file::in_memory(chars), options).take_weights();
  return {params::open_bytes(bytes, {.limits = options.limits, .skip_checksums = options.skip_checksums}),
          {}};
}

inline bool gives_weights(const keras::read_options& options) {
  const auto* path = std::get_if<std::filesystem::path>(&options.weights);
  return path == nullptr || !path->empty();
}

/// For weights that were not saved together with `model`.
inline model_weights translate_separate(const hdf5_contents& stored, const keras::topology* model,
                                        const keras::read_options& options) {
  // If Keras's paths were copied to another format and the program has a `rename`, leave them to it.
  if (options.rename && stored.groups.empty()) return {without_optimizer_state(stored.datasets), false};
  return translate(stored, model, false);
}

/// What `options.weights` gives.
inline model_weights given_weights(const keras::topology& model, const keras::read_options& options) {
  if (options.skip_weights) throw error(errc::invalid_argument, "give .weights or .skip_weights, not both");
  if (const auto* file = std::get_if<weight_file>(&options.weights))
    return translate_separate({*file, {}}, &model, options);
  if (const auto* bytes = std::get_if<std::span<const std::byte>>(&options.weights))
    return translate_separate(open_any_weights(*bytes, options), &model, options);
  const auto& path = std::get<std::filesystem::path>(options.weights);
  return translate_separate(
      located_in({.file = path_text(path)}, [&] { return open_any_weights(path, options); }), &model,
      options);
}

/// A config, and the way to the weights that were saved with it.
struct model_source {
  config document;
  container* holder = nullptr;
  std::string_view text{};  ///< The JSON text of the model or its manifest, unless that lies in a container.
  const stored_file* file = nullptr;  ///< The file that holds `text`, if any.

  /// Nothing if the model has none, or they are to be skipped.
  [[nodiscard]] std::optional<model_weights> weights(const keras::topology& model,
                                                     const keras::read_options& options) const {
    if (gives_weights(options)) return given_weights(model, options);
    if (options.skip_weights) return std::nullopt;
    if (holder != nullptr) return translate(holder->take_weights(), &model, true);
    const config* manifest = find_key(document, "weightsManifest");
    if (manifest == nullptr || manifest->is_null()) return std::nullopt;
    if (file == nullptr) {
      throw error(errc::invalid_argument,
                  "a text has no folder to find its shards in; give .weights or .skip_weights");
    }
    const weight_file all = open_model_weights(text, path_from(file->name()), options.limits);
    // Few manifests put a weight in a group, and finding those that do takes another pass.
    return model_weights{
        text.find(R"(group")") != std::string_view::npos ? without_optimizer_state(all) : all, false};
  }
};

using source_user = std::function<void(model_source&)>;

inline void with_source(container holder, const source_user& use) {
  model_source source{holder.read_config(), &holder};
  use(source);
}

/// Calls `use` on what `file` holds, going by content. If a save replaces a model.json meanwhile, `use` may
/// fail and be called again.
inline void with_source(const stored_file& file, const keras::read_options& options,
                        const progress_callback& parsing, const source_user& use) {
  if (container::takes(file.bytes())) return with_source({file, options}, use);
  with_newest(file, [&](const stored_file& newest) {
    unparsed_list manifest{"weightsManifest"};
    config document = parse_json(newest.bytes(), options.limits, parsing, &manifest);
    model_source source{std::move(document), nullptr, manifest.text.empty() ? newest.bytes() : manifest.text,
                        &newest};
    use(source);
  });
}

inline void with_source(const std::filesystem::path& path, const keras::read_options& options,
                        const progress_callback& parsing, const source_user& use) {
  located_in({.file = path_text(path)}, [&] {
    if (is_folder(path)) return with_source({path, options}, use);
    with_source(stored_file(path), options, parsing, use);
  });
}

}  // namespace tenon::detail
