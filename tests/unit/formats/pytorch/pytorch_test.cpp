// The fixtures are cases of the corpus, or were made by make_fixtures.py.

#include <tenon/identify.hpp>
#include <tenon/params.hpp>
#include <tenon/pytorch.hpp>

#include <complex>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "unit/formats/npz/cases.hpp"

using namespace testing;
using tenon::errc;
namespace pytorch = tenon::pytorch;

namespace {

std::filesystem::path fixture(const std::string& name) {
  return source("tests/unit/formats/pytorch/fixtures") / name;
}

/// Each checkpoint, and the stem of its answer.
constexpr std::pair<const char*, const char*> answered[] = {
    {"state_dict.pth", "state_dict"},
    {"state_dict_legacy.pth", "state_dict"},
    {"protocol4.pt", "state_dict"},
    {"zip64.pt", "state_dict"},
    {"strides.pt", "strides"},
    {"strides_legacy.pt", "strides"},
    {"strides_deflated.pt", "strides"},
    {"conj_neg.pt", "conj_neg"},
    {"big_endian.pt", "big_endian"},
    {"dtypes.pt", "dtypes"},
    {"dtypes_v3.pt", "dtypes_v3"},
    {"float4.pt", "float4"},
    {"python2.pth", "python2"},
    {"storage_view.pth", "storage_view"},
    {"whole_module.pt", "whole_module"},
    {"pytorch_fx_module.pt", "pytorch_fx_module"},
    {"pytorch_xla_tensor.pt", "pytorch_xla_tensor"},
    {"saved_without_crc.pt", "saved_without_crc"},
    {"torchscript_frozen_constants.pt", "torchscript_frozen_constants"},
    {"arrays1.pt", "arrays"},
    {"arrays2.pt", "arrays"},
    {"arrays3.pt", "arrays"},
    {"arrays4.pt", "arrays"},
    {"arrays5.pt", "arrays"},
    {"arrays2_legacy.pt", "arrays"},
    {"arrays5_legacy.pt", "arrays"},
    {"arrays4_deflated.pt", "arrays"},
};

struct one_weight {
  tenon::tensor<float> anything;
};

struct step_counter {
  tenon::tensor<float> steps;
};

struct parameter_group {
  double lr = 0;
  std::vector<double> betas;
};

struct optimizer_state {
  std::vector<parameter_group> param_groups;
};

struct training_state {
  int epoch = 0;
  optimizer_state optimizer;
};

}  // namespace

TEST_CASE("the corpus of checkpoints gives its answers" * needs_corpus()) {
  check_cases("torch", &pytorch::open, "");
  check_cases("torch", &tenon::params::open, "");
}

TEST_CASE("quantized tensors give what dequantize() does" * needs_corpus()) {
  const tenon::weight_file file = pytorch::open(corpus("torch/quantized.pt"));
  CHECK(names_in(file) == names{"per_tensor", "per_channel", "bias"});
  CHECK(tensor_in<floats>(file, "per_tensor") == floats{0, 1, 2, 10, 11, 12});
  CHECK(tensor_in<floats>(file, "per_channel") == floats{0, 1, 2, 10, 11, 12});
  CHECK(tensor_in<floats>(file, "bias") == floats{0, 1});
}

TEST_CASE("four extensions choose what is written, and none what is read") {
  const scratch_folder folder;
  for (const char* name : {"x.pt", "x.pth", "x.bin", "x.CKPT"}) {
    tenon::params::write(folder / name, {{"w", floats{1}}});
    CHECK(tensor_in<floats>(pytorch::open(folder / name), "w") == floats{1});
    const std::string bytes = read_file(folder / name);
    CHECK(names_in(tenon::params::open_bytes(bytes)) == names{"w"});
    tenon::safetensors::write(folder / name, {{"other", floats{1}}}, {.force = true});
    CHECK(names_in(tenon::params::open(folder / name)) == names{"other"});
  }
}

TEST_CASE("a file that is one tensor loads into an object's only weight") {
  one_weight model;
  tenon::params::load(fixture("bare_tensor.pt"), model);
  CHECK(model.anything ==
        tensor_in<tenon::tensor<float>>(pytorch::open(fixture("bare_tensor.pt")), "tensor"));
}

