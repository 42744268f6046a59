#include <tenon/formats/any_format.hpp>
#include <tenon/formats/folder.hpp>
#include <tenon/formats/load_file.hpp>
#include <tenon/formats/save_file.hpp>

#include <filesystem>
#include <string>
#include <vector>

#include "unit/params/weights/support.hpp"

using namespace testing;

namespace {

/// The file that a folder of `files` stands for, or the error's message.
std::string chosen_among(const names& files) {
  const scratch_folder folder;
  for (const std::string& name : files) {
    const bool raw = name.starts_with("group") || name.starts_with("tokenizer");
    write_file(folder / name, contains(name, ".index.") ? R"({"weight_map": {"w": "part.safetensors"}})"
                              : raw                     ? "raw data"
                                                        : "PK\3\4 archive/data.pkl");
  }
  try {
    return tenon::detail::model_folder(folder.path(), {}).weights().filename().string();
  } catch (const tenon::error& failure) {
    CHECK(failure.where().file == folder.path().string());
    return failure.message();
  }
}

void first_is_chosen(const names& files) { CHECK(chosen_among(files) == files[0]); }

}  // namespace

TEST_CASE("safetensors come before pickles, and the files of transformers before exports") {
  first_is_chosen({"model.safetensors", "pytorch_model.bin", "config.json", "tf_model.h5", "model.gguf"});
  first_is_chosen({"weights.safetensors", "a.pt", "b.pth"});
  first_is_chosen({"pytorch_model.bin", "model.onnx"});
}

TEST_CASE("an index or a first part stands for its shards") {
  first_is_chosen({"model.safetensors.index.json", "part.safetensors", "model-00001-of-00001.safetensors"});
  first_is_chosen({"pytorch_model.bin.index.json", "pytorch_model-00001-of-00002.bin"});
  first_is_chosen({"q-00001-of-00002.gguf", "q-00002-of-00002.gguf"});
  first_is_chosen({"model.json", "group1-shard1of1.bin"});
  first_is_chosen({"model-00001-of-00001.safetensors"});
}

TEST_CASE("a trainer's state, arrays and hidden files are no candidates beside a model") {
  first_is_chosen({"adapter_model.bin", "training_args.bin", "optimizer.pt", "scheduler.pt",
                   "rng_state_0.pth", "scaler.pt", "tokenizer.bin", "._adapter_model.bin"});
  first_is_chosen({"model.gguf", "logits.npy", "optimizer.safetensors"});
  first_is_chosen({"optimizer.pt", "README.md"});
}

TEST_CASE("several candidates are listed") {
  CHECK(chosen_among({"b.gguf", "a.pt", "config.json"}) ==
        R"(this folder has several files of weights; open one of them: "a.pt", "b.gguf")");
  CHECK(contains(chosen_among({"model.ema.safetensors", "model.fp16.safetensors"}), "several"));
}

TEST_CASE("the names of transformers come first, in its order, and a variant only if it is all there is") {
  first_is_chosen({"model.safetensors", "model.safetensors.index.json", "model.fp16.safetensors"});
  first_is_chosen({"model.safetensors.index.json", "consolidated.safetensors", "pytorch_model.bin"});
  first_is_chosen({"pytorch_model.bin", "model.ema.safetensors"});
  first_is_chosen({"diffusion_pytorch_model.safetensors", "diffusion_pytorch_model.fp16.safetensors"});
  first_is_chosen({"model.fp16.safetensors", "pytorch_model.fp16.bin"});
  first_is_chosen({"model.safetensors.index.fp16.json", "model.fp16-00001-of-00002.safetensors",
                   "model-00002-of-00002.fp16.safetensors"});
  first_is_chosen({"model_best.pth.tar", "images.tar"});
}

TEST_CASE("an index is blamed if the folder has other shards than it names") {
  const scratch_folder folder;
  write_file(folder / "model.safetensors.index.json",
             R"({"weight_map": {"w": "model-00001-of-00004.safetensors"}})");
  const auto refusal = [&] { return message_of([&] { return tenon::params::open(folder.path()); }); };
  write_file(folder / "model-00002-of-00004.safetensors", "");
  CHECK(contains(refusal(), "model-00001-of-00004.safetensors: cannot open"));
  write_file(folder / "model-00001-of-00002.safetensors", "");
  CHECK(contains(refusal(), "model.safetensors.index.json: this index is out of date"));
}

TEST_CASE("a part of a model is not taken for the whole") {
  CHECK(contains(chosen_among({"model-00001-of-00002.safetensors"}), "not their index"));
  CHECK(contains(chosen_among({"q-00002-of-00002.gguf"}), "not their index or first part"));
  CHECK(chosen_among({"config.json"}) == "this folder has no file of weights");
}

#ifndef _WIN32
TEST_CASE("a snapshot in a download cache opens through its links") {
  namespace fs = std::filesystem;
  const scratch_folder folder;
  const fs::path original = source("tests/unit/formats/safetensors/fixtures/sharded");
  for (const char* name : {"blobs", "snapshot"}) fs::create_directory(folder / name);
  int blob = 0;
  for (const auto& file : fs::directory_iterator(original)) {
    const fs::path hashed = fs::path("blobs") / std::to_string(++blob);
    fs::copy_file(file.path(), folder / hashed);
    fs::create_symlink(".." / hashed, folder / "snapshot" / file.path().filename());
  }
  CHECK(read_all(tenon::params::open(folder / "snapshot")) ==
        read_all(tenon::params::open(original / "model.safetensors.index.json")));
}

TEST_CASE("a broken link is named, and no other file is opened in its place") {
  const scratch_folder folder;
  std::filesystem::create_symlink("nowhere", folder / "model.safetensors");
  write_file(folder / "pytorch_model.bin", "");
  CHECK(error_of([&] { return tenon::params::open(folder.path()); }).where().file ==
        folder / "model.safetensors");
}
#endif

TEST_CASE("shards without their index are never passed over, or taken for the whole") {
  const scratch_folder scratch;
  const std::vector<float> values{1};
  tenon::params::save(scratch / "model-00001-of-000163.safetensors", values);
  CHECK(contains(message_of([&] { return tenon::params::open(scratch.path()); }),
                 "shards, but not their index"));
  tenon::params::save(scratch / "adapter_model.safetensors", values);
  CHECK(
      contains(message_of([&] { return tenon::params::open(scratch.path()); }), "several files of weights"));
}

TEST_CASE("a load by path takes the variant and the revision") {
  const scratch_folder cache;
  for (const char* name : {"refs", "snapshots/aa"}) std::filesystem::create_directories(cache / name);
  write_file(cache / "refs/main", "absent");
  tenon::params::save(cache / "snapshots/aa/model.safetensors", floats{1});
  tenon::params::save(cache / "snapshots/aa/model.ema.safetensors", floats{2});
  floats loaded;
  tenon::params::load(cache.path(), loaded, {.prefix = "tensor", .variant = "ema", .revision = "aa"});
  CHECK(loaded == floats{2});
}
