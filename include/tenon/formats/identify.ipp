#pragma once

#include <tenon/base/text.hpp>
#include <tenon/codecs/json/walker.hpp>
#include <tenon/formats/folder.hpp>
#include <tenon/formats/identify.hpp>
#include <tenon/io/mapped_file.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon {
namespace detail {

inline bool has_key(const file_outline& file, std::string_view key) {
  return !key.empty() && std::find(file.keys.begin(), file.keys.end(), key) != file.keys.end();
}

/// `in` is at the start of a weight map's members. Keras gives a list of shards where others give one.
inline void note_first_shard(json_scanner& in, file_outline& file) {
  if (in.peek() != '"') return;
  file.first_tensor = in.string();
  in.take(':');
  in.take('[');
  if (in.peek() == '"') file.first_shard = lower_case(in.string());
}

/// Notes the keys of the object at `in`, each after `prefix`. Gives false if there is no need to read on. It
/// stops before a list of tensors where it can, since that list is most of the file.
inline bool note_keys(json_scanner& in, const std::string& prefix, const limits& bounds, file_outline& file) {
  constexpr std::size_t most_in_a_model = 10'000;  // A vocabulary has more, and any word may be among them.
  for (bool more = in.take('{'); more && in.peek() == '"'; more = in.take(',')) {
    const std::string key = file.keys.emplace_back(prefix + in.string());
    if (file.keys.size() > most_in_a_model) file.keys.clear();
    if (file.keys.empty() || !in.take(':')) return false;
    if (key == "[0].weights" || (key == "weightsManifest" && has_key(file, "modelTopology"))) return false;
    if (key == "weight_map" && in.take('{')) {
      note_first_shard(in, file);
      return false;
    }
    if (key == "modelTopology" && in.peek() == '{') {
      if (!note_keys(in, "modelTopology.", bounds, file)) return false;
    } else {
      json_walker value(in, bounds);
      value.skip();
      in = value.scanner();
    }
  }
  return in.take('}');
}

inline file_outline outline_of(std::string_view bytes, const limits& bounds) {
  if (const std::string_view field = first_field_name(bytes); !field.empty())
    return {.bytes = bytes, .is_protobuf_text = true, .keys = {std::string(field)}};
  file_outline file{.bytes = bytes, .is_json = is_json_text(bytes)};
  try {
    json_scanner in(without_bom(bytes));
    if (file.is_json) note_keys(in, in.take('[') ? "[0]." : "", bounds, file);
  } catch (const error&) {
    return file;  // The keys before the fault choose a reader, which will report it.
  }
  return file;
}

TENON_DECL const file_format& format_by_content(std::string_view bytes, const limits& bounds) {
  if (const auto row = row_by_signature(bytes)) return file_formats[*row];
  const file_outline file = outline_of(bytes, bounds);
  const auto has_any = [&](const auto& keys) {
    return std::any_of(keys.begin(), keys.end(), [&](std::string_view key) { return has_key(file, key); });
  };
  for (const file_format& format : file_formats) {
    if ((file.is_json && has_any(format.json_keys)) || has_any(format.message_fields) ||
        (format.outline != nullptr && format.outline(file)))
      return format;
  }
  return format_of(file_kind::unknown);
}

}  // namespace detail

TENON_DECL file_kind identify(const std::filesystem::path& path) {
  if (!detail::cache_of(path).empty()) return file_kind::folder;
  if (detail::is_folder(path))
    return detail::model_folder(path).is_keras_model() ? file_kind::keras_archive : file_kind::folder;
  if (std::error_code unknown; std::filesystem::is_other(path, unknown)) return file_kind::stream;
  return detail::format_by_content(detail::mapped_file(detail::tf_checkpoint::index_for(path)).bytes(), {})
      .kind;
}

}  // namespace tenon
