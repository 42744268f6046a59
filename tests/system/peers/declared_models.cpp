// declared_models FOLDER: loads the models that `transformers_models` has put there, and saves what that
// script then checks.

#include <tenon/json.hpp>
#include <tenon/params.hpp>

#include <cstddef>
#include <filesystem>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "declared_models.hpp"

struct settings {
  std::optional<int> vocab_size, hidden_size, layers, heads, kv_heads, experts;
};

template <>
struct tenon::describe<settings> {
  static constexpr std::tuple fields{
      field<&settings::hidden_size>.alias("n_embd").alias("d_model"),
      field<&settings::layers>.alias("n_layer").alias("num_layers").alias("encoder_layers").alias("num_hidden_layers"),
      field<&settings::heads>.alias("num_heads").alias("num_attention_heads"),
      field<&settings::kv_heads>.alias("num_key_value_heads"),
      field<&settings::experts>.alias("num_experts").alias("num_local_experts")};
};

namespace {

using std::filesystem::path;

tenon::model_sizes sizes_in(const path& folder) {
  return tenon::sizes_of(
      tenon::json::read<settings>(folder / "config.json", {.unknown = tenon::unknown::ignore}));
}

template <class Model>
void double_floats(Model& model) {
  tenon::params::for_each_weight(model, []<class Weight>(std::string_view /*name*/, Weight& weight) {
    if constexpr (std::is_same_v<Weight, tensor>) {
      for (float& value : weight) value *= 2;
    }
  });
}

/// Saves the members as they are held, with the sizes as values. Then it saves them like the original, before
/// and after doubling them.
template <class Model>
void round_trip(const path& folder) {
  const tenon::weight_file file = tenon::params::open(folder);
  Model model;
  const tenon::load_report report = tenon::params::load(file, model, {.sizes = sizes_in(folder)});
  tenon::params::save(folder / "out/held.safetensors", model,
                      {.sizes = report.sizes, .values = report.sizes});
  tenon::params::save(folder / "out/same.safetensors", model, {.like = file});
  double_floats(model);
  tenon::params::save(folder / "doubled/model.safetensors", model, {.like = file});
}

void save_ranks(const path& folder) {
  for (std::size_t rank = 0; rank < 4; ++rank) {
    moe share;
    tenon::params::load(folder, share,
                        {.sizes = sizes_in(folder), .split = {{"heads", "kv_heads", "ffn"}, rank, 4}});
    std::vector<tenon::named_tensor> held;
    tenon::params::for_each_weight(share, [&](std::string_view name, const tensor& weight) {
      held.emplace_back(std::string(name), weight);
    });
    tenon::params::write(folder / ("out/rank" + std::to_string(rank) + ".safetensors"),
                         tenon::weight_file(held));
  }
}

void copy_gguf(const path& folder) {
  const tenon::weight_file file = tenon::params::open(folder / "model.gguf");
  gguf_model model;
  const auto keep = tenon::params::bind(file, model);
  tenon::params::save(folder / "same.gguf", model, {.like = file});
  const std::map<std::string, int> longer{{"qwen3moe.context_length", 128}};
  tenon::params::save(folder / "longer.gguf", model, {.like = file, .values = longer});
}

struct group {
  double lr = 0;
  std::vector<float> betas;
};

struct progress {
  int epoch = 0;
  struct {
    std::vector<group> param_groups;
  } optimizer;
  struct {
    std::map<int, int> milestones;
  } scheduler;
  struct {
    std::string name;
  } arguments;
  std::optional<double> best_loss;
};

/// It has no member for the head, which is tied to the embeddings.
struct network {
  std::map<std::string, tensor> embed, hidden;
};

void update_checkpoint(const path& folder, const std::string& name) {
  const tenon::weight_file file = tenon::params::open(folder / name);
  network model;
  tenon::params::load(file, model, {.prefix = "model", .allow_unused = true});
  double_floats(model);
  tenon::params::save(folder / ("doubled-" + name), model, {.prefix = "model", .like = file});

  auto state = tenon::params::values<progress>(file);
  tenon::params::save(folder / ("flat-" + name), model, {.values = state});
  ++state.epoch;
  state.optimizer.param_groups.at(1) = {0.25, {0.5F, 0.75F}};
  state.scheduler.milestones[9] = 1;
  state.arguments.name = "second";
  state.best_loss = 0.125;
  tenon::params::save(folder / name, model, {.prefix = "model", .like = file, .values = state});
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) return 2;
  const path root = arguments[1];
  for (const char* name : {"moe", "moe-fused"}) {
    round_trip<moe>(root / name);
    save_ranks(root / name);
  }
  for (const char* name : {"gpt2", "gpt2-bare"}) round_trip<gpt2>(root / name);
  for (const char* name : {"bert", "bert-bare", "bert-gamma"}) round_trip<bert>(root / name);
  round_trip<t5>(root / "t5");
  round_trip<whisper>(root / "whisper");
  round_trip<resnet>(root / "resnet");
  copy_gguf(root);
  for (const char* name : {"plain.pt", "objects.pt", "legacy.pt", "protocol5.pt", "module.pt"})
    update_checkpoint(root, name);
} catch (const tenon::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
