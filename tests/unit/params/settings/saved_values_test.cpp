#include <tenon/gguf.hpp>
#include <tenon/params.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "unit/params/weights/support.hpp"

using namespace testing;

namespace saved_values {

enum class schedule { constant, cosine };

struct group {
  double lr = 0;
  std::array<float, 2> betas{};
  bool operator==(const group&) const = default;
};

struct state {
  int epoch = 0;
  std::uint64_t seed = 0;
  std::int64_t lowest = 0;
  bool frozen = false;
  float loss = 0;
  double best = 0;
  std::string note;
  schedule kind = schedule::constant;
  std::optional<int> patience;
  std::vector<std::string> labels;
  std::vector<bool> mask;
  std::vector<double> history;
  std::vector<group> groups;
  std::map<int, std::string> names;
  std::variant<int, std::string> choice;
  bool operator==(const state&) const = default;
};

const state example{.epoch = 12,
                    .seed = std::numeric_limits<std::uint64_t>::max(),
                    .lowest = std::numeric_limits<std::int64_t>::min(),
                    .frozen = true,
                    .loss = 7.038531e-26F,  // Its shortest digits miss it if they are rounded twice.
                    .best = std::numeric_limits<double>::infinity(),
                    .note = "3",
                    .kind = schedule::cosine,
                    .patience = {},
                    .labels = {"a\"b", "\xC3\xA9\n"},
                    .mask = {true, false},
                    .history = {},
                    .groups = {{1e-3, {0.9F, 0.999F}}, {2, {0, 1}}},
                    .names = {{-1, "none"}, {7, "seven"}},
                    .choice = "true"};

struct layer {
  floats weight;
  int units = 0;
};

struct network {
  std::vector<layer> layers;
  std::optional<layer> head;
  floats bias;
  floats rates;
  std::string activation;
};

struct with_callback {
  floats weight{1};
  std::function<void()> on_step;
};

struct epoch_only {
  int epoch = 0;
};

struct patient {
  std::optional<int> patience = 5;
};

struct sizes {
  int layers = 0;
  double epsilon = 0;
  schedule kind = schedule::constant;
  std::optional<std::string> note;
  std::vector<epoch_only> runs;
};

const floats weights{1, 2};
constexpr std::array holders{"m.pt", "m.gguf", "m.safetensors", "m.safetensors.index.json"};

}  // namespace saved_values

template <>
struct tenon::describe<saved_values::schedule> {
  static constexpr std::array values{value<saved_values::schedule::constant>,
                                     value<saved_values::schedule::cosine>};
};
template <>
struct tenon::describe<saved_values::network> {
  static constexpr std::tuple fields{field<&saved_values::network::rates>.setting()};
};
template <>
struct tenon::describe<saved_values::with_callback> {
  static constexpr std::tuple fields{field<&saved_values::with_callback::on_step>.setting()};
};
template <>
struct tenon::describe<saved_values::sizes> {
  static constexpr std::tuple fields{field<&saved_values::sizes::layers>.alias("llama.block_count")};
};

