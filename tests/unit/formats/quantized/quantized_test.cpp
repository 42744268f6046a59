#include <tenon/json.hpp>
#include <tenon/params.hpp>
#include <tenon/threads.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "support/mock_device.hpp"
#include "support/testing.hpp"

namespace {

namespace params = tenon::params;
using tenon::dtype;
using tenon::stored_view;
using tenon::weight_file;
using testing::contains;
using testing::message_of;
using matrix = tenon::tensor<float>;
using float_map = std::map<std::string, matrix>;
using stored_map = std::map<std::string, tenon::any_tensor>;

template <class Weight>
struct one_layer {
  struct layer {
    Weight weight;
  } fc;
};

struct by_rows {
  matrix weight;
};

struct by_columns {
  matrix weight;
};

struct experts {
  matrix all;
  matrix fused;
};

template <class View>
struct joined_view {
  View weight;
};

struct stacked_view {
  stored_view weight;
};

struct scaled_layer {
  stored_view weight;
  std::optional<matrix> weight_scale;
  std::optional<matrix> input_scale;
};

struct activation_layer {
  matrix weight;
  matrix input_scale;
};

struct gptq_layer {
  tenon::tensor<std::int32_t> qweight, qzeros, g_idx;
  matrix scales;
};

}  // namespace

template <>
struct tenon::describe<by_rows> {
  static constexpr std::tuple fields{field<&by_rows::weight>.shape("cut", "_")};
};

template <>
struct tenon::describe<by_columns> {
  static constexpr std::tuple fields{field<&by_columns::weight>.shape("_", "cut")};
};

template <>
struct tenon::describe<experts> {
  static constexpr std::tuple fields{field<&experts::all>.stacked("{}.weight"),
                                     field<&experts::fused>.joined("0.weight", "1.weight")};
};

template <class View>
struct tenon::describe<joined_view<View>> {
  static constexpr std::tuple fields{field<&joined_view<View>::weight>.joined("0.weight", "1.weight")};
};

template <>
struct tenon::describe<stacked_view> {
  static constexpr std::tuple fields{field<&stacked_view::weight>.stacked("{}.weight")};
};

namespace {

std::filesystem::path fixture(const std::string& name) {
  return testing::source("tests/unit/formats/quantized/fixtures") / name;
}

weight_file parts_of(const std::string& scheme) { return params::open(fixture(scheme + ".safetensors")); }

matrix answer_for(const std::string& scheme) {
  matrix answer;
  params::open(fixture("answers.safetensors")).read(scheme, answer);
  return answer;
}

std::vector<std::string> every_scheme() {
  std::vector<std::string> names;
  for (const tenon::weight_entry& entry : params::open(fixture("answers.safetensors")).entries())
    names.push_back(entry.name);
  return names;
}

/// A model in a folder of its own.
struct saved_model {
  saved_model(const weight_file& parts, std::string_view config) {
    params::write(path, parts);
    if (!config.empty()) std::ofstream(folder / "config.json", std::ios::binary) << config;
  }
  explicit saved_model(const std::string& scheme)
      : saved_model(parts_of(scheme), parts_of(scheme).metadata().at("config")) {}

