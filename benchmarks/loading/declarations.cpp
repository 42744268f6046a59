// What declared shapes, stacks and splits cost.

#include <tenon/params.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "turns.hpp"

namespace {

using namespace loading;
using tenon::bfloat16;
using matrix = tenon::tensor<bfloat16>;

template <bool Declared>
struct linear {
  tenon::tensor_view<const bfloat16> weight, bias;
};
template <bool Declared>
struct block {
  linear<Declared> q, k, v, up, down;
};
template <bool Declared>
struct network {
  std::vector<block<Declared>> layers;
};

struct expert {
  matrix weight;
};
struct apart {
  std::vector<expert> experts;
};
struct stacked {
  matrix experts;
};

struct by_rows {
  matrix input_layernorm, post_attention_layernorm, q_proj, k_proj, v_proj, o_proj, gate_proj, up_proj,
      down_proj;
};
struct ranked {
  matrix embedding;
  std::vector<by_rows> layers;
};

}  // namespace

template <>
struct tenon::describe<linear<true>> {
  static constexpr std::tuple fields{field<&linear<true>::weight>.shape("out", "in"),
                                     field<&linear<true>::bias>.shape("out")};
  static constexpr std::array own_sizes{"out", "in"};
};
template <>
struct tenon::describe<block<true>> {
  static constexpr std::tuple fields{
      field<&block<true>::q>.where("out", "heads*head_dim").where("in", "hidden"),
      field<&block<true>::k>.where("out", "kv_heads*head_dim").where("in", "hidden"),
      field<&block<true>::v>.where("out", "kv_heads*head_dim").where("in", "hidden"),
      field<&block<true>::up>.where("in", "hidden"), field<&block<true>::down>.where("out", "hidden")};
};
template <>
struct tenon::describe<network<true>> {
  static constexpr std::tuple fields{field<&network<true>::layers>.count("layers")};
};
template <>
struct tenon::describe<stacked> {
  static constexpr std::tuple fields{field<&stacked::experts>.stacked("experts.{}.weight")};
};
template <>
struct tenon::describe<by_rows> {
  static constexpr std::tuple fields{
      field<&by_rows::q_proj>.shape("q", "_"),      field<&by_rows::o_proj>.shape("q", "_"),
      field<&by_rows::k_proj>.shape("kv", "_"),     field<&by_rows::v_proj>.shape("kv", "_"),
      field<&by_rows::gate_proj>.shape("ffn", "_"), field<&by_rows::up_proj>.shape("ffn", "_"),
      field<&by_rows::down_proj>.shape("q", "_")};
};
template <>
struct tenon::describe<ranked> {
  static constexpr std::tuple fields{
      field<&ranked::embedding>.name("embed_tokens.weight").shape("vocab", "_")};
};

namespace {

void declared_shapes(const std::filesystem::path& path) {
  const matrix weight({16, 16});
  const matrix bias({16});
  std::vector<tenon::named_tensor> tensors;
  for (int i = 0; i < 100; ++i) {
    for (const char* name : {".q", ".k", ".v", ".up", ".down"}) {
      tensors.emplace_back("layers." + std::to_string(i) + name + ".weight", weight);
      tensors.emplace_back("layers." + std::to_string(i) + name + ".bias", bias);
    }
  }
  tenon::params::write(path, tenon::weight_file(tensors));
  const tenon::weight_file file = tenon::params::open(path);
  const tenon::load_options options{.sizes = {{"heads", 4}}};
  report::require(tenon::params::bind(file, network<true>{}, options).report.sizes.at("kv_heads") == 4,
                  "a size is wrong");
  const auto seconds =
      timing::median_seconds({[&] { timing::keep(tenon::params::bind(file, network<false>{})); },
                              [&] { timing::keep(tenon::params::bind(file, network<true>{}, options)); }},
                             {.rounds = 101});
  report::at_most("bind of 1,000 tensors, with declarations", seconds[1] / seconds[0], 1.1);
  std::printf("  %.0f us without, for a file that is open\n", seconds[0] * 1e6);
}

void stacking(const std::filesystem::path& path) {
  std::vector<matrix> experts(128, matrix({768, 2048}));
  std::vector<tenon::named_tensor> tensors;
  for (matrix& each : experts) {
    each[5] = bfloat16(tensors.size());
    tensors.emplace_back("experts." + std::to_string(tensors.size()) + ".weight", each);
  }
  tenon::params::write(path, tenon::weight_file(tensors));
  report::require(std::static_pointer_cast<stacked>(loader<stacked>(path)())->experts.at({99, 0, 5}) == 99,
                  "the stack is wrong");
  const auto seconds = race({loader<apart>(path), loader<stacked>(path)}, {.memory = bytes_in({path})});
  report::at_most("128 experts stacked, beside apart", seconds[1] / seconds[0], 1.2);
}

double bytes_from_disk() {
  std::ifstream counters("/proc/self/io");
  std::string name;
  double count = 0;
  while (counters >> name >> count && name != "read_bytes:") continue;
  return count;
}

void one_rank(const std::filesystem::path& path) {
  const llama<bfloat16> source(3, 32'000);
  tenon::params::write(path, source.file());
  drop_from_cache({path});
  const double before = bytes_from_disk();
  ranked share;
  tenon::params::load(path, share, {.split = {{"q", "kv", "ffn", "vocab"}, 3, 8}});
  const double read = bytes_from_disk() - before;
  const tenon::weight_file whole = source.file();
  report::require(
      std::equal(share.embedding.begin(), share.embedding.end(),
                 whole.view<bfloat16>("embed_tokens.weight").begin() + 3 * share.embedding.size()),
      "the share is wrong");
  report::at_least("a cold file's bytes, over those that one of 8 ranks reads",
                   static_cast<double>(bytes_in({path})) / read, 6);
}

}  // namespace

int main() {
  const scratch_folder folder;
  declared_shapes(folder.path() / "small.safetensors");
  stacking(folder.path() / "experts.safetensors");
  one_rank(folder.path() / "llama.safetensors");
}
