#pragma once

// What a model's config says about its quantization.

#include <tenon/base/text.hpp>
#include <tenon/base/utf8.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/json/view.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/names.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::quantized {

/// A size of 0 is not known.
struct layer_settings {
  std::size_t bits = 0;
  std::size_t group_size = 0;
  std::size_t block_rows = 0;  ///< With these, `group_size` is the columns of a block.
  std::string mode{};
};

struct settings {
  std::string method{};  ///< Empty if no config says that the model is quantized.
  bool is_known = false;
  std::string refusal{};  ///< Why no weight can be decoded.
  std::vector<layer_settings>
      kinds{};            ///< Each kind of layer that the model may have. The first is the usual one.
  name_numbers layers{};  ///< The kind of each layer that the config names.
  bool zeros_are_one_less = false;
  bool is_reordered = false;
};

/// An object in a config. It takes null as absent.
class config_object {
 public:
  explicit config_object(const json_view& view) : view_(view), members_(view) {}

  [[nodiscard]] std::optional<json_view> find(std::string_view key) const {
    std::optional<json_view> value = members_.find(key);
    return value && value->is_null() ? std::nullopt : value;
  }

  [[nodiscard]] std::optional<config_object> object(std::string_view key) const {
    const std::optional<json_view> value = find(key);
    return value && value->is_object() ? std::optional(config_object(*value)) : std::nullopt;
  }

  /// The members that are objects, with their keys.
  [[nodiscard]] std::vector<std::pair<std::string, config_object>> objects() const {
    std::vector<std::pair<std::string, config_object>> found;
    const std::vector<json_view> parts = view_.parts();
    for (std::size_t i = 0; i < parts.size(); i += 2) {
      if (parts[i + 1].is_object()) found.emplace_back(parts[i].string(), config_object(parts[i + 1]));
    }
    return found;
  }

  /// A string in lower case, or another value as it is spelled. Empty if there is none.
  [[nodiscard]] std::string word(std::string_view key) const {
    const std::optional<json_view> value = find(key);
    if (!value) return {};
    return lower_case(value->is_string() ? value->string() : std::string(value->text()));
  }

  /// 0 for a value that is no count, such as the group size -1.
  [[nodiscard]] static std::size_t count_in(const std::optional<json_view>& value) {
    return value ? integer_key<std::size_t>(value->text()).value_or(0) : 0;
  }
  [[nodiscard]] std::size_t count(std::string_view key) const { return count_in(find(key)); }

  /// Throws if the key has any value but one of `known`.
  void allow(std::string_view key, std::string_view known) const {
    if (const std::string value = word(key); !value.empty() && !is_among(value, known))
      throw error(errc::unsupported,
                  {"tenon cannot decode weights that were quantized with the ", key, " ", quote(value)});
  }

  /// Reads the bits and the size of a group, or that of a block from `block_key`.
  [[nodiscard]] layer_settings kind(std::string_view bits_key, std::string_view block_key = {}) const {
    layer_settings kind{count(bits_key), count("group_size"), 0, word("mode")};
    const std::optional<json_view> block = block_key.empty() ? std::nullopt : find(block_key);
    if (!block) return kind;
    const std::vector<json_view> sides = block->is_list() ? block->parts() : std::vector<json_view>();
    if (sides.size() != 2 || count_in(sides[0]) == 0 || count_in(sides[1]) == 0)
      throw block->unexpected(text_from({"two sizes for ", quote(block_key)}));
    kind.block_rows = count_in(sides[0]);
    kind.group_size = count_in(sides[1]);
    return kind;
  }

 private:
  json_view view_;
  json_object members_;
};

inline void read_gptq(const config_object& section, settings& into) {
  const std::string_view format = section.find("checkpoint_format") ? "checkpoint_format" : "format";
  section.allow(format, "gptq gptq_v2");
  section.allow("is_marlin_format", "false");
  section.allow("rotation", "false");
  into.zeros_are_one_less = section.word(format) != "gptq_v2";
  into.is_reordered = section.word("desc_act") == "true" && section.word("static_groups") != "true";
  into.kinds.push_back(section.kind("bits"));
}

inline void read_awq(const config_object& section, settings& into) {
  for (const std::string_view key : {"version", "format", "checkpoint_format"}) section.allow(key, "gemm");
  section.allow("bits", "4");
  section.allow("w_bit", "4");
  if (section.word("backend") == "llm-awq") section.allow("backend", "autoawq");
  into.kinds.push_back(section.kind("bits"));
}

