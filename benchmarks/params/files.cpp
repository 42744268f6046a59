// Loading safetensors against read(), the growth of opening with the index, and the memory of a load.

#include <tenon/params.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <string>
#include <vector>

#include "../support/heap_meter.hpp"
#include "../support/timing.hpp"
#include "report.hpp"

namespace {

using layers = std::vector<tenon::tensor<float>>;

layers counting_layers(std::size_t count, const tenon::extents& shape) {
  layers model(count, tenon::tensor<float>(shape));
  for (auto& layer : model) std::iota(layer.begin(), layer.end(), static_cast<float>(&layer - model.data()));
  return model;
}

void time_loading() {
  const report::scratch_file file("large.safetensors");
  const layers saved = counting_layers(64, {1024, 1024});
  tenon::params::save(file.path, saved);
  layers loaded(saved.size(), tenon::tensor<float>(saved[0].shape()));
  const auto bytes = static_cast<::off_t>(saved[0].size() * sizeof(float));
  const auto plain_read = [&] {
    const int handle = ::open(file.path.c_str(), O_RDONLY);
    ::lseek(handle, -bytes * std::ssize(loaded), SEEK_END);
    for (auto& layer : loaded)
      report::require(::read(handle, layer.data(), static_cast<std::size_t>(bytes)) == bytes,
                      "read() failed");
    ::close(handle);
  };
  // Both fill the same tensors, since the speed of a copy depends on where its pages happen to lie.
  const auto seconds = timing::median_seconds({plain_read, [&] { tenon::params::load(file.path, loaded); }});
  report::require(loaded == saved, "the file was misread");
  plain_read();  // In the order of the file, where "10" comes before "2".
  report::require(std::ranges::is_permutation(loaded, saved), "read() gave other values");
  std::printf("256 MB, ms: read() %.1f, tenon %.1f\n", seconds[0] * 1e3, seconds[1] * 1e3);
  report::at_most("safetensors into existing tensors, against read()", seconds[1] / seconds[0], 1.1);
}

void time_opening(const std::string& extension) {
  const report::scratch_file few("few" + extension);
  const report::scratch_file many("many" + extension);
  tenon::params::save(few.path, counting_layers(10'000, {2, 2}), {.prefix = "encoder.layers"});
  tenon::params::save(many.path, counting_layers(100'000, {2, 2}), {.prefix = "encoder.layers"});
  const auto open = [](const report::scratch_file& file, std::size_t count) {
    const tenon::weight_file opened = tenon::params::open(file.path);
    report::require(opened.entries().size() == count, "tensors were lost");
  };
  const auto seconds = timing::median_seconds({[&] { open(few, 10'000); }, [&] { open(many, 100'000); }});
  std::printf("opening %s, ms: 10,000 tensors %.1f, 100,000 tensors %.1f\n", extension.c_str(),
              seconds[0] * 1e3, seconds[1] * 1e3);
  report::at_most("100,000 tensors against 10,000", seconds[1] / seconds[0], 12);
}

/// The destination has the other memory order, so that nothing can be read straight into it.
void measure_memory(const std::string& extension, tenon::memory_order order) {
  const report::scratch_file file("memory" + extension);
  std::printf("heap beside the destination, %s:", extension.c_str());
  for (const std::size_t side : {std::size_t{1024}, std::size_t{2048}}) {
    tenon::params::save(file.path, tenon::tensor<float>({side, side}));
    tenon::tensor<float> matrix({side, side}, order);
    const std::size_t peak = peak_heap([&] { tenon::params::load(file.path, matrix); });
    std::printf(" %zu kB for %zu MB;", peak >> 10U, matrix.size() * sizeof(float) >> 20U);
  }
  std::puts("");
}

}  // namespace

int main() {
  time_loading();
  time_opening(".safetensors");
  time_opening(".dynet");
  measure_memory(".dynet", tenon::memory_order::row_major);
  measure_memory(".safetensors", tenon::memory_order::column_major);
  measure_memory(".npy", tenon::memory_order::column_major);
}
