#include <tenon/gguf.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "support/mock_device.hpp"
#include "unit/params/shapes/model.hpp"

using namespace testing;
using namespace shapes_test;

namespace like_test {

template <class Tensor>
void check_round_trip(const std::filesystem::path& original, const std::filesystem::path& copy) {
  model<Tensor> loaded;
  const auto keep = tenon::params::bind(original, loaded, {.sizes = heads});
  tenon::params::save(copy, loaded, {.like = tenon::params::open(original)});
  // A checkpoint's objects are pickled anew, so only its tensors are the same.
  if (copy.extension() == ".pt") tenon::params::write(copy, tenon::params::open(copy));
  CHECK(read_file(copy) == read_file(original));
}

template <class Tensor>
struct pair {
  Tensor both;
  matrix norm;
};

struct tied {
  matrix embed;
  matrix head;
};

struct attention {
  matrix weight;
  matrix bias;
};

}  // namespace like_test

template <>
struct tenon::describe<like_test::attention> {
  static constexpr std::tuple fields{
      field<&like_test::attention::weight>.joined("q", "k", "v").shape("wide + 2*narrow", "hidden"),
      field<&like_test::attention::bias>.joined(or_zeros("bq"), or_zeros("bk"), or_zeros("bv")).shape("wide + 2*narrow")};
};
template <class Tensor>
struct tenon::describe<like_test::pair<Tensor>> {
  static constexpr std::tuple fields{field<&like_test::pair<Tensor>::both>.joined("a", "b")};
};
template <>
struct tenon::describe<like_test::tied> {
  static constexpr std::tuple fields{field<&like_test::tied::head>.joined("embed")};
};

TEST_CASE("an unchanged model that is saved like its file gives that file again") {
  const scratch_folder folder;
  for (const std::string extension : {".safetensors", ".gguf", ".pt"}) {
    CAPTURE(extension);
    tenon::save_options options{.allow_lossy = true, .dtype = tenon::dtype::bfloat16};
    if (extension != ".pt") options.metadata = {{"note", "kept"}};
    const auto original = folder / ("m" + extension);
    tenon::params::save(original, stored_model(), options);
    like_test::check_round_trip<matrix>(original, folder / ("host" + extension));
    like_test::check_round_trip<floats>(original, folder / ("flat" + extension));
    like_test::check_round_trip<device_tensor<float>>(original, folder / ("device" + extension));
    like_test::check_round_trip<tenon::stored_view>(original, folder / ("views" + extension));
  }
}

TEST_CASE("a change reaches the entry that it came from, under the file's prefix, in place") {
  const scratch_folder folder;
  const auto path = folder / "m.safetensors";
  entries expected{{"optimizer.step", counting({1})}};
  for (const auto& [name, tensor] : stored_model()) expected["model." + name] = tensor;
  tenon::params::save(path, expected);
  model<> loaded;
  tenon::params::load(path, loaded, {.prefix = "model", .sizes = heads});
  loaded.layers[1].down.at({2, 7, 1}) = expected["model.layers.1.experts.2.down"].at({1, 7}) = -1;
  loaded.layers[0].qkv.at({13, 5}) = expected["model.layers.0.k.weight"].at({1, 5}) = -2;
  tenon::params::save(path, loaded, {.prefix = "model", .like = tenon::params::open(path)});
  entries saved;
  tenon::params::load(path, saved);
  CHECK(saved == expected);
}