inline void read_compressed_tensors(const config_object& section, settings& into) {
  constexpr std::string_view formats =
      "dense mixed-precision pack-quantized int-quantized float-quantized naive-quantized mxfp8-quantized "
      "mxfp4-pack-quantized nvfp4-pack-quantized";
  section.allow("format", formats);
  if (const auto sparsity = section.object("sparsity_config")) sparsity->allow("format", "dense");
  if (const auto transforms = section.object("transform_config");
      transforms && !transforms->objects().empty()) {
    throw error(errc::unsupported,
                "the model has a transform_config, so its weights are not those of the plain model; its "
                "inputs would have to be transformed too");
  }
  const std::optional<config_object> groups = section.object("config_groups");
  if (!groups) return;
  for (const auto& group : groups->objects()) {
    group.second.allow("format", formats);
    if (const auto weights = group.second.object("weights"))
      into.kinds.push_back(weights->kind("num_bits", "block_structure"));
  }
}

inline void read_fp8(const config_object& section, settings& into) {
  section.allow("expert_dtype", "fp8");
  into.kinds.push_back(section.kind("bits", "weight_block_size"));
}

inline void read_modelopt(const config_object& section, settings& /*into*/) {
  section.object("quantization")
      .value_or(section)
      .allow("quant_algo", "fp8 fp8_per_channel_per_token nvfp4 w4a16_nvfp4");
}

inline void read_mlx(const config_object& section, settings& into) {
  constexpr std::string_view modes = "affine mxfp4 mxfp8 nvfp4";
  section.allow("mode", modes);
  into.kinds.push_back(section.kind("bits"));
  for (const auto& layer : section.objects()) {
    layer.second.allow("mode", modes);
    into.layers[layer.first] = into.kinds.size();
    into.kinds.push_back(layer.second.kind("bits"));
  }
}

struct method {
  std::string_view name;                                                 ///< The config's `quant_method`.
  void (*read)(const config_object& section, settings& into) = nullptr;  ///< Null if the parts say it all.
};

inline constexpr std::array<method, 9> methods{{
    {"gptq", &read_gptq},
    {"awq", &read_awq},
    {"compressed-tensors", &read_compressed_tensors},
    {"fp8", &read_fp8},
    {"fbgemm_fp8"},
    {"modelopt", &read_modelopt},
    {"mxfp4"},
    {"bitsandbytes"},
    {"mlx", &read_mlx},
}};

struct config_file {
  std::string_view name;
  std::string_view method;  ///< That of the quantizer whose own file this is.
};

/// The first that says anything counts.
inline constexpr std::array<config_file, 4> config_files{{
    {"config.json", ""},
    {"quantize_config.json", "gptq"},
    {"quant_config.json", "awq"},
    {"hf_quant_config.json", "modelopt"},
}};

inline void read_method(const config_object& section, std::string_view unnamed, settings& into) {
  into.method = section.word("quant_method");
  if (into.method.empty()) into.method = section.find("load_in_8bit") ? "bitsandbytes" : unnamed;
  for (const method& row : methods) {
    if (row.name != into.method) continue;
    if (row.read != nullptr) row.read(section, into);
    into.is_known = true;
    return;
  }
  throw error(errc::unsupported,
              {"tenon cannot decode weights that were quantized by the method ", quote(into.method)});
}

inline void read_model_config(const config_object& model, settings& into) {
  // A model that MLX has converted may still have the `quantization_config` of its source.
  if (const auto mlx = model.object("quantization");
      mlx && mlx->find("group_size") && !mlx->find("quant_method"))
    return read_method(*mlx, "mlx", into);
  for (const config_object& holder : {model, model.object("text_config").value_or(model)}) {
    for (const std::string_view key : {"quantization_config", "compression_config"}) {
      const std::optional<config_object> section = holder.object(key);
      if (section)
        return read_method(*section, section->find("group_size") && section->find("bits") ? "mlx" : "unnamed",
                           into);
    }
  }
}

/// A problem becomes the result's `refusal`.
inline settings settings_in(std::string_view text, const config_file& file, const limits& bounds) {
  settings found;
  try {
    const config_object section(json_view::of(text, bounds));
    file.method.empty() ? read_model_config(section, found) : read_method(section, file.method, found);
  } catch (const error& failure) {
    found.refusal = relocated(failure, {.file = file.name}).what();
  }
  return found;
}

}  // namespace tenon::detail::quantized
