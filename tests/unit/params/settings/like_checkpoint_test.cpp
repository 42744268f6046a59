#include <tenon/codecs/json/quoting.hpp>
#include <tenon/params.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "unit/params/weights/support.hpp"

using namespace testing;

namespace like_checkpoint {

using tenon::params::open;
using tenon::params::save;
using tenon::params::values;
using tensors = std::map<std::string, tenon::tensor<float>>;

std::filesystem::path checkpoint(const std::string& name) {
  return source("tests/unit/formats/pytorch/fixtures") / name;
}

/// Spells each value, also one that tenon does not decode.
struct value_printer final : tenon::detail::value_sink {
  std::string all;
  void null() override { all += "None"; }
  void boolean(bool value) override { all += value ? "True" : "False"; }
  void signed_integer(std::int64_t value) override { all += std::to_string(value); }
  void unsigned_integer(std::uint64_t value) override { all += std::to_string(value); }
  void real(double value) override { all += tenon::detail::json_real(value); }
  void text(std::string_view value) override { all += value; }
  void opaque(std::string_view type_name) override { all += type_name; }
  void begin_list() override { all += '['; }
  void end_list() override { all += ']'; }
};

std::string values_text(const tenon::weight_file& file) {
  const auto store = tenon::detail::values_in(file);
  value_printer printer;
  for (std::size_t i = 0; i < store->size(); ++i) {
    printer.all.append("\n").append(store->key(i)).append("=");
    store->read(i, printer);
  }
  return printer.all;
}

void check_same(const tenon::weight_file& copy, const tenon::weight_file& original) {
  REQUIRE(names_in(copy) == names_in(original));
  CHECK(values_text(copy) == values_text(original));
  for (const tenon::weight_entry& entry : original.entries()) {
    CAPTURE(entry.name);
    REQUIRE(copy.find(entry.name)->unreadable == entry.unreadable);
    if (entry.unreadable.empty()) CHECK(tensor_in(copy, entry.name) == tensor_in(original, entry.name));
  }
}

TEST_CASE("a checkpoint of any kind keeps its entries and values, whether or not the program gives them") {
  const scratch_folder folder;
  for (const std::string name : {"training.pt",
                                 "objects.pt",
                                 "python_values.pt",
                                 "whole_module.pt",
                                 "pytorch_fx_module.pt",
                                 "strides.pt",
                                 "strides_legacy.pt",
                                 "strides_deflated.pt",
                                 "shared_storage.pt",
                                 "conj_neg.pt",
                                 "big_endian.pt",
                                 "dtypes.pt",
                                 "dtypes_v3.pt",
                                 "float4.pt",
                                 "sparse.pt",
                                 "python2.pth",
                                 "protocol1.pth",
                                 "protocol4.pt",
                                 "state_dict_legacy.pth",
                                 "arrays2.pt",
                                 "arrays4_deflated.pt",
                                 "arrays5.pt",
                                 "../../quantized/fixtures/quantized_per_channel.pt"}) {
    CAPTURE(name);
    const tenon::weight_file original = open(checkpoint(name));
    std::map<std::string, tenon::any_tensor> all;
    save(folder / "none.pt", all, {.force = true, .like = original});
    check_same(open(folder / "none.pt"), original);

    for (const tenon::weight_entry& entry : original.entries()) {
      if (entry.unreadable.empty() && !entry.quantization && !entry.incidental)
        original.read(entry.name, all[entry.name]);
    }
    save(folder / "all.pt", all, {.force = true, .like = original});
    CHECK(read_file(folder / "all.pt") == read_file(folder / "none.pt"));
  }
}

TEST_CASE("a training checkpoint is updated in place") {
  struct group {
    double lr = 0;
    std::vector<float> betas;
  };
  struct progress {
    int epoch = 0;
    struct {
      std::vector<group> param_groups;
    } optimizer;
  };
  const scratch_folder folder;
  const auto path = folder / "last.pt";
  std::filesystem::copy(checkpoint("training.pt"), path);
  const tenon::weight_file before = open(path);
  tensors model;
  tenon::params::load(before, model, {.prefix = "model", .allow_lossy = true});
  auto state = values<progress>(before);
  save(path, model, {.prefix = "model", .like = before, .values = state});
  check_same(open(path), before);

  model.begin()->second[0] = 42;
  state.epoch = 4;
  state.optimizer.param_groups.at(0).lr = 0.5;
  save(path, model, {.prefix = "model", .like = open(path), .values = state});
  const tenon::weight_file after = open(path);
  CHECK(names_in(after) == names_in(before));
  CHECK(tensor_in<floats>(after, "model." + model.begin()->first)[0] == 42);
  CHECK(values<int>(after, {.prefix = "epoch"}) == 4);
  CHECK(values<double>(after, {.prefix = "optimizer.param_groups.0.lr"}) == 0.5);
  CHECK(values<double>(after, {.prefix = "optimizer.param_groups.0.betas.1"}) == 0.999);

  const std::map<std::string, int> clash{{"model", 1}};
  CHECK(contains(message_of([&] { save(path, model, {.prefix = "model", .like = after, .values = clash}); }),
                 "model: the checkpoint has tensors under this key"));
}

TEST_CASE("tensors that share a storage go on sharing it") {
  // They are flat[:4], flat[4:] and flat[::2] of arange(8).
  const tenon::weight_file original = open(checkpoint("shared_storage.pt"));
  const scratch_folder folder;
  std::map<std::string, floats> given{{"even", {10, 12, 14, 16}}};
  save(folder / "m.pt", given, {.like = original});
  CHECK(tensor_in<floats>(open(folder / "m.pt"), "back") == floats{14, 5, 16, 7});

  save(folder / "m.pt", given, {.dtype = tenon::dtype::float64, .like = original});
  CHECK(open(folder / "m.pt").entries()[0].dtype == tenon::dtype::float64);
  CHECK(tensor_in<std::vector<double>>(open(folder / "m.pt"), "front") == std::vector<double>{10, 1, 12, 3});

  given["front"] = {0, 1, 2, 3};
  CHECK(contains(message_of([&] { save(folder / "m.pt", given, {.like = original}); }),
                 R"(front: in the checkpoint, this tensor shares elements with "even")"));
}

TEST_CASE("FP8 takes another dtype in a flat checkpoint, and is refused where that would lose values") {
  const scratch_folder folder;
  const tenon::weight_file original = open(checkpoint("dtypes_v3.pt"));
  save(folder / "m.pt", tensors(), {.dtype = tenon::dtype::float32, .like = original});
  const tenon::weight_file converted = open(folder / "m.pt");
  REQUIRE(names_in(converted) == names_in(original));
  for (const tenon::weight_entry& entry : original.entries()) {
    if (!name_of(entry.dtype).starts_with("float8")) continue;
    CHECK(converted.find(entry.name)->dtype == tenon::dtype::float32);
  }
  save(folder / "m.pt", tensors(), {.like = original, .values = std::map<std::string, int>{{"epoch", 1}}});
  const auto convert = [&] {
    save(folder / "m.pt", tensors(), {.dtype = tenon::dtype::float32, .like = open(folder / "m.pt")});
  };
  CHECK(contains(message_of(convert), "in another dtype"));
}

TEST_CASE("a NumPy array in a checkpoint can be changed") {
  const scratch_folder folder;
  for (const char* name : {"arrays2.pt", "arrays4.pt", "arrays5.pt"}) {
    CAPTURE(name);
    const tenon::weight_file original = open(checkpoint(name));
    tensors given{{"fortran", counting({2, 3, 4})}};
    save(folder / name, given, {.like = original});
    CHECK(tensor_in<tenon::tensor<float>>(open(folder / name), "fortran") == given["fortran"]);
    CHECK(tensor_in(open(folder / name), "f4") == tensor_in(original, "f4"));
  }
}

TEST_CASE("a checkpoint that cannot be kept, or is damaged, is not saved") {
  const scratch_folder folder;
  const auto refusal = [&](const char* name) {
    return message_of([&] { save(folder / "m.pt", tensors(), {.like = open(checkpoint(name))}); });
  };
  CHECK(contains(refusal("scripted.pt"), "cannot keep the code of TorchScript"));
  CHECK(contains(refusal("storage_view.pth"), "cannot keep the views of storages"));
  CHECK(contains(refusal("flipped_weight_byte.pt"), "CRC"));
  CHECK_FALSE(std::filesystem::exists(folder / "m.pt"));
}

}  // namespace like_checkpoint