TEST_CASE("a save like a file refuses what that file has no place for") {
  const scratch_folder folder;
  const entries all = stored_model();
  const auto refusal = [&](const auto& object) {
    return message_of([&] { tenon::params::save(folder / "m.safetensors", object, {.like = file_of(all)}); });
  };
  model<> share;
  tenon::params::load(file_of(all), share, {.sizes = heads, .split = {{"ffn"}, 0, 2}});
  CHECK(contains(refusal(share), "not a rank's share"));
  model<> whole;
  tenon::params::load(file_of(all), whole, {.sizes = heads});
  whole.layers[0].qkv_bias[12] = 1;
  whole.head.bias = counting({5});
  CHECK(contains(refusal(whole), "layers.0.qkv_bias: a part that the file lacks is no longer zeros"));
  CHECK(contains(refusal(whole), "head.bias: missing from the file"));
  CHECK(contains(refusal(like_test::tied{all.at("embed"), counting({10, 6})}),
                 "two members with different values"));
  CHECK_FALSE(std::filesystem::exists(folder / "m.safetensors"));
  tenon::params::save(folder / "m.safetensors", like_test::tied{all.at("embed"), all.at("embed")},
                      {.like = file_of(all)});
}

TEST_CASE("tied members may hold a NaN") {
  const scratch_folder folder;
  const entries all = stored_model();
  auto embed = all.at("embed");
  embed[3] = std::numeric_limits<float>::quiet_NaN();
  CHECK_NOTHROW(
      tenon::params::save(folder / "m.safetensors", like_test::tied{embed, embed}, {.like = file_of(all)}));
}

TEST_CASE("a quantized weight is saved like its file only as a view, or with a dtype") {
  const scratch_folder folder;
  const std::string a = q8_blocks({1, 2});
  const std::string b = q8_blocks({3});
  const matrix norm = counting({8});
  tenon::gguf::write(folder / "m.gguf",
                     {{"a", q8_view(a, {2, 32})}, {"norm", norm}, {"b", q8_view(b, {1, 32})}},
                     {.metadata = {{"general.architecture", "test"}, {"test.block_count", 2U}}});
  const tenon::weight_file file = tenon::gguf::open(folder / "m.gguf");
  like_test::pair<tenon::stored_view> viewed;
  const auto keep = tenon::params::bind(file, viewed);
  tenon::params::save(folder / "copy.gguf", viewed, {.like = file});
  CHECK(read_file(folder / "copy.gguf") == read_file(folder / "m.gguf"));

  like_test::pair<matrix> decoded;
  tenon::params::load(file, decoded);
  CHECK(contains(message_of([&] { tenon::params::save(folder / "copy.gguf", decoded, {.like = file}); }),
                 "does not quantize"));
  tenon::params::save(folder / "copy.gguf", decoded, {.dtype = tenon::dtype::float32, .like = file});
  const tenon::weight_file plain = tenon::gguf::open(folder / "copy.gguf");
  CHECK(plain.view<float>("b").at({0, 31}) == 3);
  CHECK(tenon::gguf::metadata_of(plain) == tenon::gguf::metadata_of(file));
}

TEST_CASE("several parts of zeros, or all, take their rows from other members, for a load and a save") {
  const scratch_folder folder;
  const entries without{{"q", counting({4, 3})}, {"k", counting({2, 3})}, {"v", counting({2, 3})}};
  entries with_one = without;
  with_one["bv"] = counting({2});
  for (const entries& all : {without, with_one}) {
    CAPTURE(all.size());
    like_test::attention loaded{{}, counting({8})};
    tenon::params::load(file_of(all), loaded);
    floats expected(8);
    if (all.contains("bv")) std::copy(all.at("bv").begin(), all.at("bv").end(), expected.begin() + 6);
    CHECK(floats(loaded.bias.begin(), loaded.bias.end()) == expected);

    tenon::params::save(folder / "m.safetensors", loaded, {.like = file_of(all)});
    entries saved;
    tenon::params::load(folder / "m.safetensors", saved);
    CHECK(saved == all);
    loaded.bias[0] = 1;
    CHECK(contains(
        message_of([&] { tenon::params::save(folder / "m.safetensors", loaded, {.like = file_of(all)}); }),
        "no longer zeros"));

    like_test::attention share{{}, counting({4})};
    tenon::params::load(file_of(all), share, {.split = {{"wide", "narrow"}, 1, 2}});
    CHECK(floats(share.bias.begin(), share.bias.end()) == floats{0, 0, 0, expected[7]});
  }
}
