#pragma once

// Which keys a layer's struct need not name: the table of docs/reference/keras.md.

#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/config/tagged.hpp>
#include <tenon/codecs/json/printer.hpp>
#include <tenon/models/keras/classes.hpp>
#include <tenon/models/keras/layer_config.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace tenon::detail {

// clang-format off
/// The keys that any layer may have, and that pass at any value.
inline constexpr auto common_keys = std::to_array<std::string_view>({
    "name", "trainable", "batch_input_shape", "batch_shape", "input_shape", "input_dtype", "autocast",
    "quantization_config"});

/// These pass at any value in Keras's own classes. A custom class may mean something else by them.
inline constexpr auto built_in_keys = std::to_array<std::string_view>({
    "batch_size", "input_length", "query_shape", "key_shape", "value_shape", "unroll", "use_cudnn",
    "flash_attention",
    // For training alone.
    "seed", "dropout", "recurrent_dropout", "noise_shape", "unit_forget_bias", "momentum", "renorm_momentum",
    "renorm_clipping", "synchronized", "lora_rank", "lora_alpha"});
// clang-format on

inline constexpr auto training_suffixes =
    std::to_array<std::string_view>({"_initializer", "_regularizer", "_constraint"});

/// The value at which a key does not change the result. The first row that matches the key and the class
/// decides.
struct neutral_value {
  static constexpr std::string_view always = "any value";  ///< Only in Keras's own classes.
  static constexpr std::string_view never = "no value";

  std::string_view key;
  std::string_view json;          ///< A list is neutral if each of its items is.
  std::string_view in_classes{};  ///< Parts of their names, with spaces between them. Empty for all classes.
  bool in_operations = false;     ///< The row is for operations alone.
};

inline constexpr auto neutral_values = std::to_array<neutral_value>({
    {"data_format", R"("channels_last")"},
    {"dilation_rate", "1"},
    {"groups", "32", "GroupNorm"},
    {"groups", "1"},
    {"activation", neutral_value::never, "LSTM GRU RNN"},
    {"activation", R"("linear")"},
    {"strides", neutral_value::never, "Pool Patches"},
    {"strides", "1"},
    {"padding", R"("valid")"},
    {"depth_multiplier", "1"},
    {"interpolation", R"("bilinear")", "Resiz Random Augment AugMix Transform"},
    {"interpolation", R"("nearest")"},
    {"axis", "-1", "Softmax"},
    {"axis", neutral_value::never, "", true},
    {"axis", "-1"},
    {"implementation", "1", "LocallyConnected"},
    {"implementation", neutral_value::always},
    {"rate", neutral_value::always, "Dropout"},
    {"stddev", neutral_value::always, "GaussianNoise"},
    {"use_bias", "true"},
    {"center", "true"},
    {"scale", "true"},
    {"negative_slope", neutral_value::never, "Leaky"},
    {"negative_slope", "0"},
    {"threshold", neutral_value::never, "Threshold Shrink"},
    {"threshold", "0"},
    {"max_value", "Infinity"},
    {"keepdims", "false"},
    {"mask_zero", "false"},
    {"go_backwards", "false"},
    {"return_sequences", "false"},
    {"return_state", "false"},
    {"stateful", "false"},
    {"time_major", "false"},
    {"zero_output_for_mask", "false"},
    {"renorm", "false"},
    {"rms_scaling", "false"},
    {"use_gate", "false"},
    {"invert", "false"},
    {"sparse", "false"},
    {"ragged", "false"},
});

/// A key for which null has a meaning of its own, and does not mean the default.
struct null_meaning {
  std::string_view key;
  std::string_view words;
  std::string_view in_classes{};
};

inline constexpr auto null_meanings = std::to_array<null_meaning>({
    {"axis", "no one axis"},
    {"merge_mode", "two outputs that are not merged"},
    {"activation", "no activation", "LSTM GRU RNN"},
    {"recurrent_activation", "no activation"},
    {"standardize", "no standardization", "TextVectorization"},
    {"split", "no splitting", "TextVectorization"},
    {"window", "no window", "Spectrogram STFT"},
});

/// Null for the keys whose null asks for the default.
inline const null_meaning* meaning_of_null(const config& tagged, std::string_view key) {
  for (const null_meaning& row : null_meanings) {
    if (is_key(key, row.key) && (row.in_classes.empty() || mentions(tag_of(tagged), row.in_classes)))
      return &row;
  }
  return nullptr;
}

inline bool null_is_default(const config& tagged, std::string_view key) {
  if (meaning_of_null(tagged, key) == nullptr) return true;
  // A reduction covers all axes unless it is given one.
  return key == "axis" && is_operation(tagged) &&
         !mentions(tag_of(tagged), "Softmax Sparsemax Sort Argsort Concat Normaliz");
}

inline bool spells(const config& item, std::string_view json) {
  const config& content = as_word(without_tuple(item));
  if (content.is_array()) {
    return !content.empty() &&
           std::all_of(content.begin(), content.end(), [&](const config& one) { return spells(one, json); });
  }
  const std::string text = print_json(content, 0);
  return text == json || (content.is_number_float() && text == std::string(json) + ".0");
}

inline bool cannot_change_result(const config& tagged, std::string_view key, const config& content) {
  if (content.is_null()) return null_is_default(tagged, key);
  if (std::find(common_keys.begin(), common_keys.end(), key) != common_keys.end()) return true;
  if (std::find(built_in_keys.begin(), built_in_keys.end(), key) != built_in_keys.end())
    return is_keras_class(tagged);
  if (std::any_of(training_suffixes.begin(), training_suffixes.end(),
                  [&](std::string_view end) { return key.ends_with(end); }))
    return true;
  for (const neutral_value& row : neutral_values) {
    if (row.key == key && (!row.in_operations || is_operation(tagged)) &&
        (row.in_classes.empty() || mentions(tag_of(tagged), row.in_classes)))
      return row.json == neutral_value::always ? is_keras_class(tagged) : spells(content, row.json);
  }
  return false;
}

/// Null, or a list or dictionary of nulls. Keras 3 passes a sub-model such a mask, shaped like its inputs.
inline bool holds_nothing(const config& argument) {
  const config& whole = without_tuple(argument);
  return whole.is_null() ||
         (whole.is_structured() && !whole.empty() && std::all_of(whole.begin(), whole.end(), holds_nothing));
}

inline bool is_no_argument(std::string_view place, const config& content) {
  return content.is_null() || (mentions(place, "mask state") && holds_nothing(content));
}

/// Throws if a call passes a non-tensor argument that may change the result. `remedy` ends the message.
inline void check_literals(const config& literals, std::string_view remedy) {
  if (literals.is_null()) return;
  for (const auto& [place, content] : members_of(literals)) {
    const bool off = content.is_boolean() && !content.get<bool>();
    if (is_no_argument(place, content) || place == "name" ||
        (off && is_among(place, "training use_causal_mask return_attention_scores")))
      continue;
    throw error(errc::unknown_name, {"a call passes ", excerpt(print_json(content, 0)), " as the argument ",
                                     quote(place), ", which may change the result", remedy});
  }
}

}  // namespace tenon::detail
