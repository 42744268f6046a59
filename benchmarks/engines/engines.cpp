// Loading as an inference engine does: with two threads, by binding views, and layer by layer.

#include <tenon/load.hpp>
#include <tenon/safetensors.hpp>
#include <tenon/threads.hpp>

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "../params/report.hpp"
#include "../support/timing.hpp"

namespace {

using tensor = tenon::tensor<float>;

template <class Weight>
struct layer {
  Weight weight;
};

template <class Weight>
struct network {
  std::vector<layer<Weight>> layers;
};

std::string name_of_layer(std::size_t index) { return "layers." + std::to_string(index); }

tenon::weight_file repeated(const auto& weight, std::size_t layers) {
  std::vector<tenon::named_tensor> tensors;
  tensors.reserve(layers);
  for (std::size_t i = 0; i < layers; ++i) tensors.emplace_back(name_of_layer(i) + ".weight", weight);
  return tenon::weight_file(tensors);
}

/// 64M values in `layers` matrices, into floats that exist.
template <class Stored>
void two_threads(const char* what, std::size_t layers, tenon::memory_order order) {
  tensor expected({16384 / layers, 4096});
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<float>(i % 251);
  const report::scratch_file scratch("threads.safetensors");
  {
    tenon::tensor<Stored> stored;
    tenon::copy(expected, stored, {.allow_lossy = true});
    tenon::safetensors::write(scratch.path, repeated(stored, layers));
  }
  const tenon::weight_file file = tenon::safetensors::open(scratch.path);
  network<tensor> model{{layers, {tensor(expected.shape(), order)}}};
  tenon::params::load(file, model, {.parallel = tenon::threads(2)});
  report::require(model.layers.back().weight == expected, "two threads loaded other values");

  const std::vector<float> source(layers * expected.size(), 1);
  const auto copy_half = [&](std::size_t half) {
    const std::size_t count = expected.size() / 2;
    for (std::size_t i = 0; i < layers; ++i) {
      std::memcpy(model.layers[i].weight.data() + half * count, &source[(2 * i + half) * count],
                  count * sizeof(float));
    }
  };
  const auto seconds = timing::median_seconds(
      {[&] { tenon::params::load(file, model); },
       [&] { tenon::params::load(file, model, {.parallel = tenon::threads(2)}); },
       [&] { tenon::threads(1)(2, copy_half); }, [&] { tenon::threads(2)(2, copy_half); }},
      {.rounds = 7});
  // Where the memory's limit holds two memcpys below the target, they are the target.
  const double memcpy_gain = seconds[2] / seconds[3];
  report::at_least(what, seconds[0] / seconds[1], std::min(1.6, memcpy_gain));
  std::printf("  one thread %.0f ms, two %.0f ms; one memcpy %.0f ms, two %.0f ms\n", seconds[0] * 1e3,
              seconds[1] * 1e3, seconds[2] * 1e3, seconds[3] * 1e3);
}

double resident_megabytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return static_cast<double>(pages) * static_cast<double>(::sysconf(_SC_PAGESIZE)) / 1e6;
}

/// A safetensors file of bfloat16 matrices whose data is one hole.
void write_sparse(const std::filesystem::path& path, std::size_t layers) {
  constexpr std::size_t bytes = std::size_t{2100} * 4096 * 2;
  std::vector<std::string> names;
  names.reserve(layers);
  for (std::size_t i = 0; i < layers; ++i) names.push_back(name_of_layer(i) + ".weight");
  std::sort(names.begin(), names.end());  // As the official writer does.
  std::string header;
  for (std::size_t i = 0; i < layers; ++i) {
    header += (i == 0 ? "{\"" : ",\"") + names[i] +
              R"(":{"dtype":"BF16","shape":[2100,4096],"data_offsets":[)" + std::to_string(i * bytes) + ',' +
              std::to_string((i + 1) * bytes) + "]}";
  }
  header += '}';
  header.resize((header.size() + 7) / 8 * 8, ' ');
  const std::uint64_t length = header.size();
  std::ofstream(path, std::ios::binary).write(reinterpret_cast<const char*>(&length), sizeof length)
      << header;
  std::filesystem::resize_file(path, sizeof length + length + layers * bytes);
}

template <class View>
void bind_sparse(const char* what) {
  const report::scratch_file scratch("sparse.safetensors");
  write_sparse(scratch.path, 1000);
  const auto seconds = timing::median_seconds(
      {[&] { timing::keep(tenon::safetensors::open(scratch.path)); },
       [&] {
         network<View> model;
         timing::keep(tenon::params::bind(tenon::safetensors::open(scratch.path), model));
       }},
      {.rounds = 101});
  network<View> model;
  const auto keep = tenon::params::bind(tenon::safetensors::open(scratch.path), model);
  report::require(model.layers.size() == 1000 && keep.copied.empty(), "bind copied or lost a tensor");
  report::at_most(what, seconds[1] / seconds[0], 2);
  std::printf("  open %.0f us, open and bind %.0f us; %.0f MB resident, target under 50\n", seconds[0] * 1e6,
              seconds[1] * 1e6, resident_megabytes());
}

void layer_by_layer() {
  const std::vector<float> values{1, 2};
  // Each round has a fresh file, since the first load by prefix sorts the names.
  const auto seconds_for = [&](std::size_t layers) {
    const tenon::weight_file file = repeated(values, layers);
    layer<std::vector<float>> one;
    const double seconds = timing::seconds_of([&] {
      for (std::size_t i = 0; i < layers; ++i) tenon::params::load(file, one, {.prefix = name_of_layer(i)});
    });
    report::require(one.weight == values, "a layer was not loaded");
    return seconds;
  };
  std::vector<double> ratios(15);
  for (double& ratio : ratios) ratio = seconds_for(20'000) / seconds_for(2000);
  report::at_most("load by prefix, 20,000 layers over 2,000", timing::median(ratios), 12);
}

}  // namespace

int main() {
  // First, while nothing else has been resident.
  bind_sparse<tenon::tensor_view<const tenon::bfloat16>>("bind 16 GiB to tensor_views, over open");
  bind_sparse<tenon::stored_view>("bind 16 GiB to stored_views, over open");
  layer_by_layer();

  using tenon::memory_order;
  two_threads<float>("two threads over one, float", 8, memory_order::row_major);
  two_threads<float>("two threads over one, float in one tensor", 1, memory_order::row_major);
  two_threads<tenon::bfloat16>("two threads over one, bfloat16", 8, memory_order::row_major);
  two_threads<tenon::bfloat16>("two threads over one, bfloat16 into the other order", 8,
                               memory_order::column_major);
}