TEST_CASE("entries come in the order of the pickle" * needs_corpus()) {
  for (const tenon::config& each : cases_in("torch")) {
    const auto name = each.at("file").get<std::string>();
    if (!each.contains("tensors") || each.contains("unreadable") || name.starts_with("sharded") ||
        name == "tar_format.pth")
      continue;
    names expected;
    for (const tenon::config& tensor : each.at("tensors")) expected.push_back(tensor.at("name"));
    if (name.starts_with("python_values")) expected.insert(expected.begin() + 1, "history");
    CAPTURE(name);
    CHECK(names_in(pytorch::open(corpus("torch") / name)) == expected);
  }
}

TEST_CASE("each form of checkpoint gives its tensors, and so does a copy that tenon wrote") {
  const scratch_folder folder;
  for (const auto& each : answered) {
    CAPTURE(each.first);
    const std::filesystem::path answer = fixture(std::string(each.second) + ".safetensors");
    check_answer(pytorch::open(fixture(each.first)), answer);
    pytorch::write(folder / "copy.pt", pytorch::open(fixture(each.first)));
    check_answer(pytorch::open(folder / "copy.pt"), answer);
  }
}

TEST_CASE("a strided tensor is seen in place with PyTorch's strides") {
  const auto file = pytorch::open(fixture("strides.pt"));
  CHECK(file.stored("channels_last").strides == tenon::extents{12, 1, 6, 3});
  CHECK(file.stored("expanded").strides == tenon::extents{0, 1});
  CHECK(file.view<float>("transposed").order() == tenon::memory_order::column_major);
  CHECK(error_of([&] { return file.view<float>("sliced"); }).code() == errc::unsupported);
}

TEST_CASE("a tensor whose bytes are not its values cannot be seen in place") {
  const auto lazy = pytorch::open(fixture("conj_neg.pt"));
  const auto deflated = pytorch::open(fixture("strides_deflated.pt"));
  CHECK(error_of([&] { return lazy.stored("neg"); }).code() == errc::unsupported);
  CHECK(error_of([&] { return deflated.stored("sliced"); }).code() == errc::unsupported);
}

TEST_CASE("a deflated storage is inflated once for its small views") {
  std::string bytes = read_file(fixture("strides_deflated.pt"));
  const auto file = tenon::detail::open_pytorch(tenon::detail::stored_file::in_memory(bytes), {});
  const floats first = tensor_in<floats>(file, "column");
  for (char& byte : bytes) byte = 0;
  CHECK(tensor_in<floats>(file, "column") == first);
  CHECK_THROWS_AS(tensor_in(file, "permuted"), tenon::error);
}

TEST_CASE("tensors are found in any Python object, under keys as Python spells them") {
  const auto file = pytorch::open(fixture("objects.pt"));
  CHECK(names_in(file) == names{"pair.0", "slotted.scale", "reduced.1", "queue.0", "keys.0.5", "keys.2.0",
                                "keys.None", "keys.True", "keys.('a', 1)", "keys.9", "keys.#6", "storage",
                                "negated"});
  CHECK(tensor_in<floats>(file, "reduced.1") == floats{5});
  CHECK(tensor_in<floats>(file, "storage") == floats{1, 2});
  CHECK(tensor_in<floats>(file, "negated") == floats{-256, 3, 0});
  CHECK(names_in(pytorch::open(fixture("bare_tensor.pt"))) == names{"tensor"});
  CHECK(names_in(pytorch::open(fixture("protocol1.pth"))) == names{"w"});
}

TEST_CASE("TorchScript gives its state dict, or the constants of a frozen module") {
  CHECK(names_in(pytorch::open(fixture("scripted.pt"))) == names{"weight"});
  const auto frozen = pytorch::open(fixture("frozen.pt"));
  CHECK(names_in(frozen) == names{"CONSTANTS.c0", "CONSTANTS.c1"});
  CHECK(tensor_in<floats>(frozen, "CONSTANTS.c1") == floats{3, 4});
}

TEST_CASE("TorchScript's constants need no member") {
  step_counter model;
  CHECK(tenon::params::load(fixture("torchscript_frozen_constants.pt"), model).unused.empty());
  CHECK(model.steps.size() == 1);
}

TEST_CASE("TorchScript's names for the newer storages give the tensors that torch.save does") {
  const auto scripted = pytorch::open(fixture("script_dtypes.pt"));
  const auto saved = pytorch::open(fixture("script_dtypes_saved.pt"));
  REQUIRE(names_in(scripted) == names_in(saved));
  CHECK(saved.entries().size() == 9);
  CHECK(read_all(scripted) == read_all(saved));
}