  testing::scratch_folder folder;
  std::filesystem::path path = folder / "model.safetensors";
};

/// The scheme's one layer twice, as "0" and "1".
saved_model two_experts(const std::string& scheme) {
  const weight_file parts = parts_of(scheme);
  std::vector<tenon::named_tensor> twice;
  for (const tenon::weight_entry& entry : parts.entries()) {
    for (const char* const expert : {"0", "1"})
      twice.emplace_back(expert + entry.name.substr(2), parts.stored(entry.name));
  }
  return {weight_file(twice), parts.metadata().at("config")};
}

bool is_close(const matrix& found, const matrix& expected) {
  return found.shape() == expected.shape() &&
         std::equal(found.begin(), found.end(), expected.begin(),
                    [](float a, float b) { return std::abs(a - b) <= 1e-6F * std::abs(b); });
}

matrix values_in(const stored_view& view) {
  matrix values;
  tenon::copy(view, values);
  return values;
}

matrix slice_in(const matrix& whole, std::size_t axis, std::size_t first, std::size_t count) {
  const stored_view view{.shape = whole.shape(),
                         .bytes = std::as_bytes(std::span(whole.data(), whole.size()))};
  return values_in(view.slice(axis, first, count));
}

template <class Map = float_map>
Map all_in(const std::filesystem::path& path) {
  Map all;
  params::load(path, all);
  return all;
}

void check_same_model(const float_map& found, const float_map& expected) {
  CHECK(found.size() == expected.size());
  for (const auto& item : expected) {
    CAPTURE(item.first);
    CHECK((found.contains(item.first) && is_close(found.at(item.first), item.second)));
  }
}

std::string problem_with(const weight_file& parts, std::string_view config) {
  const saved_model model(parts, config);
  CHECK(all_in<stored_map>(model.path).size() == parts.entries().size());
  return message_of([&] { return all_in(model.path); });
}

std::string config_of(std::string_view settings) {
  return R"({"quantization_config": {)" + std::string(settings) + "}}";
}

}  // namespace

TEST_CASE("the plain model's struct loads each scheme: on the host, on a device and as a view") {
  for (const std::string& scheme : every_scheme()) {
    CAPTURE(scheme);
    const saved_model model(scheme);
    const matrix answer = answer_for(scheme);
    one_layer<matrix> host;
    CHECK(params::plan(params::open(model.path), host).at(0).shape == answer.shape());
    params::load(model.path, host);
    CHECK(is_close(host.fc.weight, answer));

    one_layer<testing::device_tensor<float>> device;
    params::load(model.path, device);
    CHECK(device.fc.weight.on_host() == host.fc.weight);

    one_layer<stored_view> viewed;
    const params::binding keep = params::bind(model.path, viewed);
    keep.prefetch();
    CHECK(keep.copied.empty());
    CHECK(values_in(viewed.fc.weight) == host.fc.weight);
    CHECK(values_in(viewed.fc.weight.slice(0, 1, 1).slice(1, 3, 9)) ==
          slice_in(slice_in(host.fc.weight, 0, 1, 1), 1, 3, 9));

    matrix read;
    params::open(model.path).read("fc.weight", read);
    CHECK(read == host.fc.weight);
  }
}

TEST_CASE("each scheme can be split along either axis, stacked and joined") {
  for (const std::string& scheme : every_scheme()) {
    CAPTURE(scheme);
    const matrix answer = answer_for(scheme);
    if (answer.shape().size() != 2) continue;
    const saved_model model(scheme);
    const tenon::load_options share{.prefix = "fc", .split = {.sizes = {"cut"}, .rank = 3, .ranks = 4}};
    by_rows rows;
    params::load(model.path, rows, share);
    CHECK(is_close(rows.weight, slice_in(answer, 0, 24, 8)));
    by_columns columns;
    params::load(model.path, columns, share);
    CHECK(is_close(columns.weight, slice_in(answer, 1, 48, 16)));

    experts both;
    params::load(two_experts(scheme).path, both);
    CHECK(both.all.shape() == tenon::extents{2, 32, 64});
    CHECK(std::equal(both.all.begin(), both.all.end(), both.fused.begin(), both.fused.end()));
    CHECK(is_close(slice_in(both.fused, 0, 32, 32), answer));
  }
}

TEST_CASE("a stored_view that joins or stacks quantized weights is refused, and a view of floats is a copy") {
  const saved_model model = two_experts("gptq_int3");
  CHECK(contains(message_of([&] { return params::bind(model.path, joined_view<stored_view>()); }),
                 "weight: cannot keep \"0.weight\" quantized"));
  CHECK(contains(message_of([&] { return params::bind(model.path, stacked_view()); }),
                 "give each its own member, or use a tensor of floats"));

  joined_view<tenon::tensor_view<const float>> floats;
  const params::binding keep = params::bind(model.path, floats);
  CHECK(keep.copied == std::vector<std::string>{"weight"});
  matrix values;
  tenon::copy(floats.weight, values);
  CHECK(is_close(slice_in(values, 0, 32, 32), answer_for("gptq_int3")));
}

