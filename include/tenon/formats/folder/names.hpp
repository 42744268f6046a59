#pragma once

// What the name of a file in a model's folder says about it.

#include <tenon/base/text.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/formats/table.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace tenon::detail {

/// What a file's name says that it is.
enum class folder_role {
  safetensors,
  pickle,
  other_format,
  shard,      ///< A part that is opened through its index or its first part.
  stand_in,   ///< A candidate only where there is no model.
  accessory,  ///< A trainer's state or an array: a candidate only where there is nothing else.
  none,
};

/// The numbers in the name of a shard. They are empty for a name of another form.
struct shard_numbers {
  std::string_view part;
  std::string_view count;
};

/// "00002" and "00005" for `model-00002-of-00005.gguf`, and for `model-00002-of-00005.fp16.safetensors`.
inline shard_numbers numbers_in(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t of = name.rfind("-of-");
  const std::size_t end = of == std::string_view::npos ? of : name.find_first_not_of(digits, of + 4);
  if (end == std::string_view::npos || end == of + 4 || name[end] != '.') return {};
  const std::string_view part = name.substr(0, of).substr(name.substr(0, of).find_last_not_of(digits) + 1);
  return part.size() >= 5 ? shard_numbers{part, name.substr(of + 4, end - of - 4)} : shard_numbers{};
}

/// "model.safetensors" for `model.safetensors.index.json`, and for a variant's index, which has the variant
/// before or after "index". Empty for a name that is not that of an index.
inline std::string_view indexed_name(std::string_view name) {
  if (!name.ends_with(".json")) return {};
  for (const std::string_view extension : {".safetensors.", ".bin."}) {
    const std::size_t at = name.find(extension);
    if (at != std::string_view::npos && name.find(".index.", at) != std::string_view::npos)
      return name.substr(0, at + extension.size() - 1);
  }
  return {};
}

inline bool is_index_name(std::string_view name) { return !indexed_name(name).empty(); }

inline folder_role role_by_extension(std::string_view name) {
  if (name == "model.json" || name == "weights_manifest.json") return folder_role::other_format;
  // An index has the role of its shards.
  if (is_index_name(name)) name = indexed_name(name);
  // PyTorch's own examples call a checkpoint .pth.tar, though it is no tar file.
  if (name.ends_with(".pth.tar") || name.ends_with(".pt.tar")) return folder_role::pickle;
  const file_format& format = format_by_extension(name);
  if (format.kind == file_kind::safetensors) return folder_role::safetensors;
  if (format.kind == file_kind::pytorch) return folder_role::pickle;
  if (format.standing == folder_standing::stand_in) return folder_role::stand_in;
  if (format.standing == folder_standing::accessory) return folder_role::accessory;
  // The extensions of JSON and of TensorFlow's graphs do not say that a file holds weights.
  const bool holds_weights = format.family != format_family::none &&
                             format.family != format_family::tensorflow && !name.ends_with(".json");
  return holds_weights ? folder_role::other_format : folder_role::none;
}

inline bool is_trainer_state(std::string_view name) {
  for (const char* state :
       {"training_args", "optimizer", "scheduler", "rng_state", "random_states", "scaler"}) {
    if (name.starts_with(state)) return true;
  }
  return false;
}

inline folder_role role_of(std::string_view file_name) {
  const std::string name = lower_case(file_name);
  const folder_role role = name.starts_with('.') ? folder_role::none : role_by_extension(name);
  if (role == folder_role::none) return role;
  if (is_trainer_state(name)) return folder_role::accessory;
  const std::string_view part = numbers_in(name).part;
  return part.empty() || (part == "00001" && name.ends_with(".gguf")) ? role : folder_role::shard;
}

/// As in `model.fp16.safetensors`. The names of GGUF and ONNX files also set a variant off by a dash or an
/// underscore. Others may not, or `ema` would match `non_ema`.
inline bool is_of_variant(std::string_view file_name, std::string_view variant) {
  std::string name = lower_case(file_name);
  const std::string_view separators = role_by_extension(name) == folder_role::other_format ? ".-_" : ".";
  if (const std::string_view part = numbers_in(name).part; !part.empty()) {
    const auto at = static_cast<std::size_t>(part.data() - name.data());
    if (at > 0) name[at - 1] = '.';
  }
  const std::string wanted = lower_case(variant) + '.';
  for (const char separator : separators) {
    if (name.find(separator + wanted) != std::string::npos) return true;
  }
  return false;
}

/// Where transformers puts the variant: before the last extension.
inline std::string with_variant(std::string_view name, std::string_view variant) {
  const std::size_t dot = name.rfind('.');
  return text_from({name.substr(0, dot), variant.empty() ? "" : ".", variant, name.substr(dot)});
}

}  // namespace tenon::detail
