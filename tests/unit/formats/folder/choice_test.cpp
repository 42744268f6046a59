#include <tenon/formats/folder.hpp>

#include <filesystem>
#include <string>

#include "unit/params/weights/support.hpp"

using namespace testing;

namespace {

/// A folder of files that hold nothing but the start of a checkpoint.
struct tree : scratch_folder {
  explicit tree(const names& files) {
    for (const std::string& name : files)
      add(name, contains(name, ".index.") ? R"({"weight_map": {}})" : "PK\3\4 archive/data.pkl");
  }

  void add(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((path() / name).parent_path());
    write_file(path() / name, text);
  }

  /// The file that is chosen, or the error's message.
  [[nodiscard]] std::string choice(const tenon::open_options& options = {},
                                   const std::string& below = {}) const {
    try {
      return tenon::detail::model_file(path() / below, options).lexically_relative(path()).generic_string();
    } catch (const tenon::error& failure) {
      return failure.message();
    }
  }
};

}  // namespace

TEST_CASE("a variant is opened when it is asked for") {
  const names cases[]{
      {"model.fp16.safetensors", "model.safetensors", "pytorch_model.fp16.bin", "other.fp16.safetensors"},
      {"pytorch_model.fp16.bin", "model.safetensors"},
      {"model.safetensors.index.fp16.json", "model.safetensors.index.json",
       "model.fp16-00001-of-00002.safetensors"},
      {"diffusion_pytorch_model.safetensors.fp16.index.json", "diffusion_pytorch_model.safetensors",
       "diffusion_pytorch_model-00001-of-00002.fp16.safetensors"},
      {"model_fp16.onnx", "model.onnx", "model_q4fp16.onnx"},
      {"m-FP16-00001-of-00002.gguf", "m-FP16-00002-of-00002.gguf", "m-Q8_0.gguf", "m-fp16-old.gguf"},
  };
  for (const names& files : cases) CHECK(tree(files).choice({.variant = "fp16"}) == files[0]);
}

TEST_CASE("no other file is opened in place of a variant") {
  CHECK(
      tree({"model.safetensors", "model.non_ema.safetensors", "config.json"}).choice({.variant = "ema"}) ==
      R"(this folder has no weights of the variant "ema"; it has "model.non_ema.safetensors", "model.safetensors")");
}

TEST_CASE("the error for a folder of parts lists them") {
  const tree pipeline({"unet/diffusion_pytorch_model.fp16.safetensors", "onnx/model.onnx",
                       "training_args.bin", "tokenizer/vocab.json", ".git/model.safetensors"});
  const std::string parts = R"(this folder has its models in subfolders; open one of them: "onnx", "unet")";
  CHECK(pipeline.choice() == parts);
  CHECK(pipeline.choice({.variant = "fp16"}) == parts);
  pipeline.add("lora.safetensors", "");
  CHECK(pipeline.choice() == "lora.safetensors");
  pipeline.add("model_index.json", "{}");
  CHECK(pipeline.choice() == parts + R"(; or one of the files "lora.safetensors")");
}

TEST_CASE("a cache leads through its refs") {
  const tree cache({"blobs/1", "snapshots/aa/model.safetensors"});
  CHECK(cache.choice() == "snapshots/aa/model.safetensors");
  cache.add("snapshots/bb/model.safetensors", "");
  cache.add("snapshots/bb/vae/model.fp16.safetensors", "");
  CHECK(cache.choice() == R"(this cache has no snapshot of the revision "main"; it has "aa", "bb")");
  cache.add("refs/main", "bb\r\n");
  cache.add("refs/refs/pr/1", "aa");
  cache.add("refs/outside", "../blobs");
  CHECK(cache.choice() == "snapshots/bb/model.safetensors");
  CHECK(cache.choice({.variant = "fp16"}, "vae") == "snapshots/bb/vae/model.fp16.safetensors");
  CHECK(cache.choice({.revision = "refs/pr/1"}) == "snapshots/aa/model.safetensors");
  CHECK(cache.choice({.revision = "aa"}) == "snapshots/aa/model.safetensors");
  for (const char* absent : {"v2", "outside", "../snapshots/aa"})
    CHECK(contains(cache.choice({.revision = absent}), R"(; it has "aa", "bb", "main", "refs/pr/1")"));
}

TEST_CASE("a plain folder has only the main revision") {
  const tree plain({"model.safetensors"});
  CHECK(plain.choice({.revision = "main"}) == "model.safetensors");
  CHECK(contains(plain.choice({.revision = "v2"}), "cannot choose the revision \"v2\""));
}