TEST_CASE("a weight of many pieces, with parts in several shards, reads as its view does") {
  constexpr std::size_t inputs = 2304;
  constexpr std::size_t outputs = 1024;
  std::mt19937 random(29);  // NOLINT(cert-msc51-cpp): the test must repeat.
  const auto words = [&](const tenon::extents& shape, std::uint32_t end) {
    tenon::tensor<std::int32_t> made(shape);
    for (std::int32_t& word : made) word = static_cast<std::int32_t>(random() % end);
    return made;
  };
  gptq_layer parts{words({inputs / 8, outputs}, ~0U), words({18, outputs / 8}, ~0U), words({inputs}, 18), {}};
  tenon::copy(words({18, outputs}, 100), parts.scales, {.allow_lossy = true});
  const testing::scratch_folder folder;
  const auto path = folder / "model.safetensors.index.json";
  params::save(path, parts, {.prefix = "fc", .shard_bytes = 50000});
  std::ofstream(folder / "quantize_config.json") << R"({"bits": 4, "group_size": 128, "desc_act": true})";

  const weight_file file = params::open(path);
  const matrix expected = values_in(file.stored("fc.weight"));
  const auto is_expected = [&](const matrix& found) {
    return found.shape() == expected.shape() &&
           std::equal(found.data(), found.data() + found.size(), expected.data());
  };
  one_layer<matrix> host;
  params::load(file, host, {.parallel = tenon::threads(2)});
  CHECK(is_expected(host.fc.weight));
  one_layer<testing::device_tensor<float>> device;
  params::load(file, device);
  CHECK(is_expected(device.fc.weight.on_host()));
  params::write(folder / "plain.safetensors", file, {.dtype = dtype::float32});
  CHECK(is_expected(all_in(folder / "plain.safetensors").at("fc.weight")));
}

TEST_CASE("prefix and rename see the plain model's names") {
  const saved_model model("gptq_int4_reordered");
  std::vector<std::string> seen;
  by_rows layer;
  params::load(model.path, layer, {.rename = [&](const std::string& name) {
                 seen.push_back(name);
                 return std::string("weight");
               }});
  CHECK(std::count(seen.begin(), seen.end(), "fc.weight") == std::ssize(seen));
  matrix alone;
  params::load(model.path, alone, {.prefix = "fc.weight"});
  CHECK(is_close(alone, answer_for("gptq_int4_reordered")));
  CHECK(alone == layer.weight);
}

TEST_CASE("a struct that has members for the parts gets them as they are stored") {
  const saved_model gptq("gptq_int4_reordered");
  gptq_layer parts;
  params::load(gptq.path, parts, {.prefix = "fc"});
  CHECK(parts.qweight.shape() == tenon::extents{8, 32});
  gptq_layer renamed;
  params::load(gptq.path, renamed, {.rename = [](const std::string& name) { return name.substr(3); }});
  CHECK(renamed.scales == parts.scales);

  const saved_model fp8("modelopt_fp8");
  scaled_layer scaled;
  const params::binding keep = params::bind(fp8.path, scaled, {.prefix = "fc"});
  CHECK(scaled.weight.dtype == dtype::float8_e4m3);
  CHECK((scaled.weight_scale && scaled.input_scale));

  activation_layer decoded;
  params::load(fp8.path, decoded, {.prefix = "fc"});
  CHECK(is_close(decoded.weight, answer_for("modelopt_fp8")));
  CHECK(scaled.input_scale == decoded.input_scale);
}

