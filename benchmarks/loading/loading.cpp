// loading PYTHON PEER.PY [PART]: loads into tensors that do not exist yet, beside a plain reader and
// safetensors.

#include <tenon/adapters/eigen.hpp>
#include <tenon/params.hpp>
#include <tenon/threads.hpp>

#include <chrono>
#include <cstdio>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "../support/python_peer.hpp"
#include "turns.hpp"

namespace {

using namespace loading;
using tenon::bfloat16;
using tenon::float16;

template <class Tensor>
using map_of = std::map<std::string, Tensor>;
using halves = map_of<tenon::tensor<bfloat16>>;

void show(const char* what, double seconds, double beside) {
  std::printf("%-58s %7.2fx   %.3g ms beside %.3g\n", what, seconds / beside, seconds * 1e3, beside * 1e3);
}

template <class Model>
contender checked(const auto& source, const contender& load) {
  source.require_equal(*std::static_pointer_cast<Model>(load()));
  return load;
}

void sharded_model(const python_peer& peer) {
  const scratch_folder folder;
  const llama<bfloat16> source(16, 128'256);
  tenon::params::write(folder.path() / "model.safetensors.index.json", source.file(),
                       {.shard_bytes = 700'000'000});
  const paths files = folder.files(".safetensors");
  const std::size_t bytes = bytes_in(files);
  const auto tenon_with = [&](const tenon::load_options& options) {
    return checked<halves>(source, loader<halves>(folder.path(), options));
  };
  const contender python = [&]() -> std::shared_ptr<void> {
    peer.run("load", folder.path(), source.file().entries().size());
    return {nullptr, [&](void* /*nothing*/) { peer.run("free", folder.path()); }};
  };
  using floats = map_of<tenon::tensor<float>>;

  const auto cached = race(
      {plain_reader(files), tenon_with({}), python, plain_reader(files, 2),
       tenon_with({.parallel = tenon::threads(2)}), checked<floats>(source, loader<floats>(folder.path()))},
      {.memory = 2 * bytes});
  std::printf("%.2f GB in %zu shards: the plain reader takes %.0f ms, and %.0f with two threads\n",
              static_cast<double>(bytes) / 1e9, files.size(), cached[0] * 1e3, cached[3] * 1e3);
  report::at_most("cached, one thread", cached[1] / cached[0], 1.2);
  report::at_least("the same, as fast as safetensors and a copy", cached[2] / cached[1], 3);
  report::at_most("cached, two threads", cached[4] / cached[3], 1.2);
  report::at_most("cached, into float", cached[5] / cached[0], 2.5);

  const auto cold = race({plain_reader(files), tenon_with({}), plain_reader(files, 8, O_DIRECT),
                          tenon_with({.parallel = tenon::threads(8), .direct = true})},
                         {.memory = 2 * bytes, .cold = files});
  std::printf("cold: the plain reader takes %.0f ms, and eight direct threads %.0f\n", cold[0] * 1e3,
              cold[2] * 1e3);
  report::at_most("cold", cold[1] / cold[0], 1.1);
  report::at_most("cold, .direct with eight threads", cold[3] / cold[2], 1.2);

  const auto after_idling = [&](const contender& load) {
    load();
    std::this_thread::sleep_for(std::chrono::seconds(10));
    return race({load}, {.rounds = 1})[0];
  };
  show("cached, into memory that has been idle", after_idling(loader<halves>(folder.path())),
       after_idling(plain_reader(files)));
}

void formats_and_tensors(const python_peer& peer) {
  using model = map_of<tenon::tensor<float16>>;
  const scratch_folder folder;
  const llama<float16> source(3, 32'000);
  for (const char* name : {"model.safetensors", "model.pt", "model.gguf", "model.npz"})
    tenon::params::write(folder.path() / name, source.file());
  peer.run("write_onnx_and_keras", folder.path());
  const std::filesystem::path plain = folder.path() / "model.safetensors";
  const std::size_t bytes = bytes_in({plain});
  const auto beside_plain = [&](const std::string& what, const std::filesystem::path& path,
                                const contender& load) {
    const auto cached = race({load, plain_reader({path})}, {.memory = 3 * bytes});
    const auto cold = race({load, plain_reader({path})}, {.memory = 3 * bytes, .cold = {path}});
    show((what + ", cached").c_str(), cached[0], cached[1]);
    show((what + ", cold").c_str(), cold[0], cold[1]);
  };
  for (const char* name :
       {"model.safetensors", "model.pt", "model.gguf", "model.npz", "model.onnx", "model.keras"})
    beside_plain(name, folder.path() / name, checked<model>(source, loader<model>(folder.path() / name)));

  using vectors = map_of<std::vector<float16>>;
  using rows = map_of<Eigen::Matrix<Eigen::half, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;
  using columns = map_of<Eigen::Matrix<Eigen::half, Eigen::Dynamic, Eigen::Dynamic>>;
  const tenon::load_options matrices{
      .rename = [](const std::string& name) { return name.ends_with("norm") ? "" : name; }};
  beside_plain("into std::vector", plain, checked<vectors>(source, loader<vectors>(plain)));
  beside_plain("into Eigen, row-major", plain, loader<rows>(plain, matrices));
  beside_plain("into Eigen, column-major", plain, loader<columns>(plain, matrices));
}

void writing() {
  const scratch_folder folder;
  const llama<float16> source(3, 32'000);
  const std::filesystem::path original = folder.path() / "original.pt";
  tenon::params::write(original, source.file());
  const std::size_t bytes = bytes_in({original});
  const std::shared_ptr<char> memory = std::static_pointer_cast<char>(plain_reader({original})());
  const auto writer = [&](const char* name,
                          const std::function<void(const std::filesystem::path&)>& write) -> contender {
    return [write, path = folder.path() / name]() -> std::shared_ptr<void> {
      write(path);
      return {nullptr, [path](void* /*nothing*/) { ::unlink(path.c_str()); }};
    };
  };
  const auto plain_write = [&](const std::filesystem::path& path) {
    const int handle = ::open(path.c_str(), O_WRONLY | O_CREAT, 0600);
    report::require(
        ::write(handle, memory.get(), bytes) == static_cast<::ssize_t>(bytes) && ::fsync(handle) == 0,
        "write() failed");
    ::close(handle);
  };
  const auto save = [&](const std::filesystem::path& path) { tenon::params::write(path, source.file()); };
  const auto convert = [&](const std::filesystem::path& path) {
    tenon::params::write(path, tenon::params::open(original));
  };
  const auto seconds = race({writer("plain", plain_write), writer("saved.safetensors", save),
                             writer("saved.pt", save), writer("converted.safetensors", convert)},
                            {.memory = 2 * bytes});
  show("save to safetensors, beside write() and fsync()", seconds[1], seconds[0]);
  show("save to .pt", seconds[2], seconds[0]);
  show("convert .pt to safetensors", seconds[3], seconds[0]);
}

/// The plain reader's work is nothing here, so the measure is opening the file.
void small_tensors(const char* what, std::size_t count, std::size_t size) {
  const scratch_folder folder;
  const std::vector<float> values(size, 3);
  std::vector<tenon::named_tensor> tensors;
  tensors.reserve(count);
  for (std::size_t i = 0; i < count; ++i) tensors.emplace_back(std::to_string(i), values);
  for (const std::string extension : {".safetensors", ".pt", ".gguf", ".npz"}) {
    const std::filesystem::path path = folder.path() / ("model" + extension);
    tenon::params::write(path, tenon::weight_file(tensors));
    const auto load = [&] {
      std::vector<tenon::tensor<float>> model;
      tenon::params::load(path, model);
      report::require(model.size() == count && model.back()[size - 1] == 3, "the values differ");
    };
    const auto seconds =
        timing::median_seconds({load, [&] { timing::keep(tenon::params::open(path)); }}, {.rounds = 5});
    show((what + extension + ", beside opening it").c_str(), seconds[0], seconds[1]);
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 3) return 2;
  const std::string only = count > 3 ? arguments[3] : "";
  const python_peer peer(arguments[1], arguments[2]);
  peer.run("free", ".");  // Waits until Python has started.
  if (only.empty() || only == "small") {
    small_tensors("10 kB of ", 10, 256);
    small_tensors("100,000 tiny tensors in ", 100'000, 16);
  }
  if (only.empty() || only == "formats") formats_and_tensors(peer);
  if (only.empty() || only == "writing") writing();
  if (only.empty() || only == "sharded") sharded_model(peer);
}