TEST_CASE("a NumPy array needs no member, and one that holds no numbers is only a value") {
  const auto file = pytorch::open(fixture("arrays2.pt"));
  step_counter model;
  const auto rename = [](const std::string& name) { return name == "f4" ? "steps" : name; };
  CHECK(tenon::params::load(file, model, {.rename = rename}).unused.empty());
  CHECK(model.steps.shape() == tenon::extents{2, 4});
  for (const char* name : {"objects", "strings", "records", "dates"}) {
    CHECK(file.find(name) == nullptr);
    CHECK(tenon::params::values(file).at(name) == "<numpy.ndarray>");
  }
}

TEST_CASE("a NumPy array is seen in place unless its pickle spells it as text") {
  const auto raw = pytorch::open(fixture("arrays4.pt"));
  const auto text = pytorch::open(fixture("arrays2.pt"));
  CHECK(raw.view<std::uint8_t>("every_byte").data()[200] == 200);
  CHECK(raw.find("fortran")->order == tenon::memory_order::column_major);
  CHECK(error_of([&] { return text.stored("every_byte"); }).code() == errc::unsupported);
}

TEST_CASE("a NumPy array may share a tensor's name, be complex, or stand for a device's tensor") {
  const auto file = pytorch::open(fixture("arrays_mixed.pt"));
  CHECK(names_in(file) == names{"1", "1#1", "wide", "single", "brain"});
  CHECK(tensor_in<floats>(file, "1") == floats{1});
  CHECK(tensor_in<floats>(file, "1#1") == floats{2});
  CHECK(tensor_in<std::vector<std::complex<double>>>(file, "wide").at(0) == std::complex<double>(1, 2));
  CHECK(tensor_in<floats>(file, "single") == floats{3});
  CHECK_FALSE(file.find("single")->incidental);
  CHECK(file.find("brain")->dtype == tenon::dtype::bfloat16);
  CHECK(tensor_in<floats>(file, "brain") == floats{1.5, -2});
}

TEST_CASE("shards may each hold a NumPy array that their index does not list") {
  const scratch_folder folder;
  for (const char* name : {"one.bin", "two.bin"})
    std::filesystem::copy_file(fixture("arrays2.pt"), folder / name);
  const std::string index = R"({"weight_map": {"f4": "one.bin", "f8": "two.bin"}})";
  CHECK(names_in(pytorch::open(folder.file("pytorch_model.bin.index.json", index))) == names{"f4", "f8"});
}

TEST_CASE("a tensor that cannot be decoded is listed with the reason") {
  CHECK(contains(pytorch::open(fixture("sparse.pt")).find("coo")->unreadable, "sparse"));
  CHECK(contains(pytorch::open(fixture("minimal_bzip2.pt")).entries()[0].unreadable, "bzip2"));
}

TEST_CASE("an index opens shards that are checkpoints, or safetensors under their names") {
  const scratch_folder folder;
  pytorch::write(folder / "one.bin", {{"a", floats{1}}});
  tenon::safetensors::write(folder / "two.bin", {{"b", floats{2}}});
  const std::string index = R"({"weight_map": {"a": "one.bin", "b": "two.bin"}})";
  const auto file = pytorch::open(folder.file("pytorch_model.bin.index.json", index));
  CHECK(tensor_in<floats>(file, "a") == floats{1});
  CHECK(tensor_in<floats>(file, "b") == floats{2});
  const auto is_pytorch_index = [&](const std::string& text) {
    return tenon::identify(folder.file("index", text)) == tenon::file_kind::pytorch_index;
  };
  CHECK(is_pytorch_index(index));
  CHECK_FALSE(is_pytorch_index(replaced(index, "one.bin", "one.safetensors")));
  CHECK_FALSE(is_pytorch_index(R"([{"paths": ["one.bin"], "weights": []}])"));
}

TEST_CASE("a checkpoint cut anywhere past its first bytes is called truncated") {
  for (const char* name : {"minimal.pt", "python2.pth"}) {
    const std::string whole = read_file(fixture(name));
    for (std::size_t size = 15; size < whole.size(); ++size) {
      const auto cut = [&] {
        return tenon::detail::open_pytorch(
            tenon::detail::stored_file::in_memory(std::string_view(whole).substr(0, size)), {});
      };
      CAPTURE(size);
      REQUIRE(error_of(cut).code() == errc::truncated);
    }
  }
}

