// The peak of resident memory while a model is read from 512 shards, as a multiple of the model's size.

#include <tenon/safetensors.hpp>
#include <tenon/shards.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "../params/report.hpp"

namespace {

namespace fs = std::filesystem;
using opener = tenon::weight_file (*)(const fs::path&, const tenon::open_options&);

constexpr std::size_t shard_count = 512;
constexpr std::size_t values_in_shard = std::size_t{1} << 17U;

/// A line of /proc/self/status, such as "VmHWM:".
double status_bytes(const std::string& key) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != key;) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes * 1024;
}

template <class Element>
tenon::weight_file repeated(const std::vector<Element>& values) {
  std::vector<tenon::named_tensor> tensors;
  tensors.reserve(shard_count);
  for (std::size_t i = 0; i < shard_count; ++i) tensors.emplace_back("layers." + std::to_string(i), values);
  return tenon::weight_file(tensors);
}

void load_and_report(const char* what, const fs::path& path, opener open) {
  const double before = status_bytes("VmRSS:");
  const tenon::weight_file file = open(path, {});
  std::vector<std::vector<float>> model;
  for (const tenon::weight_entry& entry : file.entries()) {
    file.read(entry.name, model.emplace_back());
    report::require(model.back().at(values_in_shard - 1) == 2, "the values differ");
  }
  report::at_most(what, (status_bytes("VmHWM:") - before) / (shard_count * values_in_shard * sizeof(float)),
                  1.1);
}

/// In a process of its own, since a peak never comes down.
void measure(const char* what, const fs::path& path, opener open) {
  if (::fork() == 0) {
    load_and_report(what, path, open);
    std::fflush(stdout);
    std::_Exit(0);
  }
  int status = 0;
  ::wait(&status);
  report::require(status == 0, "the load failed");
}

}  // namespace

int main() {
  const report::scratch_file folder("shards");
  fs::create_directory(folder.path);
  const std::vector<float> floats(values_in_shard, 2);
  const std::vector<tenon::bfloat16> halves(values_in_shard, tenon::bfloat16(2.F));
  const fs::path index = folder.path / "model.safetensors.index.json";

  tenon::safetensors::write(index, repeated(floats), {.shard_bytes = 1});
  measure("512 safetensors shards of float", index, tenon::safetensors::open);
  tenon::safetensors::write(index, repeated(halves), {.shard_bytes = 1});
  measure("512 safetensors shards of bfloat16, into float", index, tenon::safetensors::open);
  tenon::shards::write(folder.path / "model.json", repeated(floats),
                       {.shard_bytes = values_in_shard * sizeof(float)});
  measure("512 TensorFlow.js shards", folder.path / "model.json", tenon::shards::open);
  fs::remove_all(folder.path);
}
