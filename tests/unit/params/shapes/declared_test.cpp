#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "unit/params/shapes/model.hpp"

using namespace testing;
using namespace shapes_test;

namespace declared_test {

struct config {
  int heads = 4;
  std::optional<std::int64_t> kv_heads = 2;
  std::optional<int> head_dim;
  std::size_t ffn = 0;
  int pad_token_id = -1;
  bool tied = true;
  float theta = 1;
};

struct flat {
  floats weight;
  floats turned;
  floats bias;
};

struct odd {
  matrix square;
  matrix thirds;
  std::vector<matrix> each;
};

struct encoder {
  matrix weight;
};
struct wrapped {
  encoder bert;
};

struct fixed {
  std::array<std::array<std::array<float, 2>, 3>, 2> kernel;
};

struct lora_pair {
  encoder lora_A;
  encoder lora_B;
};

std::string refusal_of(const entries& all, const tenon::model_sizes& sizes = heads) {
  return message_of([&] { tenon::params::load(file_of(all), model<>{}, {.sizes = sizes}); });
}

}  // namespace declared_test

using namespace declared_test;

template <>
struct tenon::describe<flat> {
  static constexpr std::tuple fields{field<&flat::weight>.shape("out", "in"),
                                     field<&flat::turned>.transposed().shape("_", "out"),
                                     field<&flat::bias>.shape("out")};
};
template <>
struct tenon::describe<odd> {
  static constexpr std::tuple fields{field<&odd::square>.shape("n*n + 1", 2),
                                     field<&odd::thirds>.shape("3*m", "_"),
                                     field<&odd::each>.shape("m").count("n")};
};
template <>
struct tenon::describe<wrapped> {
  static constexpr std::tuple fields{field<&wrapped::bert>.alias("")};
  static constexpr std::array ignored{"cls"};
};

TEST_CASE("sizes that are not given are taken from the file") {
  const entries all = stored_model();
  const tenon::load_report report =
      tenon::params::load(file_of(all), model<>{}, {.sizes = tenon::sizes_of(config{})});
  CHECK(report.sizes == tenon::model_sizes{{"experts", 3},
                                           {"ffn", 8},
                                           {"head_dim", 3},
                                           {"heads", 4},
                                           {"hidden", 6},
                                           {"kv_heads", 2},
                                           {"layers", 2},
                                           {"vocab", 10}});
  CHECK(report.unused.empty());
  CHECK(tenon::sizes_of(config{}) == heads);
  // Each joined part is an equation of its own, so one size is enough.
  CHECK(tenon::params::plan(file_of(all), model<>{}, {.sizes = {{"head_dim", 3}}}).report.sizes ==
        report.sizes);
}

TEST_CASE("one error lists every mismatch, in names and numbers, with what set each size") {
  entries all = stored_model();
  all["head.weight"] = counting({5, 3});
  all["head.bias"] = counting({4});
  all["layers.1.o.weight"] = counting({6, 12, 1});
  CHECK(refusal_of(all, {{"heads", 4}, {"layers", 3}}) ==
        "4 tensors do not match:\n"
        "  layers: expected layers = 3 items, found 2; layers is 3 in .sizes\n"
        "  layers.1.o.weight: expected the shape [hidden, heads*head_dim] = [6, 12], found [6, 12, 1]\n"
        "  head.weight: expected the shape [out, hidden] = [5, 6], found [5, 3]; hidden is 6 in \"embed\"\n"
        "  head.bias: expected the shape [out] = [5], found [4]; out is 5 in \"head.weight\"");
}

TEST_CASE("a size that nothing determines is an error") {
  CHECK(contains(refusal_of(stored_model(1), {}), R"(nothing determines the size "heads" or "head_dim")"));
}

TEST_CASE("joined parts must each have their own term's rows") {
  entries all = stored_model(1);
  std::swap(all["layers.0.q.weight"], all["layers.0.k.weight"]);
  CHECK(contains(refusal_of(all), "layers.0.q.weight: expected heads*head_dim = 12 rows, found 6"));
}

