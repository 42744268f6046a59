#pragma once

// Well-known architectures under transformers' names, with their shapes in the words of their configs.

#include <tenon/params.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

using tensor = tenon::tensor<float>;

struct linear {
  tensor weight;
  std::optional<tensor> bias;
};
struct norm {
  tensor weight, bias;
};

struct moe_layer {
  tensor attention_norm, qkv, q_norm, k_norm, o, mlp_norm, router, gate_up, down;
};
struct moe {
  tensor embeddings, norm, head;
  std::vector<moe_layer> layers;
};

struct gguf_block {
  tenon::stored_view qkv, down;
  tensor norm;
};
struct gguf_model {
  std::vector<gguf_block> blk;
};

struct gpt2_block {
  norm ln_1, ln_2;
  tensor qkv, qkv_bias, out, out_bias, up, up_bias, down, down_bias;
};
struct gpt2_body {
  tensor wte, wpe;
  std::vector<gpt2_block> h;
  norm ln_f;
};
struct gpt2 {
  gpt2_body transformer;
};

struct bert_layer {
  tensor qkv, qkv_bias;
  linear out, up, down;
  norm attention_norm, mlp_norm;
};
struct bert_body {
  tensor words, positions, types;
  norm embedding_norm;
  std::vector<bert_layer> layers;
  linear pooler;
};
struct bert {
  bert_body body;
  std::optional<linear> classifier;
};

struct t5_attention {
  tensor qkv, o;
  std::optional<tensor> relative_bias;
};
struct t5_feed_forward {
  linear wi, wo;
};
struct t5_sublayer {
  std::optional<t5_attention> attention;
  std::optional<t5_feed_forward> feed_forward;
  tensor layer_norm;
};
struct t5_block {
  std::vector<t5_sublayer> layer;
};
struct t5_stack {
  std::vector<t5_block> block;
  tensor final_layer_norm;
};
struct t5 {
  tensor shared;
  t5_stack encoder, decoder;
};

struct whisper_attention {
  tensor qkv, qkv_bias;
  linear out_proj;
};
struct whisper_layer {
  whisper_attention self_attn;
  std::optional<whisper_attention> encoder_attn;
  norm self_attn_layer_norm, final_layer_norm;
  std::optional<norm> encoder_attn_layer_norm;
  linear fc1, fc2;
};
struct whisper_stack {
  tensor positions;
  std::vector<whisper_layer> layers;
  norm layer_norm;
};
struct whisper {
  tensor conv1, conv1_bias, conv2, conv2_bias, tokens;
  whisper_stack encoder, decoder;
};

struct conv_unit {
  tensor kernel, scale, shift, mean, variance;
  std::int64_t batches = 0;
};
struct resnet_block {
  std::vector<conv_unit> layer;
  std::optional<conv_unit> shortcut;
};
struct resnet_stage {
  std::vector<resnet_block> layers;
};
struct resnet {
  conv_unit stem;
  std::vector<resnet_stage> stages;
  linear classifier;
};

// clang-format off
template <> struct tenon::describe<linear> {
  static constexpr std::tuple fields{field<&linear::weight>.shape("out", "in"), field<&linear::bias>.shape("out")};
};
template <> struct tenon::describe<norm> {
  static constexpr std::tuple fields{field<&norm::weight>.alias("gamma").shape("hidden_size"),
                                     field<&norm::bias>.alias("beta").shape("hidden_size")};
};

template <> struct tenon::describe<moe_layer> {
  static constexpr std::tuple fields{
      field<&moe_layer::attention_norm>.name("input_layernorm.weight").shape("hidden_size"),
      field<&moe_layer::qkv>.name("self_attn.qkv_proj.weight")
          .joined("self_attn.q_proj.weight", "self_attn.k_proj.weight", "self_attn.v_proj.weight")
          .shape("heads*head_dim + kv_heads*head_dim + kv_heads*head_dim", "hidden_size"),
      field<&moe_layer::q_norm>.name("self_attn.q_norm.weight").shape("head_dim"),
      field<&moe_layer::k_norm>.name("self_attn.k_norm.weight").shape("head_dim"),
      field<&moe_layer::o>.name("self_attn.o_proj.weight").shape("hidden_size", "heads*head_dim"),
      field<&moe_layer::mlp_norm>.name("post_attention_layernorm.weight").shape("hidden_size"),
      field<&moe_layer::router>.name("mlp.gate.weight").shape("experts", "hidden_size"),
      field<&moe_layer::gate_up>.name("mlp.experts.gate_up_proj")
          .stacked("mlp.experts.{}.gate_proj.weight", "mlp.experts.{}.up_proj.weight")
          .shape("experts", "ffn + ffn", "hidden_size"),
      field<&moe_layer::down>.name("mlp.experts.down_proj").stacked("mlp.experts.{}.down_proj.weight")
          .shape("experts", "hidden_size", "ffn")};
};
template <> struct tenon::describe<moe> {
  static constexpr std::tuple fields{
      field<&moe::embeddings>.name("model.embed_tokens.weight").shape("vocab_size", "hidden_size"),
      field<&moe::norm>.name("model.norm.weight").shape("hidden_size"),
      field<&moe::head>.name("lm_head.weight").shape("vocab_size", "hidden_size"),
      field<&moe::layers>.name("model.layers").count("layers")};
};

