#include <tenon/params.hpp>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "unit/params/weights/support.hpp"

using namespace testing;

namespace changed_files_test {

using weights = std::map<std::string, tenon::tensor<double>>;

/// A model of small and large tensors. It gives the path to open, and sets `data` to that of its last bytes.
std::filesystem::path saved(const scratch_folder& folder, const std::string& name,
                            std::filesystem::path& data) {
  std::map<std::string, tenon::tensor<float>> model;
  for (int i = 0; i < 10; ++i) model["w" + std::to_string(i)] = counting({i % 2 == 0 ? 10 : 10'000});
  tenon::params::save(folder / name, model, {.shard_bytes = name.ends_with(".json") ? 40'040U : 0U});
  data = folder / name;
  for (const auto& file : std::filesystem::directory_iterator(folder.path())) {
    if (file.path() != folder / name && (data == folder / name || file.path() > data)) data = file.path();
  }
  return folder / name;
}

void write_over_the_middle(const std::filesystem::path& path) {
  const auto before = std::filesystem::last_write_time(path);
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(20'001).put('1');
  std::filesystem::last_write_time(path, before + std::chrono::seconds(2));  // Some clocks are coarse.
}

/// Each way of reading every tensor, with a callback that is called before the first.
std::vector<std::function<void(const tenon::weight_file&, const tenon::progress_callback&)>> readers_into(
    const std::filesystem::path& target) {
  return {[](const tenon::weight_file& file, const tenon::progress_callback& progress) {
            tenon::params::load(file, weights{}, {.progress = progress});
          },
          [](const tenon::weight_file& file, const tenon::progress_callback& progress) {
            tenon::params::load(file, std::map<std::string, floats>{},
                                {.progress = progress, .direct = true});
          },
          [](const tenon::weight_file& file, const tenon::progress_callback& progress) {
            progress({});
            read_all(file);
          },
          [target](const tenon::weight_file& file, const tenon::progress_callback& progress) {
            tenon::params::write(target, file, {.progress = progress, .dtype = tenon::dtype::float64});
          }};
}

void check_every_format(void (*change)(const std::filesystem::path&), tenon::errc expected) {
  const scratch_folder output;
  for (const std::string name :
       {"m.safetensors", "m.safetensors.index.json", "m.pt", "m.npz", "m.gguf", "m.dynet", "m.json"}) {
    for (const auto& read : readers_into(output / "copy.npz")) {
      CAPTURE(name);
      const scratch_folder folder;
      std::filesystem::path data;
      const tenon::weight_file file = tenon::params::open(saved(folder, name, data));
      const tenon::error failure = error_of([&] {
        read(file, [&](const tenon::progress& now) {
          if (now.done == 0) change(data);
        });
      });
      CHECK(failure.code() == expected);
      CHECK(failure.where().file == tenon::detail::path_text(data));
      CHECK_FALSE(std::filesystem::exists(output / "copy.npz"));
    }
  }
}

}  // namespace changed_files_test

TEST_CASE("a file that is cut short during a load or a write is an error, not a signal" *
          needs_system{can_cut_a_mapped_file}) {
  changed_files_test::check_every_format(
      [](const std::filesystem::path& path) { std::filesystem::resize_file(path, 100); },
      tenon::errc::truncated);
}

TEST_CASE("a file that is rewritten in place during a load or a write is an error, not a mix") {
  changed_files_test::check_every_format(changed_files_test::write_over_the_middle, tenon::errc::io);
}

TEST_CASE("a file that changed before a load leaves the tensors and views as they were") {
  using namespace changed_files_test;
  const scratch_folder folder;
  std::filesystem::path data;
  const tenon::weight_file file = tenon::params::open(saved(folder, "m.safetensors", data));
  write_over_the_middle(data);
  tenon::tensor<float> kept({10});
  tenon::stored_view view;
  CHECK(contains(message_of([&] { tenon::params::load(file, kept, {.prefix = "w0"}); }), "changed in place"));
  CHECK(contains(message_of([&] { return tenon::params::bind(file, view, {.prefix = "w0"}); }),
                 "changed in place"));
  CHECK(kept[9] == 0);
  CHECK(view.bytes.empty());
}

TEST_CASE("shards that a new save has replaced still load whole") {
  using namespace changed_files_test;
  const scratch_folder folder;
  std::filesystem::path data;
  const std::filesystem::path index = saved(folder, "m.safetensors.index.json", data);
  const tenon::weight_file file = tenon::params::open(index);
  tenon::params::save(index, floats{7});
  for (const bool direct : {false, true}) {
    weights loaded;
    tenon::params::load(file, loaded, {.direct = direct});
    CHECK(loaded.at("w9")[9'999] == 9'999);
  }
}