TEST_CASE("an extent with one unknown determines it, or says that no value fits") {
  entries all{{"square", counting({5, 2})},
              {"thirds", counting({9, 7})},
              {"each.0", counting({3})},
              {"each.1", counting({3})}};
  CHECK(tenon::params::load(file_of(all), odd{}).sizes == tenon::model_sizes{{"m", 3}, {"n", 2}});
  all = {{"square", counting({1, 2})}, {"thirds", counting({10, 7})}};
  CHECK(message_of([&] { tenon::params::load(file_of(all), odd{}); }) ==
        "thirds: expected the shape [3*m, any], found [10, 7]");
}

TEST_CASE("stacks hold each item's joined parts, and zeros stand for an absent part") {
  const entries all = stored_model();
  model<> loaded;
  tenon::params::load(file_of(all), loaded, {.sizes = heads});
  const layer<matrix>& last = loaded.layers.at(1);
  CHECK(last.gate_up.shape() == tenon::extents{3, 16, 6});
  CHECK(last.gate_up.at({2, 7, 5}) == all.at("layers.1.experts.2.gate").at({7, 5}));
  CHECK(last.gate_up.at({1, 9, 4}) == all.at("layers.1.experts.1.up").at({1, 4}));
  CHECK(last.down.at({2, 7, 1}) == all.at("layers.1.experts.2.down").at({1, 7}));
  CHECK(last.qkv_bias.at({11}) == all.at("layers.1.q.bias").at({11}));
  CHECK(floats(last.qkv_bias.begin() + 12, last.qkv_bias.begin() + 18) == floats(6, 0));
  CHECK(last.qkv_bias.at({18}) == all.at("layers.1.v.bias").at({0}));
}

TEST_CASE("a layer that lacks an expert, or has one of another shape, is refused") {
  entries all = stored_model();
  std::erase_if(all, [](const auto& entry) { return entry.first.starts_with("layers.1.experts.2."); });
  CHECK(contains(
      refusal_of(all),
      "layers.1.gate_up: expected the shape [experts, 2*ffn, hidden] = [3, 16, 6], found [2, 16, 6]"));
  all = stored_model();
  all.erase("layers.0.experts.1.down");
  CHECK(refusal_of(all) ==
        R"(layers.0.experts.1.down: missing from the file, which has other parts of "layers.0.down")");
  all["layers.0.experts.1.down"] = counting({8, 6});
  CHECK(contains(refusal_of(all), "layers.0.experts.1.down: cannot stack the shape [8, 6] on [6, 8]"));
}

TEST_CASE("another spelling of the parts, or an entry with an alias, gives the same member") {
  entries all = stored_model(1);
  model<> expected;
  tenon::params::load(file_of(all), expected, {.sizes = heads});
  for (const std::string part : {"q", "k", "v"}) {
    all["layers.0.w" + part] = all["layers.0." + part + ".weight"];
    all.erase("layers.0." + part + ".weight");
  }
  all["layers.0.down_exps"] = counting({3, 6, 8});
  model<> loaded;
  const tenon::load_report report =
      tenon::params::load(file_of(all), loaded, {.allow_unused = true, .sizes = heads});
  CHECK(loaded.layers[0].qkv == expected.layers[0].qkv);
  CHECK(loaded.layers[0].down.at({2, 7, 1}) == all["layers.0.down_exps"].at({2, 1, 7}));
  CHECK(report.unused.size() == 3);
}

TEST_CASE("a view of a stack points into the file if its items lie one after another") {
  const scratch_folder folder;
  entries all = stored_model(1);
  std::vector<tenon::named_tensor> ordered;
  for (const bool downs : {false, true}) {
    for (const auto& [name, tensor] : all) {
      if (name.ends_with(".down") == downs) ordered.emplace_back(name, tensor);
    }
  }
  tenon::params::write(folder / "m.gguf", tenon::weight_file(ordered));
  model<tenon::stored_view> viewed;
  const auto keep = tenon::params::bind(folder / "m.gguf", viewed, {.sizes = heads});
  CHECK(keep.copied == names{"layers.0.qkv", "layers.0.qkv_bias"});
  model<> loaded;
  tenon::params::load(file_of(all), loaded, {.sizes = heads});
  CHECK(tensor_in<matrix>({{"w", viewed.layers[0].gate_up}}, "w") == loaded.layers[0].gate_up);
  CHECK(tensor_in<matrix>({{"w", viewed.layers[0].down}}, "w") == loaded.layers[0].down);
}

