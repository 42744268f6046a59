// Decoding blocks and opening a model, beside libggml. One thread.

#include <tenon/gguf.hpp>

#include <ggml.h>
#include <gguf.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "params/report.hpp"
#include "support/timing.hpp"

namespace {

using tenon::block_format;

struct block_type {
  block_format format;
  ggml_type id;
  double target;  ///< Times as fast as libggml.
};

constexpr std::array<block_type, 5> block_types{{
    {block_format::q8_0, GGML_TYPE_Q8_0, 1.3},
    {block_format::q4_0, GGML_TYPE_Q4_0, 1.3},
    {block_format::q4_k, GGML_TYPE_Q4_K, 1.3},
    {block_format::q5_k, GGML_TYPE_Q5_K, 1.3},
    {block_format::q6_k, GGML_TYPE_Q6_K, 5},
}};

constexpr std::size_t row_length = 4096;
constexpr std::size_t rows_in_cache = 16;
constexpr std::size_t rows_in_memory = 16384;

/// A few rows from ggml's quantizer, repeated.
std::vector<std::byte> quantized_rows(ggml_type id) {
  std::mt19937 random(1);
  std::normal_distribution<float> weights(0, 0.02F);
  std::vector<float> values(rows_in_cache * row_length);
  for (float& value : values) value = weights(random);
  std::vector<std::byte> bytes(rows_in_memory * ggml_row_size(id, row_length));
  const std::size_t size =
      ggml_quantize_chunk(id, values.data(), bytes.data(), 0, rows_in_cache, row_length, nullptr);
  for (std::size_t at = size; at < bytes.size(); at += size) std::memcpy(&bytes[at], bytes.data(), size);
  return bytes;
}

void measure_decoding(const block_type& type, std::vector<float>& ours, std::vector<float>& theirs) {
  const std::vector<std::byte> bytes = quantized_rows(type.id);
  const tenon::stored_view all{.blocks = type.format, .shape = {rows_in_memory, row_length}, .bytes = bytes};
  const tenon::stored_view few = all.slice(0, 0, rows_in_cache);
  const auto decode = [&](const tenon::stored_view& rows) {
    tenon::copy(rows, tenon::tensor_view<float>(ours.data(), rows.shape));
    timing::keep(ours);
  };
  const auto to_float = [&](std::size_t rows) {
    ggml_get_type_traits(type.id)->to_float(bytes.data(), theirs.data(),
                                            static_cast<std::int64_t>(rows * row_length));
  };
  const std::size_t result_bytes = ours.size() * sizeof(float);
  decode(all);
  to_float(rows_in_memory);
  report::require(std::memcmp(ours.data(), theirs.data(), result_bytes) == 0, "the decoders disagree");

  const std::string name(name_of(type.format));
  // Short samples, so that few of them are interrupted.
  const auto small = timing::median_seconds({[&] { decode(few); }, [&] { to_float(rows_in_cache); }},
                                            {.rounds = 1001, .sample_seconds = 50e-6});
  constexpr double to_nanoseconds = 1e9 / (rows_in_cache * row_length);
  std::printf("%s: %.3f ns a value, libggml %.3f\n", name.c_str(), small[0] * to_nanoseconds,
              small[1] * to_nanoseconds);
  report::at_least(("Decode " + name + " in cache, against to_float").c_str(), small[1] / small[0],
                   type.target);

  const auto large = timing::median_seconds(
      {[&] { decode(all); }, [&] { std::memcpy(ours.data(), theirs.data(), result_bytes); }}, {.rounds = 7});
  report::at_most(("Decode 64M values of " + name + ", against memcpy").c_str(), large[0] / large[1], 1.15);
}

/// The header of a small model of today: a vocabulary with its types and merges, and 300 tensors.
void write_model(const std::filesystem::path& path) {
  std::mt19937 random(2);
  const auto word = [&] {
    std::string text(1 + random() % 12, ' ');
    for (char& letter : text) letter = static_cast<char>('a' + random() % 26);
    return text;
  };
  std::vector<std::string> tokens(150'000);
  std::vector<std::string> merges(tokens.size());
  for (std::string& token : tokens) token = word();
  for (std::string& merge : merges) merge = word() + ' ' + word();

  const std::vector<float> weight(256);
  std::vector<tenon::named_tensor> tensors;
  tensors.reserve(300);
  for (int i = 0; i < 300; ++i)
    tensors.emplace_back("blk." + std::to_string(i) + ".attn_norm.weight", weight);
  tenon::gguf::write(path, tenon::weight_file(tensors),
                     {.metadata = {{"general.architecture", "llama"},
                                   {"tokenizer.ggml.tokens", tokens},
                                   {"tokenizer.ggml.token_type", std::vector<std::int32_t>(tokens.size(), 1)},
                                   {"tokenizer.ggml.merges", merges}}});
}

void measure_opening() {
  const report::scratch_file model("vocabulary.gguf");
  write_model(model.path);
  const auto ours = [&] {
    report::require(tenon::gguf::open(model.path).entries().size() == 300, "tenon misread");
  };
  const auto theirs = [&] {
    gguf_context* file = gguf_init_from_file(model.path.c_str(), {.no_alloc = true, .ctx = nullptr});
    report::require(file != nullptr && gguf_get_n_tensors(file) == 300, "libggml misread");
    gguf_free(file);
  };
  const auto seconds = timing::median_seconds({ours, theirs});
  std::printf("Opening: %.2f ms, libggml %.2f\n", seconds[0] * 1e3, seconds[1] * 1e3);
  report::at_least("Open with 150,000 tokens, against gguf_init_from_file", seconds[1] / seconds[0], 10);
}

}  // namespace

int main() {
  std::vector<float> ours(rows_in_memory * row_length);
  std::vector<float> theirs(ours.size());
  for (const block_type& type : block_types) measure_decoding(type, ours, theirs);
  measure_opening();
}