namespace saved_values {

using tenon::params::open;
using tenon::params::save;
using tenon::params::values;

TEST_CASE("saved values are read back from each format that holds them, and may replace others") {
  const scratch_folder folder;
  for (const std::string name : holders) {
    CAPTURE(name);
    save(folder / name, weights, {.values = epoch_only{1}});
    save(folder / name, weights, {.values = example});
    CHECK(values<state>(open(folder / name)) == example);
    CHECK(tensor_in<floats>(open(folder / name), "tensor") == weights);
    CHECK(contains(message_of([&] { save(folder / name, weights); }), "this file holds values"));
  }
}

TEST_CASE("an object's own settings lie beside its weights, under its prefix") {
  const scratch_folder folder;
  const network model{{{{1, 2}, 2}, {{3}, 1}}, {}, {4}, {0.5F}, "relu"};
  for (const std::string name : holders) {
    CAPTURE(name);
    save(folder / name, model, {.prefix = "net", .values = true});
    const tenon::weight_file file = open(folder / name);
    auto loaded = values<network>(file, {.prefix = "net"});
    CHECK(loaded.bias.empty());
    tenon::params::load(file, loaded, {.prefix = "net"});
    REQUIRE(loaded.layers.size() == 2);
    CHECK(loaded.layers[1].units == 1);
    CHECK(loaded.layers[1].weight == floats{3});
    CHECK(loaded.rates == model.rates);
    CHECK(loaded.activation == "relu");

    loaded.layers[0].units = 9;
    save(folder / name, loaded, {.prefix = "net", .like = file, .values = true});
    CHECK(values<int>(open(folder / name), {.prefix = "net.layers.0.units"}) == 9);
  }
}

TEST_CASE("safetensors keeps texts as they are, and only listed keys are parsed") {
  const scratch_folder folder;
  const std::map<std::string, std::variant<float, std::string>> given{{"lr", 0.1F}, {"note", "3"}};
  save(folder / "m.safetensors", weights, {.metadata = {{"format", "pt"}, {"count", "4"}}, .values = given});
  const tenon::weight_file file = open(folder / "m.safetensors");
  CHECK(
      file.metadata() ==
      tenon::weight_metadata{
          {"format", "pt"}, {"count", "4"}, {"lr", "0.1"}, {"note", "3"}, {"tenon.json_keys", R"(["lr"])"}});
  CHECK(contains(message_of([&] { return values<int>(file, {.prefix = "count"}); }), "expected an integer"));

  for (const char* damaged : {"1 2", "[1", "{}", ""}) {
    save(folder / "m.safetensors", weights, {.metadata = {{"n", damaged}, {"tenon.json_keys", R"(["n"])"}}});
    CHECK(contains(
        message_of([&] { return values<std::vector<int>>(open(folder / "m.safetensors"), {.prefix = "n"}); }),
        "m.safetensors"));
  }
}

TEST_CASE("with .like, the given values replace those of their keys, and the rest stay") {
  const scratch_folder folder;
  struct changes {
    int epoch = 13;
    std::optional<std::string> note;
    std::vector<std::string> labels{"c"};
    std::vector<epoch_only> groups{{4}};
    int added = 1;
  };
  for (const std::string name : holders) {
    CAPTURE(name);
    save(folder / name, weights, {.values = example});
    save(folder / name, weights, {.like = open(folder / name), .values = changes()});
    const tenon::weight_file file = open(folder / name);
    const auto found = values<changes>(file);
    CHECK(found.note == std::nullopt);
    CHECK(found.labels == names{"c"});
    CHECK(values<int>(file, {.prefix = "epoch"}) == 13);
    CHECK(values<int>(file, {.prefix = "added"}) == 1);
    CHECK(values<int>(file, {.prefix = "groups.0.epoch"}) == 4);
    CHECK(values<std::vector<group>>(file, {.prefix = "groups"}) == std::vector{example.groups[0]});
    CHECK(values<std::uint64_t>(file, {.prefix = "seed"}) == example.seed);
  }
}

TEST_CASE("with .like, a GGUF key keeps its spelling, its place and its type of number") {
  const scratch_folder folder;
  tenon::gguf::write(
      folder / "m.gguf", {{"w", weights}},
      {.metadata = {{"llama.block_count", 2U}, {"epsilon", 1.0F}, {"kind", 0U}, {"other", 1}}});
  const tenon::weight_file file = open(folder / "m.gguf");
  save(folder / "m.gguf", weights, {.like = file, .values = sizes{3, 0.5, schedule::cosine, "new", {}}});
  CHECK(tenon::gguf::metadata_of(open(folder / "m.gguf")) ==
        tenon::gguf::metadata{
            {"llama.block_count", 3U}, {"epsilon", 0.5F}, {"kind", 1U}, {"other", 1}, {"note", "new"}});
  CHECK(contains(message_of([&] {
                   save(folder / "m.gguf", weights, {.like = file, .values = sizes{-1, 0, {}, {}, {}}});
                 }),
                 "llama.block_count: this number does not fit the file's type, uint32"));
}

TEST_CASE("a value that would be lost is an error that names it") {
  const scratch_folder folder;
  const auto refusal = [&](const char* name, const tenon::save_options& options) {
    const std::string message = message_of([&] { save(folder / name, weights, options); });
    CHECK_FALSE(std::filesystem::exists(folder / name));
    return message;
  };
  CHECK(contains(refusal("m.npz", {.values = example}), "epoch: only PyTorch, GGUF and safetensors"));
  CHECK(contains(refusal("m.gguf", {.values = patient{{}}}), "patience: this is empty"));
  const std::map<std::string, std::vector<std::optional<int>>> gaps{{"steps", {1, std::nullopt}}};
  CHECK(contains(refusal("m.gguf", {.values = gaps}), "steps.1: this is empty"));
  const std::map<std::string, std::string> binary{{"note", "\xFF"}};
  CHECK(contains(refusal("m.pt", {.values = binary}), "note: Python reads only text that is UTF-8"));
  CHECK(contains(refusal("m.safetensors", {.values = binary}), "note: safetensors holds only"));
  CHECK(contains(refusal("m.pt", {.prefix = "note", .values = example}), "note: a tensor and a value"));
  CHECK(
      contains(refusal("m.pt", {.values = std::map<std::string, epoch_only>{{"a.b", {}}}}), "\"a.b\" ends"));
  CHECK(contains(message_of([&] { save(folder / "m.pt", with_callback(), {.values = true}); }),
                 "on_step: no file holds a value of this type"));

  for (const char* name : {"null.pt", "null.safetensors"}) {
    save(folder / name, weights, {.values = patient{{}}});
    CHECK(values<patient>(open(folder / name)).patience == std::nullopt);
  }
}

}  // namespace saved_values