TEST_CASE("integers get the codes, and floats never do") {
  const saved_model model("ct_int8");
  one_layer<tenon::tensor<std::int8_t>> integers;
  CHECK(params::load(model.path, integers, {.allow_unused = true}).unused ==
        std::vector<std::string>{"fc.weight_scale"});
  tenon::tensor<std::int8_t> read;
  params::open(model.path).read("fc.weight", read);
  CHECK(read == integers.fc.weight);
  CHECK(params::open(model.path).stored("fc.weight").dtype == dtype::int8);

  one_layer<matrix> floats;
  CHECK(params::load(model.path, floats, {.allow_unused = true}).unused.empty());
  CHECK(is_close(floats.fc.weight, answer_for("ct_int8")));
  float_map by_order;
  params::load(model.path, by_order, {.match = tenon::match::by_order});
  check_same_model(by_order, {{"fc.weight", floats.fc.weight}});
}

TEST_CASE("a bias of zeros beside GPTQ's parts is there if it is wanted, and any other must be taken") {
  CHECK(all_in(saved_model("gptq_old").path).at("fc.bias") == matrix({32}));
  auto parts = all_in<stored_map>(fixture("gptq_old.safetensors"));
  tenon::copy(std::vector<float>(32, 1), parts.at("fc.bias"));
  const saved_model model("gptq_old");
  params::save(model.path, parts, {.force = true});
  one_layer<matrix> layer;
  CHECK(contains(message_of([&] { return params::load(model.path, layer); }), "fc.bias: unused"));
}

TEST_CASE("saving like a quantized model needs views, or a dtype") {
  const saved_model model("awq_int4");
  const auto saved = model.folder / "saved.safetensors";
  one_layer<matrix> decoded;
  params::load(model.path, decoded);
  CHECK(contains(message_of([&] { params::save(saved, decoded, {.like = params::open(model.path)}); }),
                 "tenon does not quantize"));

  one_layer<stored_view> viewed;
  const params::binding keep = params::bind(model.path, viewed);
  params::save(saved, viewed, {.like = params::open(model.path)});
  CHECK(all_in<stored_map>(saved) == all_in<stored_map>(model.path));

  one_layer<stored_view> other;
  const params::binding keep_other = params::bind(saved_model("ct_mxfp4").path, other);
  CHECK(contains(message_of([&] { params::save(saved, other, {.like = params::open(model.path)}); }),
                 "tenon does not quantize"));

  decoded.fc.weight[0] = 5;
  params::save(saved, decoded, {.dtype = dtype::float32, .like = params::open(model.path)});
  CHECK(all_in(saved) == float_map{{"fc.weight", decoded.fc.weight}});
}

TEST_CASE("a method or a setting that tenon does not know is named") {
  const weight_file gptq = parts_of("gptq_int3");
  CHECK(contains(problem_with(gptq, config_of(R"("quant_method": "auto-round")")), "\"auto-round\""));
  CHECK(contains(problem_with(gptq, config_of(R"("quant_method": "gptq", "checkpoint_format": "marlin")")),
                 "\"marlin\""));
  CHECK(contains(problem_with(gptq, config_of(R"("quant_method": "fp8")")), "those of GPTQ"));
  CHECK(contains(problem_with(gptq, config_of(R"("quant_method": "awq")")), "fc.scales"));
  CHECK(contains(problem_with(gptq, ""), "no config.json"));
  CHECK(contains(problem_with(gptq, R"({"quantization_config": )"), "config.json:1:"));
  CHECK(contains(problem_with(parts_of("gptq_old"), config_of(R"("quant_method": "gptq", "desc_act": true)")),
                 "fc.g_idx"));

  const tenon::tensor<std::uint8_t> codes({2, 2});
  CHECK(contains(problem_with({{"fc.W_q", codes}}, config_of(R"("quant_method": "hqq")")),
                 "fc.weight: cannot read this tensor: config.json: tenon cannot decode weights that were "
                 "quantized by the method \"hqq\""));
  CHECK(
      contains(problem_with({{"fc.weight", codes}, {"fc.weight_scale", matrix({1})}}, ""), "no config.json"));
}

