// Follows the generated headers, whose namespaces are named after their files. Each tensor of a made file
// holds its place in the list that make_checkpoints.py gives.

#pragma once

#include <tenon/params.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "expect.hpp"

template <class Member, class Expected>
inline constexpr bool is = std::is_same_v<Member, Expected>;

inline void check_transformer(const std::filesystem::path& folder) {
  const transformer_file::checkpoint loaded = transformer_file::load(folder / "transformer.safetensors");
  const std::vector<transformer_file::layer>& layers = loaded.model.layers;
  const transformer_file::linear& up = layers.at(2).mlp.up;
  const transformer_file::linear& down = layers.at(2).mlp.down;
  EXPECT(up.weight[0] == 9 && down.bias[0] == 12);
  EXPECT(!layers[0].gate && layers[1].gate.value()[0] == 13);
}

inline void check_numbers(const std::filesystem::path& folder) {
  const auto loaded = numbers_file::load(folder / "numbers.safetensors");
  EXPECT(loaded.gaps.size() == 5 && !loaded.gaps[1] && loaded.gaps[4]->w[0] == 2);
  EXPECT(loaded.stray.size() == 2 && loaded.stray.at(9999).w[0] == 4);
  EXPECT(loaded.padded._01[0] == 6 && loaded.unlike._1.std[0] == 10 && loaded.grid[1][0][0] == 15);
  EXPECT(loaded.both[0].w_scale_zero.value()[0] == 18 && !loaded.both[1].w_scale);
}

inline void check_types(const std::filesystem::path& folder) {
  const auto loaded = types_file::load(folder / "types.safetensors");
  static_assert(is<decltype(loaded.f64), tenon::tensor<double>> &&
                is<decltype(loaded.step), tenon::tensor<std::int64_t>>);
  static_assert(is<decltype(loaded.widens), std::vector<tenon::tensor<float>>>);
  EXPECT(loaded.f8_e4m3.dtype() == tenon::dtype::float8_e4m3 &&
         loaded.mixed[0].dtype() == tenon::dtype::int64);
}

inline void check_hostile(const std::filesystem::path& folder) {
  const auto loaded = hostile_file::load(folder / "hostile.safetensors");
  EXPECT(loaded.class_[0] == 0 && loaded.a_b[0] == 15 && loaded.std.std[0] == 19 && loaded.x.y[0] == 42);
}

inline void check_blocks(const std::filesystem::path& folder) {
  const auto loaded = blocks_file::load(folder / "blocks.gguf");
  tenon::tensor<float> decoded;
  tenon::copy(loaded.items.at(0), decoded);  // The view outlives `load`.
  EXPECT(loaded.items[0].blocks == tenon::block_format::q8_0 && decoded.size() == 32 && decoded[31] == 0);
}

inline void check_views(const std::filesystem::path& folder) {
  const auto loaded = views_file::load(folder / "types.safetensors");
  static_assert(is<decltype(loaded.step), tenon::tensor_view<const std::int64_t>>);
  EXPECT(loaded.bf16.dtype == tenon::dtype::bfloat16 && loaded.step.size() == 1);
}

/// A header loads a larger model in another dtype, and refuses one in which `culprit` has a wrong size.
template <class Load>
void check_family(const std::filesystem::path& folder, const std::string& name, Load load,
                  const std::string& culprit) {
  static_cast<void>(load(folder / (name + "_larger.safetensors")));
  std::string refusal;
  try {
    static_cast<void>(load(folder / (name + "_wrong.safetensors")));
  } catch (const tenon::error& failure) {
    refusal = failure.what();
  }
  EXPECT(refusal.find(culprit) != std::string::npos);
}

inline void check_families(const std::filesystem::path& folder) {
  check_family(folder, "llama", llama_file::load, "lm_head.weight");
  check_family(folder, "experts", experts_file::load, "model.layers.1.mlp.experts");
  check_family(folder, "gpt2", gpt2_file::load, "h.1.mlp.c_proj.weight");
  check_family(folder, "bert", bert_file::load, "encoder.layer.1.output.dense.weight");
  check_family(folder, "resnet", resnet_file::load, "layer2.1.conv2.weight");

  const auto net = resnet_file::load(folder / "resnet.safetensors");
  static_assert(is<decltype(net.conv1), resnet_file::convolution> &&
                is<decltype(net.bn1), resnet_file::batch_norm> && is<decltype(net.fc), resnet_file::linear> &&
                is<decltype(net.layer1), decltype(net.layer3)>);
  static_assert(is<decltype(net.bn1.num_batches_tracked), tenon::tensor<std::int64_t>>);
  EXPECT(net.layer2.at(0).downsample.value().convolution_0.weight.shape() == tenon::extents{8, 4, 1, 1});
}

inline void check_config(const std::filesystem::path& folder) {
  const config_file::config read = config_file::load_config(folder / "config.json");
  static_assert(is<decltype(read.hidden_size), int> && is<decltype(read.rope_theta), double> &&
                is<decltype(read.pad_token_id), std::optional<int>>);
  EXPECT(read.hidden_size == 64 && read.seed == std::uint64_t{1} << 63U && read.id2label.at(1) == "yes");
  EXPECT(read.label2id.at("yes") == 1 && read.text_config.default_ &&
         read.text_config.time_step_limit.at(1) > 1e308);
  EXPECT(read.vocab.at(1).second == -1.5 && read.merges.at(1).index() == 1);
  EXPECT(read.layers.at(0).weights.at(0).at({1, 0}) == 2 && !read.layers[0].axis &&
         read.layers.at(1).axis == -1);
}

inline void check_members(const std::filesystem::path& folder) {
  check_transformer(folder);
  check_numbers(folder);
  check_types(folder);
  check_hostile(folder);
  check_blocks(folder);
  check_views(folder);
  check_families(folder);
  check_config(folder);
}
