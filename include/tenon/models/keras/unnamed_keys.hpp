#pragma once

// Which keys a layer's struct need not name: the table of docs/keras.md.

#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/config/tagged.hpp>
#include <tenon/codecs/json/printer.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace tenon::detail {

// clang-format off
inline constexpr auto bookkeeping_keys = std::to_array<std::string_view>({
    "name", "trainable", "dtype", "batch_input_shape", "batch_shape", "input_shape", "input_length",
    "query_shape", "key_shape", "value_shape", "autocast", "implementation", "unroll", "use_cudnn",
    // For training alone.
    "seed", "dropout", "recurrent_dropout", "noise_shape", "unit_forget_bias", "momentum", "renorm_momentum",
    "renorm_clipping", "synchronized"});
// clang-format on

inline constexpr auto training_suffixes =
    std::to_array<std::string_view>({"_initializer", "_regularizer", "_constraint"});

/// A key, and a word in the names of the classes where it is for training alone.
struct class_key {
  std::string_view key;
  std::string_view in_class;
};

inline constexpr auto training_keys =
    std::to_array<class_key>({{"rate", "Dropout"}, {"stddev", "GaussianNoise"}});

/// A value that leaves the result alone, as JSON; a list is neutral if each of its items is.
struct neutral_value {
  std::string_view key;
  std::string_view json;
  std::array<std::string_view, 3> unless_class_has{};
};

inline constexpr auto neutral_values = std::to_array<neutral_value>({
    {"data_format", R"("channels_last")"},
    {"dilation_rate", "1"},
    {"groups", "1"},
    {"activation", R"("linear")", {"LSTM", "GRU", "RNN"}},
    {"strides", "1", {"Pool"}},
    {"padding", R"("valid")"},
    {"depth_multiplier", "1"},
    {"interpolation", R"("nearest")"},
    {"axis", "-1"},
    {"use_bias", "true"},
    {"center", "true"},
    {"scale", "true"},
    {"negative_slope", "0", {"Leaky"}},
    {"threshold", "0", {"Thresholded"}},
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
    {"sparse", "false"},
    {"ragged", "false"},
});

inline bool spells(const config& item, std::string_view json) {
  const config& content = as_word(without_tuple(item));
  if (content.is_array()) {
    return !content.empty() &&
           std::all_of(content.begin(), content.end(), [&](const config& one) { return spells(one, json); });
  }
  const std::string text = print_json(content, 0);
  return text == json || (content.is_number_float() && text == std::string(json) + ".0");
}

inline bool cannot_change_result(std::string_view class_name, std::string_view key, const config& content) {
  const auto in_class_name = [&](std::string_view word) {
    return !word.empty() && class_name.find(word) != std::string_view::npos;
  };
  if (content.is_null() || std::ranges::find(bookkeeping_keys, key) != bookkeeping_keys.end()) return true;
  if (std::ranges::any_of(training_suffixes, [&](std::string_view end) { return key.ends_with(end); }))
    return true;
  if (const auto* rule = std::ranges::find(training_keys, key, &class_key::key);
      rule != training_keys.end()) {
    return in_class_name(rule->in_class);
  }
  const auto* rule = std::ranges::find(neutral_values, key, &neutral_value::key);
  return rule != neutral_values.end() && std::ranges::none_of(rule->unless_class_has, in_class_name) &&
         spells(content, rule->json);
}

/// Throws if a call passes an argument that is no tensor and may matter. `remedy` ends the message.
inline void check_literals(const config& literals, std::string_view remedy) {
  if (literals.is_null()) return;
  for (const auto& [place, content] : members_of(literals)) {
    if (content.is_null() || place == "name" || (place == "training" && content == false)) continue;
    throw error(errc::unknown_name, "a call passes " + excerpt(print_json(content, 0)) + " as the argument " +
                                        in_quotes(place) + ", which may change the result" +
                                        std::string(remedy));
  }
}

}  // namespace tenon::detail