template <> struct tenon::describe<gguf_block> {
  static constexpr std::tuple fields{
      field<&gguf_block::qkv>.joined("attn_q.weight", "attn_k.weight", "attn_v.weight")
          .shape("hidden_size + keys + keys", "hidden_size"),
      field<&gguf_block::down>.stacked("experts.{}.down_proj.weight").alias("ffn_down_exps.weight")
          .shape("experts", "hidden_size", "ffn"),
      field<&gguf_block::norm>.name("attn_norm.weight").shape("hidden_size")};
};

// GPT-2 stores its matrices as [in, out].
template <> struct tenon::describe<gpt2_block> {
  static constexpr std::tuple fields{
      field<&gpt2_block::qkv>.name("attn.c_attn.weight").transposed().shape("3*hidden_size", "hidden_size"),
      field<&gpt2_block::qkv_bias>.name("attn.c_attn.bias").shape("3*hidden_size"),
      field<&gpt2_block::out>.name("attn.c_proj.weight").transposed().shape("hidden_size", "hidden_size"),
      field<&gpt2_block::out_bias>.name("attn.c_proj.bias").shape("hidden_size"),
      field<&gpt2_block::up>.name("mlp.c_fc.weight").transposed().shape("ffn", "hidden_size"),
      field<&gpt2_block::up_bias>.name("mlp.c_fc.bias").shape("ffn"),
      field<&gpt2_block::down>.name("mlp.c_proj.weight").transposed().shape("hidden_size", "ffn"),
      field<&gpt2_block::down_bias>.name("mlp.c_proj.bias").shape("hidden_size")};
  static constexpr std::array ignored{"attn.bias", "attn.masked_bias"};
};
template <> struct tenon::describe<gpt2_body> {
  static constexpr std::tuple fields{field<&gpt2_body::wte>.name("wte.weight").shape("vocab_size", "hidden_size"),
                                     field<&gpt2_body::wpe>.name("wpe.weight").shape("positions", "hidden_size"),
                                     field<&gpt2_body::h>.count("layers")};
};
template <> struct tenon::describe<gpt2> {
  static constexpr std::tuple fields{field<&gpt2::transformer>.alias("")};
};

template <> struct tenon::describe<bert_layer> {
  static constexpr std::tuple fields{
      field<&bert_layer::qkv>
          .joined("attention.self.query.weight", "attention.self.key.weight", "attention.self.value.weight")
          .shape("3*hidden_size", "hidden_size"),
      field<&bert_layer::qkv_bias>
          .joined("attention.self.query.bias", "attention.self.key.bias", "attention.self.value.bias")
          .shape("3*hidden_size"),
      field<&bert_layer::out>.name("attention.output.dense").where("out", "hidden_size").where("in", "hidden_size"),
      field<&bert_layer::up>.name("intermediate.dense").where("out", "ffn").where("in", "hidden_size"),
      field<&bert_layer::down>.name("output.dense").where("out", "hidden_size").where("in", "ffn"),
      field<&bert_layer::attention_norm>.name("attention.output.LayerNorm"),
      field<&bert_layer::mlp_norm>.name("output.LayerNorm")};
};
template <> struct tenon::describe<bert_body> {
  static constexpr std::tuple fields{
      field<&bert_body::words>.name("embeddings.word_embeddings.weight").shape("vocab_size", "hidden_size"),
      field<&bert_body::positions>.name("embeddings.position_embeddings.weight").shape("positions", "hidden_size"),
      field<&bert_body::types>.name("embeddings.token_type_embeddings.weight").shape(2, "hidden_size"),
      field<&bert_body::embedding_norm>.name("embeddings.LayerNorm"),
      field<&bert_body::layers>.name("encoder.layer").count("layers"),
      field<&bert_body::pooler>.name("pooler.dense").where("out", "hidden_size").where("in", "hidden_size")};
  static constexpr std::array ignored{"embeddings.position_ids"};
};
template <> struct tenon::describe<bert> {
  static constexpr std::tuple fields{field<&bert::body>.name("bert").alias(""),
                                     field<&bert::classifier>.where("out", "labels").where("in", "hidden_size")};
};