TEST_CASE("a config may have a byte order mark, CRLF and capitals") {
  const saved_model model(
      parts_of("awq_int4"),
      "\xEF\xBB\xBF{\r\n\"quantization_config\": {\"quant_method\": \"AWQ\",\r\n\"version\": \"GEMM\"}}\r\n");
  CHECK(is_close(all_in(model.path).at("fc.weight"), answer_for("awq_int4")));
}

TEST_CASE("parts that leave no doubt need no config") {
  for (const std::string scheme :
       {"awq_int4", "ct_nvfp4", "ct_int4_asymmetric", "modelopt_fp8", "bnb_nf4_nested", "gpt_oss_mxfp4"}) {
    CAPTURE(scheme);
    CHECK(is_close(all_in(fixture(scheme + ".safetensors")).at("fc.weight"), answer_for(scheme)));
  }
  const tenon::any_tensor codes(dtype::float8_e4m3, {4, 160});
  CHECK(contains(problem_with({{"weight", codes}, {"weight_scale", matrix({1, 2})}}, ""), "in doubt"));
  CHECK(all_in(saved_model({{"weight", codes}}, "{}").path).at("weight") == matrix({4, 160}));
}

TEST_CASE("a few scales for many rows are not spread evenly, since fused parts may differ in size") {
  const tenon::any_tensor codes(dtype::float8_e4m3, {12, 8});
  const std::string config = R"({"quantization_config": {"quant_method": "fp8"}})";
  for (const matrix& scales : {matrix({3}), matrix({3, 1}), matrix({2, 2})})
    CHECK(contains(problem_with({{"weight", codes}, {"weight_scale", scales}}, config), "does not fit"));
  CHECK(all_in(saved_model({{"weight", codes}, {"weight_scale", matrix({12})}}, config).path).size() == 1);
}

TEST_CASE("PyTorch's quantized tensors load as floats, as views and as integers") {
  const weight_file file = params::open(fixture("quantized_per_channel.pt"));
  const float_map answers = all_in(fixture("quantized_per_channel.answer.safetensors"));
  check_same_model(all_in(fixture("quantized_per_channel.pt")), answers);

  std::map<std::string, stored_view> views;
  const params::binding keep = params::bind(file, views);
  CHECK(keep.copied.empty());
  CHECK(is_close(values_in(views.at("conv")), answers.at("conv")));

  tenon::tensor<int> loaded;
  params::load(file, loaded, {.prefix = "columns"});
  tenon::tensor<int> read;
  file.read("columns", read);
  CHECK(read == loaded);
  const tenon::quantization& scaling = *file.find("columns")->quantization;
  CHECK(scaling.axis == 1);
  CHECK(file.stored("columns").dtype == scaling.dtype);
  CHECK(scaling.scales[2] * (static_cast<float>(loaded.at({1, 2})) - scaling.zero_points[2]) ==
        answers.at("columns").at({1, 2}));
}

TEST_CASE("each quantized model of the corpus gives its answer" * testing::needs_corpus()) {
  const std::filesystem::path corpus = testing::corpus("quantized");
  const testing::scratch_folder folder;
  const tenon::config cases = tenon::json::read(corpus / "cases.json");
  for (const tenon::config& each : cases.at("cases")) {
    const std::filesystem::path path = corpus / each.at("file").get<std::string>();
    CAPTURE(path);
    const auto write_plain = [&] {
      params::write(folder / "plain.safetensors", params::open(path),
                    {.dtype = dtype::float32, .force = true});
    };
    CHECK(all_in<stored_map>(path).size() == params::open(path).entries().size());
    if (each.at("expect") == "read") {
      const float_map answer = all_in(corpus / each.at("answer").get<std::string>());
      check_same_model(all_in(path), answer);
      write_plain();
      check_same_model(all_in(folder / "plain.safetensors"), answer);
    } else {
      const auto bind = [&] {
        return params::bind(params::open(path).dequantized(), std::map<std::string, stored_view>());
      };
      for (const std::string& message :
           {message_of([&] { return all_in(path); }), message_of(write_plain), message_of(bind)})
        CHECK(contains(message.substr(message.find(".safetensors")), each.at("names").get<std::string>()));
    }
  }
}