TEST_CASE("a save checks declared shapes, and what it writes loads again") {
  const scratch_folder folder;
  const entries all = stored_model();
  model<> first;
  tenon::params::load(file_of(all), first, {.sizes = heads});
  tenon::params::save(folder / "m.safetensors", first, {.sizes = heads});
  model<> second;
  tenon::params::load(folder / "m.safetensors", second, {.sizes = heads});
  CHECK(second.layers[1].down == first.layers[1].down);
  first.head.weight = counting({5, 7});
  CHECK(
      contains(message_of([&] { tenon::params::save(folder / "bad.safetensors", first, {.sizes = heads}); }),
               "head.weight: expected the shape [out, hidden] = [5, 6], found [5, 7]"));
}

TEST_CASE("a declared shape gives a flat container its axes") {
  const scratch_folder folder;
  const entries all{{"weight", counting({2, 3})}, {"turned", counting({2, 5})}, {"bias", counting({2})}};
  flat loaded;
  tenon::params::load(file_of(all), loaded);
  CHECK(loaded.turned[1] == 5);
  tenon::params::save(folder / "m.npz", loaded);
  entries saved;
  tenon::params::load(folder / "m.npz", saved);
  CHECK(saved == all);
  loaded.weight.pop_back();
  CHECK(contains(message_of([&] { tenon::params::save(folder / "m.npz", loaded); }),
                 "weight: expected out*in elements, found 5"));
}

TEST_CASE("an empty alias lets a file have a struct's members with or without its name") {
  const matrix weight = counting({2});
  for (const std::string name : {"bert.weight", "weight"}) {
    wrapped loaded;
    tenon::params::load({{name, weight}, {"cls.head.bias", weight}}, loaded);
    CHECK(loaded.bert.weight == weight);
  }
  CHECK(error_of([&] {
          tenon::params::load({{"weight", weight}, {"cls_other", weight}}, wrapped{});
        }).code() == tenon::errc::unknown_name);
}

TEST_CASE("nested arrays of floats are one entry, and also load from one entry for each row") {
  const scratch_folder folder;
  const matrix whole = counting({2, 3, 2});
  fixed loaded{};
  tenon::params::load({{"kernel", whole}}, loaded);
  CHECK(loaded.kernel[1][2][0] == 10);
  tenon::params::save(folder / "m.safetensors", loaded);
  CHECK(tensor_in<matrix>(tenon::params::open(folder / "m.safetensors"), "kernel") == whole);
  CHECK(error_of([&] { tenon::params::load({{"kernel", counting({3, 2, 2})}}, loaded); }).code() ==
        tenon::errc::shape_mismatch);

  entries rows;
  for (std::size_t i = 0; i < 6; ++i)
    rows["kernel." + std::to_string(i / 3) + "." + std::to_string(i % 3)] =
        matrix({2}, {whole[2 * i], whole[2 * i + 1]});
  fixed old{};
  tenon::params::load(file_of(rows), old);
  CHECK(old.kernel == loaded.kernel);
}

TEST_CASE("a map's key may have dots where its value's members say where it ends") {
  const scratch_folder folder;
  entries all;
  for (const std::string key : {"base.layers.0.q_proj", "base.layers.10.v_proj", "head"}) {
    all[key + ".lora_A.weight"] = counting({2, 3});
    all[key + ".lora_B.weight"] = counting({3, 2});
  }
  std::map<std::string, lora_pair> adapter;
  tenon::params::load(file_of(all), adapter);
  CHECK(adapter.size() == 3);
  CHECK(adapter.at("base.layers.10.v_proj").lora_B.weight == counting({3, 2}));
  tenon::params::save(folder / "m.npz", adapter);
  entries saved;
  tenon::params::load(folder / "m.npz", saved);
  CHECK(saved == all);
  all["base.lm_head.weight"] = counting({1});
  CHECK(
      tenon::params::load(file_of(all), std::map<std::string, lora_pair>{}, {.allow_unused = true}).unused ==
      names{"base.lm_head.weight"});
}