TEST_CASE("another kind of file is named") {
  const auto message = [](const char* path) {
    return message_of([&] { return pytorch::open(source(path)); });
  };
  CHECK(contains(message("tests/unit/formats/npz/fixtures/savez.npz"), "npz::open"));
  CHECK(contains(message("tests/unit/formats/npz/fixtures/savez.safetensors"), "safetensors::open"));
  CHECK(contains(message("tests/unit/io/zip/fixtures/mixed.zip"), "no data.pkl"));
}

TEST_CASE("written tensors are row-major and aligned") {
  const scratch_folder folder;
  const auto columns = counting({300, 70}, tenon::memory_order::column_major);
  pytorch::write(folder / "x.pt", {{"odd", std::vector<std::uint8_t>(3)}, {"columns", columns}});
  const auto file = pytorch::open(folder / "x.pt");
  CHECK(file.stored("columns").contiguous());
  CHECK(reinterpret_cast<std::uintptr_t>(file.stored("columns").bytes.data()) % 64 == 0);
  CHECK(tensor_in<tenon::tensor<float>>(file, "columns") == columns);
}

TEST_CASE("an extent past 32 bits is written whole" * needs_system{sizeof(std::size_t) == 8}) {
  const scratch_folder folder;
  const tenon::extents shape(std::vector<std::uint64_t>{0, 5'000'000'000});
  pytorch::write(folder / "x.pt", {{"x", tenon::any_tensor(tenon::dtype::float32, shape)}});
  CHECK(pytorch::open(folder / "x.pt").entries()[0].shape == shape);
}

TEST_CASE("what PyTorch could not read is not written") {
  const scratch_folder folder;
  const auto code = [&](const tenon::weight_file& tensors) {
    return error_of([&] { pytorch::write(folder / "x.pt", tensors); }).code();
  };
  CHECK(code({{"\xFF", floats{1}}}) == errc::unsupported);
  CHECK(code({{"words", names{"a"}}}) == errc::unsupported);
  CHECK(code({{"odd", tenon::any_tensor(tenon::dtype::float4_e2m1, {2, 3})}}) == errc::unsupported);
  CHECK(code(pytorch::open(fixture("sparse.pt"))) == errc::unsupported);
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("the other leaves of the corpus are its values" * needs_corpus()) {
  for (const tenon::config& each : cases_in("torch")) {
    if (!each.contains("values")) continue;
    const auto name = each.at("file").get<std::string>();
    const tenon::config found = tenon::params::values(pytorch::open(corpus("torch") / name));
    CAPTURE(name);
    CHECK(found.size() == each.at("values").size());
    for (const auto& item : each.at("values").items()) {
      CAPTURE(item.key());
      const tenon::config& value = found.at(item.key());
      if (item.value().is_object()) {
        CHECK(value.is_string());
      } else if (item.value() == "inf" || item.value() == "nan") {
        CHECK(std::to_string(value.get<double>()) == item.value().get<std::string>());
      } else {
        CHECK(value.dump() == item.value().dump());
      }
    }
  }
}

TEST_CASE("values bind to a struct by their paths") {
  const auto state = tenon::params::values<training_state>(pytorch::open(fixture("training.pt")));
  CHECK(state.epoch == 3);
  REQUIRE(state.optimizer.param_groups.size() == 1);
  CHECK(state.optimizer.param_groups[0].lr == 0.001);
  CHECK(state.optimizer.param_groups[0].betas == std::vector{0.9, 0.999});
}

TEST_CASE("values come from NumPy scalars, named tuples, slots and protocol 1") {
  const tenon::config python = tenon::params::values(pytorch::open(fixture("python_values.pt")));
  CHECK(python.at("best") == 0.875);
  CHECK(python.at("dtype") == "torch.float16");
  CHECK(python.at("history") == "<numpy.ndarray>");
  const tenon::config objects = tenon::params::values(pytorch::open(fixture("objects.pt")));
  CHECK(objects.at("pair.1") == 7);
  CHECK(objects.at("slotted.rate") == 0.5);
  CHECK(objects.at("nothing") == tenon::config::array());
  CHECK(tenon::params::values(pytorch::open(fixture("protocol1.pth"))).dump() ==
        R"({"on":true,"big":-1099511627776})");
}

TEST_CASE("a value that is not decoded, or that shares its name, is an error to take") {
  const auto code = [](const char* name, const char* key) {
    return error_of([&] { return tenon::params::values<int>(pytorch::open(fixture(name)), {.prefix = key}); })
        .code();
  };
  CHECK(code("python_values.pt", "ints.9") == errc::unsupported);
  CHECK(code("objects.pt", "alike.1") == errc::unsupported);
}