template <> struct tenon::describe<t5_attention> {
  static constexpr std::tuple fields{
      field<&t5_attention::qkv>.joined("q.weight", "k.weight", "v.weight").shape("3*heads*head_dim", "hidden_size"),
      field<&t5_attention::o>.name("o.weight").shape("hidden_size", "heads*head_dim"),
      field<&t5_attention::relative_bias>.name("relative_attention_bias.weight").shape("buckets", "heads")};
};
template <> struct tenon::describe<t5_feed_forward> {
  static constexpr std::tuple fields{field<&t5_feed_forward::wi>.where("out", "ffn").where("in", "hidden_size"),
                                     field<&t5_feed_forward::wo>.where("out", "hidden_size").where("in", "ffn")};
};
template <> struct tenon::describe<t5_sublayer> {
  static constexpr std::tuple fields{field<&t5_sublayer::attention>.name("SelfAttention").alias("EncDecAttention"),
                                     field<&t5_sublayer::feed_forward>.name("DenseReluDense"),
                                     field<&t5_sublayer::layer_norm>.name("layer_norm.weight").shape("hidden_size")};
};
template <> struct tenon::describe<t5_stack> {
  static constexpr std::tuple fields{
      field<&t5_stack::block>.count("layers"),
      field<&t5_stack::final_layer_norm>.name("final_layer_norm.weight").shape("hidden_size")};
};
template <> struct tenon::describe<t5> {
  static constexpr std::tuple fields{field<&t5::shared>.name("shared.weight").shape("vocab_size", "hidden_size")};
};

template <> struct tenon::describe<whisper_attention> {
  static constexpr std::tuple fields{
      field<&whisper_attention::qkv>.joined("q_proj.weight", "k_proj.weight", "v_proj.weight")
          .shape("3*hidden_size", "hidden_size"),
      field<&whisper_attention::qkv_bias>.joined("q_proj.bias", or_zeros("k_proj.bias"), "v_proj.bias")
          .shape("3*hidden_size"),
      field<&whisper_attention::out_proj>.where("out", "hidden_size").where("in", "hidden_size")};
};
template <> struct tenon::describe<whisper_layer> {
  static constexpr std::tuple fields{field<&whisper_layer::fc1>.where("out", "ffn").where("in", "hidden_size"),
                                     field<&whisper_layer::fc2>.where("out", "hidden_size").where("in", "ffn")};
};
template <> struct tenon::describe<whisper_stack> {
  static constexpr std::tuple fields{
      field<&whisper_stack::positions>.name("embed_positions.weight").shape("positions", "hidden_size"),
      field<&whisper_stack::layers>.count("layers")};
  static constexpr std::array own_sizes{"positions", "ffn"};
};
template <> struct tenon::describe<whisper> {
  static constexpr std::tuple fields{
      field<&whisper::conv1>.name("model.encoder.conv1.weight").shape("hidden_size", "mel_bins", 3),
      field<&whisper::conv1_bias>.name("model.encoder.conv1.bias").shape("hidden_size"),
      field<&whisper::conv2>.name("model.encoder.conv2.weight").shape("hidden_size", "hidden_size", 3),
      field<&whisper::conv2_bias>.name("model.encoder.conv2.bias").shape("hidden_size"),
      field<&whisper::tokens>.name("model.decoder.embed_tokens.weight").shape("vocab_size", "hidden_size"),
      field<&whisper::encoder>.name("model.encoder"), field<&whisper::decoder>.name("model.decoder")};
};

template <> struct tenon::describe<conv_unit> {
  static constexpr std::tuple fields{
      field<&conv_unit::kernel>.name("convolution.weight").shape("width", "in", "side", "side"),
      field<&conv_unit::scale>.name("normalization.weight").shape("width"),
      field<&conv_unit::shift>.name("normalization.bias").shape("width"),
      field<&conv_unit::mean>.name("normalization.running_mean").shape("width"),
      field<&conv_unit::variance>.name("normalization.running_var").shape("width"),
      field<&conv_unit::batches>.name("normalization.num_batches_tracked").weight()};
  static constexpr std::array own_sizes{"in", "side"};
};
template <> struct tenon::describe<resnet_stage> {
  static constexpr std::array own_sizes{"width"};
};
template <> struct tenon::describe<resnet> {
  static constexpr std::tuple fields{
      field<&resnet::stem>.name("resnet.embedder.embedder").where("width", "stem").where("in", 3),
      field<&resnet::stages>.name("resnet.encoder.stages").count("stages"),
      field<&resnet::classifier>.name("classifier.1").where("out", "labels").where("in", "features")};
};
// clang-format on
