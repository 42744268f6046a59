// files PYTHON PEER.PY: checkpoints and .npz archives against read(), torch.load and numpy.load.

#include <tenon/load.hpp>
#include <tenon/npz.hpp>
#include <tenon/pytorch.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "../params/report.hpp"
#include "../support/python_peer.hpp"
#include "../support/timing.hpp"

namespace {

struct layer {
  tenon::tensor<float> weight;
};

struct model {
  std::vector<layer> layers;
};

void check_values(const model& loaded, std::size_t count) {
  report::require(loaded.layers.size() == count, "tensors were lost");
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t expected = i;
    for (const float value : loaded.layers[i].weight) {
      report::require(value == static_cast<float>(expected++), "the file was misread");
    }
  }
}

void time_loading(const python_peer& peer) {
  constexpr std::size_t count = 125;
  const report::scratch_file file("large.pt");
  peer.run("save_large", file.path);
  model loaded;
  const auto load = [&] { tenon::params::load(tenon::pytorch::open(file.path), loaded); };
  const auto load_unchecked = [&] {
    tenon::params::load(tenon::pytorch::open(file.path, {.skip_checksums = true}), loaded);
  };
  load();
  // It reads as many bytes, from the start of the file, so they are not the values.
  const auto plain_read = [&] {
    const int handle = ::open(file.path.c_str(), O_RDONLY);
    for (layer& each : loaded.layers) {
      const std::size_t bytes = each.weight.size() * sizeof(float);
      report::require(::read(handle, each.weight.data(), bytes) == static_cast<::ssize_t>(bytes),
                      "read() failed");
    }
    ::close(handle);
  };
  const auto seconds = timing::median_seconds({plain_read, load_unchecked, load});
  check_values(loaded, count);
  std::printf("500 MB, ms: read() %.1f, tenon without checksums %.1f, with them %.1f\n", seconds[0] * 1e3,
              seconds[1] * 1e3, seconds[2] * 1e3);
  report::at_most(".pt into existing tensors without checksums, against read()", seconds[1] / seconds[0],
                  1.1);
}

void time_opening(const python_peer& peer) {
  constexpr std::size_t count = 1000;
  const report::scratch_file file("many.pt");
  peer.run("save_many", file.path);
  const auto open = [&] {
    const tenon::weight_file opened = tenon::pytorch::open(file.path);
    report::require(opened.entries().size() == count, "tensors were lost");
  };
  const auto seconds = timing::median_seconds({[&] { peer.run("open_pt", file.path, count); }, open});
  model loaded;
  tenon::params::load(tenon::pytorch::open(file.path), loaded);
  check_values(loaded, count);
  std::printf("1,000 tensors, ms: torch.load %.1f, tenon %.2f\n", seconds[0] * 1e3, seconds[1] * 1e3);
  report::at_least("opening a .pt, against torch.load(mmap=True)", seconds[0] / seconds[1], 20);
}

/// The size of the arrays matters, since NumPy asks for huge pages for large ones.
void time_npz(const python_peer& peer, std::size_t count) {
  const report::scratch_file file("stored.npz");
  peer.run("savez_" + std::to_string(count), file.path);
  const auto load_into = [&](model& loaded) { tenon::params::load(tenon::npz::open(file.path), loaded); };
  // NumPy allocates its arrays, so the target is for a load that does too.
  const auto load_fresh = [&] {
    model fresh;
    load_into(fresh);
  };
  model existing;
  const auto seconds = timing::median_seconds(
      {[&] { peer.run("load_npz", file.path, count); }, load_fresh, [&] { load_into(existing); }},
      {.rounds = 7});
  check_values(existing, count);
  std::printf("256 MB in %zu arrays, ms: numpy.load %.1f, tenon %.1f, tenon into existing tensors %.1f\n",
              count, seconds[0] * 1e3, seconds[1] * 1e3, seconds[2] * 1e3);
  report::at_most("stored .npz with its CRC, against numpy.load", seconds[1] / seconds[0], 1);
}

}  // namespace

int main(int argc, char** argv) {
  report::require(argc == 3, "usage: files PYTHON PEER.PY");
  const python_peer peer(argv[1], argv[2]);
  time_loading(peer);
  time_opening(peer);
  for (const std::size_t count : {64U, 16U, 4U}) time_npz(peer, count);
}
