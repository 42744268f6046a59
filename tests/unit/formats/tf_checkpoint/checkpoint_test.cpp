#include <tenon/formats/any_format.hpp>
#include <tenon/formats/tf_checkpoint/crc32c.hpp>
#include <tenon/formats/tf_checkpoint/slices.hpp>
#include <tenon/identify.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <string_view>

#include "unit/formats/npz/cases.hpp"

using namespace testing;
using tenon::errc;
namespace fs = std::filesystem;
namespace params = tenon::params;

namespace {

/// TensorFlow wrote the checkpoints, and its `load_checkpoint` gave the answers beside them.
fs::path saved(const std::string& name) { return source("tests/unit/formats/tf_checkpoint/fixtures") / name; }

struct copied_checkpoint : scratch_folder {
  explicit copied_checkpoint(const std::string& name) { fs::copy(saved(name), path()); }

  void change(const std::string& name, std::string_view from, std::string_view to) const {
    write_file(path() / name, replaced(read_file(path() / name), from, to));
  }

  [[nodiscard]] tenon::error refusal(const tenon::open_options& options = {}) const {
    return error_of([&] { return read_all(params::open(path(), options)); });
  }
};

}  // namespace

TEST_CASE("a checkpoint gives TensorFlow's tensors") {
  for (const std::string name : {"dtypes", "partitioned", "sharded", "latest"})
    check_answer(params::open(saved(name)), saved(name + ".safetensors"));
  check_answer(params::open(saved("snappy")), saved("small_blocks.safetensors"));
}

TEST_CASE("a checkpoint opens by its index, its prefix or a shard") {
  for (const std::string ending : {".index", "", ".data-00000-of-00001"}) {
    CAPTURE(ending);
    check_answer(params::open(saved("latest/ckpt-9" + ending)), saved("latest_older.safetensors"));
    CHECK(tenon::identify(saved("latest/ckpt-9" + ending)) == tenon::file_kind::tf_checkpoint);
  }
}

TEST_CASE("a folder's checkpoint file may have a path from another machine") {
  const copied_checkpoint folder("latest");
  for (const std::string path : {"/home/a/run/ckpt-9", R"(C:\\run\\ckpt-9)", R"(../ckpt\0559)"}) {
    write_file(folder / "checkpoint", "\xEF\xBB\xBFmodel_checkpoint_path: \"" + path + "\"\r\n");
    check_answer(params::open(folder.path()), saved("latest_older.safetensors"));
  }
  write_file(folder / "checkpoint", "model_checkpoint_path: \"ckpt-11\"");
  CHECK(contains(folder.refusal().message(), "\"ckpt-11\", which is not in the folder"));
  fs::remove(folder / "checkpoint");
  write_file(folder / "search.index", "IxF2");
  CHECK(folder.refusal().message().ends_with(R"(open one of them: "ckpt-10.index", "ckpt-9.index")"));
}

TEST_CASE("a SavedModel's folder gives its variables, and its graph says so") {
  const scratch_folder folder;
  fs::create_directory(folder / "variables");
  for (const std::string ending : {".index", ".data-00000-of-00001"})
    fs::copy_file(saved("latest/ckpt-10" + ending), folder / ("variables/variables" + ending));
  write_file(folder / "saved_model.pb", "\x08\x01\x12\x03\x0A\x01x");
  check_answer(params::open(folder.path()), saved("latest.safetensors"));
  CHECK(contains(message_of([&] { return params::open(folder / "saved_model.pb"); }), "reads its weights"));
}

TEST_CASE("damage in a tensor, a slice or the index fails a CRC") {
  for (const std::string name :
       {"latest/ckpt-10.data-00000-of-00001", "partitioned/model.ckpt.data-00000-of-00001"}) {
    const copied_checkpoint folder(fs::path(name).parent_path().string());
    std::string bytes = read_file(saved(name));
    bytes[1] = static_cast<char>(bytes[1] ^ 1);
    write_file(folder / fs::path(name).filename(), bytes);
    CHECK(contains(folder.refusal().message(), "fails its CRC check"));
    CHECK_FALSE(folder.refusal().where().path.empty());
    CHECK_FALSE(read_all(params::open(folder.path(), {.skip_checksums = true})).empty());
  }
  const copied_checkpoint folder("latest");
  folder.change("ckpt-10.index", "save_counter", "save_countes");
  CHECK(contains(folder.refusal().message(), "a block fails its CRC check"));
}

TEST_CASE("a shard or an index that is absent or cut short is named") {
  const copied_checkpoint folder("sharded");
  const fs::path shard = folder / "model.ckpt.data-00001-of-00003";
  fs::resize_file(shard, fs::file_size(shard) - 1);
  CHECK(folder.refusal().code() == errc::truncated);
  CHECK(folder.refusal().where().file == tenon::detail::path_text(shard));
  fs::remove(shard);
  CHECK(folder.refusal().where().file == tenon::detail::path_text(shard));
  fs::resize_file(folder / "model.ckpt.index", 200);
  CHECK(folder.refusal().code() == errc::truncated);
}

TEST_CASE("limits.header_bytes bounds a checkpoint's index") {
  CHECK(error_of([] { return params::open(saved("snappy"), {.limits = {.header_bytes = 5000}}); }).code() ==
        errc::limit);
}

TEST_CASE("slices must cover their tensor exactly once") {
  using tenon::detail::tf_checkpoint::scrambled_volume;
  const std::uint64_t whole = scrambled_volume({{0, 0}, {2, 4}});
  const std::uint64_t left = scrambled_volume({{0, 0}, {2, 2}});
  CHECK(left + scrambled_volume({{0, 2}, {1, 2}}) + scrambled_volume({{1, 2}, {1, 2}}) == whole);
  CHECK(left + scrambled_volume({{0, 1}, {2, 2}}) != whole);
  CHECK(left + scrambled_volume({{1, 0}, {1, 4}}) != whole);
}

TEST_CASE("CRC-32C has its published value, and the instruction agrees with the tables") {
  namespace crc = tenon::detail::crc;
  CHECK(crc::crc32c_of("123456789") == 0xE306'9283U);
  std::string bytes(70'000, '\0');
  std::mt19937 random(1);
  for (char& byte : bytes) byte = static_cast<char>(random());
  for (const std::size_t size : {0U, 7U, 8U, 32'639U, 32'640U, 69'999U}) {
    const std::string_view part = std::string_view(bytes).substr(1, size);
    CHECK(crc::crc32c_of(part, 5) == ~crc::advance_plain<crc::castagnoli>(~5U, part));
  }
}

TEST_CASE("each checkpoint of the corpus gives its answer" * needs_corpus()) {
  for (const tenon::config& each : cases_in("tf-checkpoint")) {
    const fs::path path = corpus("tf-checkpoint") / each.at("file").get<std::string>();
    CAPTURE(path);
    if (each.at("expect") == "reject") {
      CHECK_FALSE(error_of([&] { return read_all(params::open(path)); }).where().file.empty());
    } else {
      check_answer(params::open(path), corpus("tf-checkpoint") / each.at("answer").get<std::string>());
    }
  }
}
