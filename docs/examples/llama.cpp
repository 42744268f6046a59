// llama MODEL TOKENS.npy LOGITS.npy
//
// Runs a Llama from a Hugging Face folder or a GGUF file, and saves the logits at each position. The weights
// stay in the mapped file, plain or quantized, and are decoded a few rows at a time.

#include <tenon/json.hpp>
#include <tenon/params.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iostream>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

// ---- The settings. Each has its name in config.json, and its key in a GGUF file as an alias.

struct rope_settings {
  std::string rope_type = "default", type = "default";  // Old configs use the second name.
  std::optional<double> rope_theta;
  double factor = 1, low_freq_factor = 1, high_freq_factor = 4, original_max_position_embeddings = 8192;
};

struct settings {
  std::string model_type;
  // A size that the settings leave out is taken from the weights.
  std::optional<std::size_t> vocab_size, hidden_size, intermediate_size, num_hidden_layers;
  std::optional<std::size_t> num_attention_heads, num_key_value_heads, head_dim;
  float rms_norm_eps = 1e-6F;
  double rope_theta = 10000;
  std::optional<rope_settings> rope_parameters, rope_scaling;  // Old configs use the second name.
};

template <>
struct tenon::describe<settings> {
  static constexpr std::tuple fields{
      field<&settings::model_type>.alias("general.architecture"),
      field<&settings::vocab_size>.alias("llama.vocab_size"),
      field<&settings::hidden_size>.alias("llama.embedding_length"),
      field<&settings::intermediate_size>.alias("llama.feed_forward_length"),
      field<&settings::num_hidden_layers>.alias("llama.block_count"),
      field<&settings::num_attention_heads>.alias("llama.attention.head_count"),
      field<&settings::num_key_value_heads>.alias("llama.attention.head_count_kv"),
      field<&settings::head_dim>.alias("llama.attention.key_length"),
      field<&settings::rms_norm_eps>.alias("llama.attention.layer_norm_rms_epsilon"),
      field<&settings::rope_theta>.alias("llama.rope.freq_base"),
      field<&settings::rope_scaling>.alias("llama.rope.scaling")};
};

// ---- The weights. Each has Hugging Face's name, GGUF's as an alias, and its shape in the settings' words.

struct layer {
  std::vector<float> attention_norm, mlp_norm;    // These are small, so they are copied,
  tenon::stored_view q, k, v, o, gate, up, down;  // and these point into the file.
};

struct weights {
  tenon::stored_view embeddings;
  std::vector<layer> layers;
  std::vector<float> norm;
  std::optional<tenon::stored_view> head;        // Absent if it is tied to the embeddings.
  std::optional<std::vector<float>> rope_freqs;  // How GGUF slows the rotations of Llama 3.
};

// clang-format off
template <>
struct tenon::describe<layer> {
  static constexpr std::tuple fields{
      field<&layer::attention_norm>.name("input_layernorm.weight").alias("attn_norm.weight")
          .shape("hidden_size"),
      field<&layer::mlp_norm>.name("post_attention_layernorm.weight").alias("ffn_norm.weight")
          .shape("hidden_size"),
      field<&layer::q>.name("self_attn.q_proj.weight").alias("attn_q.weight")
          .shape("num_attention_heads*head_dim", "hidden_size"),
      field<&layer::k>.name("self_attn.k_proj.weight").alias("attn_k.weight")
          .shape("num_key_value_heads*head_dim", "hidden_size"),
      field<&layer::v>.name("self_attn.v_proj.weight").alias("attn_v.weight")
          .shape("num_key_value_heads*head_dim", "hidden_size"),
      field<&layer::o>.name("self_attn.o_proj.weight").alias("attn_output.weight")
          .shape("hidden_size", "num_attention_heads*head_dim"),
      field<&layer::gate>.name("mlp.gate_proj.weight").alias("ffn_gate.weight")
          .shape("intermediate_size", "hidden_size"),
      field<&layer::up>.name("mlp.up_proj.weight").alias("ffn_up.weight")
          .shape("intermediate_size", "hidden_size"),
      field<&layer::down>.name("mlp.down_proj.weight").alias("ffn_down.weight")
          .shape("hidden_size", "intermediate_size")};
  static constexpr std::array ignored{"self_attn.rotary_emb.inv_freq"};  // Old checkpoints hold this.
};

