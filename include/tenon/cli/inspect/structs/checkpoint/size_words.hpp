#pragma once

// What the sizes of a transformer's layers are called, by the names that the common models give those layers.

#include <tenon/cli/inspect/structs/identifiers.hpp>

#include <array>
#include <string_view>

namespace structs {

/// A guess. The file's shapes decide whether it is used.
struct layer_words {
  std::string_view members;
  std::string_view in;   ///< Or an embedding's count.
  std::string_view out;  ///< Or the width of an embedding or a norm.
};

inline constexpr auto transformer_words = std::to_array<layer_words>({
    {" embed_tokens embed_in shared tok_embeddings token_embd token_embedding word_embeddings wte ", "vocab",
     "hidden"},
    {" embed_positions position_embd position_embedding position_embeddings wpe ", "positions", "hidden"},
    {" token_type_embeddings token_types ", "token_types", "hidden"},
    {" attn_q q q_proj wq ", "hidden", "q_size"},
    {" attn_k attn_v k k_proj v v_proj wk wv ", "hidden", "kv_size"},
    {" attn_output o o_proj out_proj wo ", "q_size", "hidden"},
    {" key query value ", "hidden", "hidden"},
    {" attn_qkv c_attn qkv qkv_proj query_key_value ", "hidden", "3*hidden"},
    {" attn_k_norm attn_q_norm k_norm q_norm ", "", "head_dim"},
    {" c_fc dense_h_to_4h fc1 ffn_gate ffn_gate_exps ffn_up ffn_up_exps gate_proj intermediate linear1 "
     "up_proj w1 w3 wi"
     " wi_0 wi_1 ",
     "hidden", "ffn"},
    {" gate_up_proj ", "hidden", "2*ffn"},
    {" dense_4h_to_h down_proj fc2 ffn_down ffn_down_exps linear2 w2 ", "ffn", "hidden"},
    {" ffn_gate_inp gate router ", "hidden", "experts"},
    {" embed_out lm_head proj_out ", "hidden", "vocab"},
    {" classifier score ", "", "labels"},
});

/// Other extents may equal these sizes only by chance.
inline bool is_independent_size(std::string_view word) {
  return is_listed(word, " labels positions token_types ");
}

/// Empty if the member's name does not say what this axis of its layer is.
inline std::string_view size_word(std::string_view member, std::string_view kind, std::string_view axis) {
  if (kind == "experts" && axis == "count") return "experts";
  for (const layer_words& row : transformer_words) {
    if (is_listed(member, row.members)) return axis == "in" || axis == "count" ? row.in : row.out;
  }
  return {};
}

/// What the length of a vector is called. Empty if its name does not say.
inline std::string_view count_word(std::string_view member) {
  if (member.ends_with("experts")) return "experts";
  return is_listed(member, " blk block blocks h layer layers ") ? "layers" : "";
}

}  // namespace structs
