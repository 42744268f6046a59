// decoding PYTHON PEER.PY: decodes 64M values of each scheme into floats that exist, beside a memcpy of the
// result and beside PyTorch. The files are in the page cache. All times are processor time.

#include <tenon/safetensors.hpp>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "../params/report.hpp"
#include "../support/timing.hpp"

namespace {

constexpr std::size_t value_count = std::size_t{64} << 20U;

double seconds_of(const std::invocable auto& task) {
  const std::clock_t start = std::clock();
  task();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void check_against(const tenon::weight_file& peer, const std::vector<float>& result) {
  constexpr std::size_t step = 1021;
  std::vector<float> samples;
  peer.read("samples", samples);
  for (std::size_t i = 0; i < samples.size(); ++i)
    report::require(std::abs(result[i * step] - samples[i]) <= 1e-6F * std::abs(samples[i]),
                    "a value differs");
}

void compare(const std::filesystem::path& folder, const std::vector<float>& copied,
             std::vector<float>& result) {
  const tenon::weight_file file = tenon::safetensors::open(folder / "model.safetensors").dequantized();
  const tenon::weight_file peer = tenon::safetensors::open(folder / "peer.safetensors");
  const tenon::stored_view weight = file.stored("layer.weight");
  const tenon::tensor_view<float> target(result.data(), weight.shape);
  std::vector<double> copying;
  std::vector<double> decoding;
  std::vector<double> reading;
  for (int round = 0; round < 7; ++round) {
    copying.push_back(seconds_of([&] {
      std::memcpy(result.data(), copied.data(), value_count * sizeof(float));
      timing::keep(result);
    }));
    decoding.push_back(seconds_of([&] { tenon::copy(weight, target); }));
    check_against(peer, result);
    reading.push_back(seconds_of([&] { file.read("layer.weight", target); }));
    check_against(peer, result);
  }
  const std::string name = folder.filename().string();
  const bool transposed = weight.strides[weight.shape.size() - 1] != 1;
  std::vector<float> peer_seconds;
  peer.read("seconds", peer_seconds);
  report::at_most((name + ", time beside memcpy").c_str(), timing::median(decoding) / timing::median(copying),
                  transposed ? 2.5 : 1.5);
  report::at_least((name + ", speed beside PyTorch").c_str(), peer_seconds[0] / timing::median(decoding), 5);
  std::printf("%-58s %7.2fx\n", (name + ", read from the file, time beside memcpy").c_str(),
              timing::median(reading) / timing::median(copying));
}

}  // namespace

int main(int count, char** arguments) {
  report::require(count == 3, "usage: decoding PYTHON PEER.PY");
  const report::scratch_file models("quantized");
  const std::string command =
      '"' + std::string(arguments[1]) + "\" \"" + arguments[2] + "\" \"" + models.path.string() + '"';
  // NOLINTNEXTLINE(bugprone-command-processor, concurrency-mt-unsafe): this starts the peer.
  report::require(std::system(command.c_str()) == 0, "the peer failed");
  const std::vector<float> copied(value_count, 1);
  std::vector<float> result(value_count, 1);
  const std::set<std::filesystem::path> folders(std::filesystem::directory_iterator(models.path), {});
  for (const std::filesystem::path& folder : folders) compare(folder, copied, result);
  std::filesystem::remove_all(models.path);
}