template <>
struct tenon::describe<weights> {
  static constexpr std::tuple fields{
      field<&weights::embeddings>.name("model.embed_tokens.weight").alias("token_embd.weight")
          .shape("vocab_size", "hidden_size"),
      field<&weights::layers>.name("model.layers").alias("blk").count("num_hidden_layers"),
      field<&weights::norm>.name("model.norm.weight").alias("output_norm.weight").shape("hidden_size"),
      field<&weights::head>.name("lm_head.weight").alias("output.weight").shape("vocab_size", "hidden_size"),
      field<&weights::rope_freqs>.name("rope_freqs.weight")};
  static constexpr std::array ignored{"model.rotary_emb.inv_freq"};
};
// clang-format on

namespace {

void require(bool condition, const std::string& problem) {
  if (!condition) throw std::runtime_error(problem);
}

/// The angle by which each pair of a head's values turns from one position to the next.
std::vector<double> rope_angles(const settings& config, const weights& model, std::size_t pairs) {
  const rope_settings rope = config.rope_parameters.value_or(config.rope_scaling.value_or(rope_settings()));
  const std::string& type = rope.rope_type == "default" ? rope.type : rope.rope_type;
  require(type == "default" || type == "none" || type == "llama3",
          "this example lacks the RoPE scaling " + type);
  std::vector<double> angles;
  for (std::size_t j = 0; j < pairs; ++j) {
    const double angle = std::pow(rope.rope_theta.value_or(config.rope_theta), -double(j) / double(pairs));
    // Llama 3 slows the pairs that make few turns within its first context length.
    const double turns = angle * rope.original_max_position_embeddings / (2 * std::numbers::pi);
    const double kept = (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor);
    angles.push_back(model.rope_freqs ? angle / model.rope_freqs->at(j)
                                      : std::lerp(angle / rope.factor, angle, std::clamp(kept, 0.0, 1.0)));
  }
  return angles;
}

// ---- The kernels.

/// One row for each position.
struct matrix {
  std::size_t rows, width;
  std::vector<float> values = std::vector<float>(rows * width);

