// load LAYERS_FOLDER: keras::read beside nlohmann's parse and a plain read of the shards, then its scaling.

#include <tenon/keras.hpp>

#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <string>
#include <variant>
#include <vector>

#include "../../docs/examples/run_model/keras_layers.hpp"
#include "../support/timing.hpp"

namespace {

namespace fs = std::filesystem;
using app::keras::layers;

std::string bytes_of(const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

std::vector<std::string> parse_and_read(const fs::path& path) {
  const auto document = nlohmann::json::parse(bytes_of(path));
  std::vector<std::string> shards;
  for (const auto& group : document.at("weightsManifest")) {
    for (const auto& shard : group.at("paths"))
      shards.push_back(bytes_of(path.parent_path() / shard.get<std::string>()));
  }
  return shards;
}

/// Whether the shards hold each layer's kernel.
bool has_same_weights(const fs::path& path) {
  std::string stored;
  for (const std::string& shard : parse_and_read(path)) stored += shard;
  const auto is_stored = [&](const auto& layer) {
    if constexpr (requires { layer.kernel; }) {
      const std::vector<float>& values = layer.kernel.values;
      return !values.empty() && stored.find(reinterpret_cast<const char*>(values.data()), 0,
                                            values.size() * sizeof(float)) != std::string::npos;
    }
    return true;
  };
  return std::ranges::all_of(tenon::keras::read<layers>(path).layers,
                             [&](const auto& layer) { return std::visit(is_stored, layer); });
}

void write_chain(const fs::path& path, std::size_t length) {
  tenon::keras::model<layers> model;
  model.inputs = {{.name = "x", .shape = {{tenon::keras::any, 4}}}};
  for (std::size_t i = 0; i < length; ++i) {
    model.layers.emplace_back(
        app::keras::dense{.units = 4, .kernel = app::tensor({4, 4}, 1), .bias = app::tensor({4})});
    model.layer_names.push_back("dense_" + std::to_string(i));
    model.calls.push_back({i, {i}, {i + 1}});
  }
  model.outputs = {{.value = length}};
  tenon::keras::write(path, model);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const fs::path chains = fs::temp_directory_path() / ("tenon-keras-" + std::to_string(::getpid()));
  std::vector<fs::path> models;
  for (const char* name : {"lenet-mnist", "tiny-vgg", "esrgan-slim-x2"}) {
    if (const fs::path path = fs::path(argv[1]) / name / "model.json"; fs::exists(path))
      models.push_back(path);
  }
  for (const std::size_t length : {1'000U, 10'000U}) {
    models.push_back(chains / ("chain-" + std::to_string(length)) / "model.json");
    fs::create_directories(models.back().parent_path());
    write_chain(models.back(), length);
  }
  const auto loading = [](const fs::path& path) {
    return [path] { timing::keep(tenon::keras::read<layers>(path)); };
  };

  std::printf("%-16s %12s %18s %7s\n", "model", "tenon, ms", "parse and read, ms", "ratio");
  bool same = true;
  for (const fs::path& path : models) {
    // Many short samples, so that the median is one that the scheduler left alone.
    const timing::options how{.rounds = fs::file_size(path) < 100'000 ? 1001U : 31U, .sample_seconds = 0};
    same = same && has_same_weights(path);
    const auto seconds =
        timing::median_seconds({loading(path), [&] { timing::keep(parse_and_read(path)); }}, how);
    std::printf("%-16s %12.3f %18.3f %7.2f\n", path.parent_path().filename().c_str(), seconds[0] * 1e3,
                seconds[1] * 1e3, seconds[0] / seconds[1]);
  }
  const auto seconds =
      timing::median_seconds({loading(models.end()[-2]), loading(models.back())}, {.rounds = 31});
  std::printf("10,000 layers take %.1f times as long as 1,000\n", seconds[1] / seconds[0]);
  fs::remove_all(chains);
  if (!same) std::puts("the weights differ from the shards");
  return same ? 0 : 1;
}