  float* operator[](std::size_t row) { return values.data() + row * width; }
  const float* operator[](std::size_t row) const { return values.data() + row * width; }
};

float dot(const float* a, const float* b, std::size_t count) {
  return std::inner_product(a, a + count, b, 0.0F);
}

/// The one place that reads a weight. tenon converts or dequantizes it.
void decode_rows(const tenon::stored_view& weight, std::size_t first, std::size_t count, float* to) {
  tenon::copy(weight.slice(0, first, count), tenon::tensor_view<float>(to, {count, weight.shape[1]}));
}

matrix project(const tenon::stored_view& weight, const matrix& x) {
  matrix y{x.rows, weight.shape[0]};
  matrix band{64, x.width};
  for (std::size_t out = 0; out < y.width; ++out) {
    if (out % band.rows == 0) decode_rows(weight, out, std::min(band.rows, y.width - out), band[0]);
    for (std::size_t t = 0; t < x.rows; ++t) y[t][out] = dot(band[out % band.rows], x[t], x.width);
  }
  return y;
}

matrix normalize(matrix x, const std::vector<float>& gain, float epsilon) {
  for (std::size_t t = 0; t < x.rows; ++t) {
    const float scale = 1 / std::sqrt(dot(x[t], x[t], x.width) / float(x.width) + epsilon);
    for (std::size_t i = 0; i < x.width; ++i) x[t][i] *= scale * gain[i];
  }
  return x;
}

/// Hugging Face pairs each value of a head's first half with one of its second. Converting to GGUF reorders
/// the rows of Q and K, so that pairs are neighbours.
matrix rotate(matrix x, std::span<const double> angles, bool neighbours) {
  const std::size_t pairs = angles.size();
  for (std::size_t t = 0; t < x.rows; ++t) {
    for (std::size_t i = 0; i < x.width / 2; ++i) {
      const std::size_t j = i % pairs;
      float& a = x[t][neighbours ? 2 * i : 2 * i - j];
      float& b = x[t][neighbours ? 2 * i + 1 : 2 * i - j + pairs];
      const auto cos = float(std::cos(double(t) * angles[j]));
      const auto sin = float(std::sin(double(t) * angles[j]));
      std::tie(a, b) = std::pair(a * cos - b * sin, b * cos + a * sin);
    }
  }
  return x;
}

/// Each position attends to itself and those before. Several query heads may share a head of keys and values.
matrix attend(const matrix& q, const matrix& k, const matrix& v, std::size_t head_size) {
  matrix y{q.rows, q.width};
  for (std::size_t t = 0; t < q.rows; ++t) {
    for (std::size_t head = 0; head < q.width; head += head_size) {
      const std::size_t shared = head / head_size / (q.width / k.width) * head_size;
      std::vector<float> scores(t + 1);
      for (std::size_t s = 0; s <= t; ++s)
        scores[s] = dot(q[t] + head, k[s] + shared, head_size) / std::sqrt(float(head_size));
      const float largest = *std::max_element(scores.begin(), scores.end());
      float sum = 0;
      for (float& score : scores) sum += score = std::exp(score - largest);
      for (std::size_t s = 0; s <= t; ++s) {
        for (std::size_t i = 0; i < head_size; ++i) y[t][head + i] += scores[s] / sum * v[s][shared + i];
      }
    }
  }
  return y;
}

template <class Combine>
matrix elementwise(matrix a, const matrix& b, Combine combine) {
  std::transform(a.values.begin(), a.values.end(), b.values.begin(), a.values.begin(), combine);
  return a;
}

// ---- The model.

/// `bind` has checked every shape against `sizes`, so the kernels need not.
matrix run(const weights& model, const settings& config, const tenon::model_sizes& sizes,
           std::span<const std::int64_t> tokens, bool is_gguf) {
  require(!model.layers.empty(), "the model has no layers");
  const std::size_t heads = sizes.at("num_attention_heads"), kv_heads = sizes.at("num_key_value_heads");
  const std::size_t head_dim = sizes.at("head_dim");
  require(kv_heads != 0 && heads % kv_heads == 0 && head_dim != 0 && head_dim % 2 == 0,
          "the heads must form equal groups, and each must have an even size");
  const std::vector<double> angles = rope_angles(config, model, head_dim / 2);

  matrix x{tokens.size(), sizes.at("hidden_size")};
  for (std::size_t t = 0; t < x.rows; ++t) {
    require(std::size_t(tokens[t]) < sizes.at("vocab_size"), "a token is outside the vocabulary");
    decode_rows(model.embeddings, std::size_t(tokens[t]), 1, x[t]);
  }

  for (const layer& w : model.layers) {
    matrix h = normalize(x, w.attention_norm, config.rms_norm_eps);
    h = attend(rotate(project(w.q, h), angles, is_gguf), rotate(project(w.k, h), angles, is_gguf),
               project(w.v, h), head_dim);
    x = elementwise(x, project(w.o, h), std::plus());

    h = normalize(x, w.mlp_norm, config.rms_norm_eps);
    h = elementwise(project(w.gate, h), project(w.up, h),
                    [](float gate, float up) { return gate / (1 + std::exp(-gate)) * up; });
    x = elementwise(x, project(w.down, h), std::plus());
  }
  return project(model.head.value_or(model.embeddings), normalize(x, model.norm, config.rms_norm_eps));
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 4) {
    std::cerr << "usage: llama MODEL TOKENS.npy LOGITS.npy\nMODEL is a Hugging Face folder or a GGUF file.\n";
    return 2;
  }
  const std::filesystem::path path = arguments[1];
  const tenon::weight_file file = tenon::params::open(path);
  const bool is_gguf =
      !std::filesystem::is_directory(path) && tenon::identify(path) == tenon::file_kind::gguf;
  const settings config =
      is_gguf ? tenon::params::values<settings>(file)
              : tenon::json::read<settings>(path / "config.json", {.unknown = tenon::unknown::ignore});
  require(config.model_type == "llama", "this example runs only the architecture llama");

  weights model;
  const auto keep = tenon::params::bind(file, model, {.sizes = tenon::sizes_of(config)});

  std::vector<std::int64_t> tokens;
  tenon::npy::read(arguments[2], tokens);
  const matrix logits = run(model, config, keep.report.sizes, tokens, is_gguf);
  tenon::npy::write(arguments[3], tenon::tensor_view(logits.values.data(), {logits.rows, logits.width}));
} catch (const std::exception& failure) {
  std::cerr << "llama: " << failure.what() << '\n';
  return 1;
}
